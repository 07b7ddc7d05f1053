#include "sartor/geometry/smooth_field.hpp"

#include <cstring>

#include <Eigen/SparseCholesky>

#include "sartor/core/error.hpp"
#include "sartor/geometry/smoothness_matrix.hpp"

namespace sartor {
namespace {

using Sparse = Eigen::SparseMatrix<double>;

Sparse laplacian(int size, std::span<const Link> links) {
  std::vector<Eigen::Triplet<double>> entries;
  for (int vertex = 0; vertex < size; ++vertex) entries.emplace_back(vertex, vertex, 0);
  for (const auto [a, b, weight] : links) {
    entries.insert(entries.end(), {{a, a, weight}, {b, b, weight}, {a, b, -weight}, {b, a, -weight}});
  }
  Sparse matrix(size, size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

}  // namespace

Sparse smoothness_matrix(std::span<const Link> links, std::span<const float> areas, Smoothness smoothness) {
  const Sparse plain = laplacian(std::ssize(areas), links);
  if (smoothness.plate == 0) return plain * double{smoothness.membrane};
  const Eigen::VectorXd scale =
      smoothness.plate / Eigen::Map<const Eigen::ArrayXf>(areas.data(), plain.rows()).cast<double>();
  return plain * double{smoothness.membrane} + Sparse(plain * scale.asDiagonal()) * plain;
}

struct SmoothField::System {
  Sparse smoothness;
  Eigen::SimplicialLDLT<Sparse> factors;
};

SmoothField::SmoothField(const Surface& surface, Smoothness smoothness, std::span<const Link> ties)
    : system_(std::make_unique<System>()) {
  std::vector<float> areas = vertex_areas(surface);
  for (float& area : areas) area += 1e-7F;
  system_->smoothness =
      smoothness_matrix(cotangent_links(surface), areas, smoothness) + laplacian(std::ssize(areas), ties);
  system_->factors.analyzePattern(system_->smoothness);
}

SmoothField::~SmoothField() = default;

std::vector<float> SmoothField::solve(std::span<const float> pulls, std::span<const float> targets) {
  using Table = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Eigen::Index size = std::ssize(pulls), columns = std::ssize(targets) / size;
  const Eigen::VectorXd pull = Eigen::Map<const Eigen::VectorXf>(pulls.data(), size).cast<double>();
  Sparse matrix = system_->smoothness;
  matrix.diagonal() += pull;
  system_->factors.factorize(matrix);
  if (system_->factors.info() != Eigen::Success) throw Error("the mesh is too degenerate to solve on");

  const Eigen::MatrixXd pulled =
      pull.asDiagonal() * Eigen::Map<const Table>(targets.data(), size, columns).cast<double>();
  const Eigen::MatrixXd solution = system_->factors.solve(pulled);
  std::vector<float> field(targets.size());
  Eigen::Map<Table>(field.data(), size, columns) = solution.cast<float>();
  return field;
}

std::vector<Vec3> SmoothField::solve(std::span<const float> pulls, std::span<const Vec3> targets) {
  std::vector<float> flat(3 * targets.size());
  std::memcpy(flat.data(), targets.data(), targets.size_bytes());
  flat = solve(pulls, flat);
  std::vector<Vec3> field(targets.size());
  for (int v = 0; v < field.size(); ++v) field[v] = {flat[3 * v], flat[3 * v + 1], flat[3 * v + 2]};
  return field;
}

}  // namespace sartor
