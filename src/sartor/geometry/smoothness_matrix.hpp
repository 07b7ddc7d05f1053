// The quadratic form behind smooth fields, for solvers that add terms of their own.
#pragma once

#include <Eigen/SparseCore>

#include "sartor/geometry/smooth_field.hpp"

namespace sartor {

// membrane × L + plate × L M⁻¹ L, for the links' Laplacian L and the vertices' areas M, which are above zero.
// Every diagonal entry is stored.
Eigen::SparseMatrix<double> smoothness_matrix(std::span<const Link> links, std::span<const float> areas,
                                              Smoothness smoothness);

}  // namespace sartor
