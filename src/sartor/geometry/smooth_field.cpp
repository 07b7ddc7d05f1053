#include "sartor/geometry/smooth_field.hpp"

#include <cstring>

#include <Eigen/SparseCholesky>

#include "sartor/core/error.hpp"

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

struct SmoothField::System {
  Sparse smoothness;
  Eigen::SimplicialLDLT<Sparse> factors;
};

SmoothField::SmoothField(const Surface& surface, Smoothness smoothness, std::span<const Link> ties)
    : system_(std::make_unique<System>()) {
  const int size = static_cast<int>(surface.positions.size());
  const Sparse cotangent = laplacian(size, cotangent_links(surface));
  Sparse& matrix = system_->smoothness;
  matrix = cotangent * double{smoothness.membrane} + laplacian(size, ties);
  if (smoothness.plate > 0) {
    const std::vector<float> areas = vertex_areas(surface);
    const Eigen::VectorXd scale =
        smoothness.plate / (Eigen::Map<const Eigen::ArrayXf>(areas.data(), size).cast<double>() + 1e-7);
    matrix += Sparse(cotangent * scale.asDiagonal()) * cotangent;
  }
  system_->factors.analyzePattern(matrix);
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
