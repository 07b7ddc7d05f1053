// Large tables are sketched and then reduced by subspace iteration, so that only small matrices are ever factored.
#include "sartor/bake/low_rank.hpp"

#include <numbers>
#include <random>

#include <Eigen/Eigenvalues>

#include "sartor/core/parallel.hpp"

namespace sartor {
namespace {

// Eigen's matrices go by columns, so each of these is its table transposed.
using Matrix = Eigen::MatrixXf;
using View = Eigen::Ref<const Matrix>;

Eigen::Map<const Matrix> view(const Table& table) { return {table.values.data(), table.columns, table.rows}; }
Eigen::Map<Matrix> view(Table& table) { return {table.values.data(), table.columns, table.rows}; }

constexpr int block = 512;          // Fixed, so that sums do not depend on the threads.
constexpr int exact_frames = 448;   // The most for which the whole Gram matrix is factored.
constexpr int sketch_width = 6144;  // Costs about 2% of accuracy at 256 curves.

// result += factor · a · b
void add_product(Eigen::Ref<Matrix> result, const View& a, const View& b, float factor = 1) {
  parallel_ranges(static_cast<int>(a.rows()), block, [&](int begin, int end) {
    result.middleRows(begin, end - begin).noalias() += factor * a.middleRows(begin, end - begin) * b;
  });
}

Matrix product(const View& a, const View& b) {
  Matrix result = Matrix::Zero(a.rows(), b.cols());
  add_product(result, a, b);
  return result;
}

// The inner products of all pairs of frames, about their mean.
Matrix covariance(const View& frames) {
  constexpr int shares = 16;
  std::vector<Matrix> sums(shares, Matrix::Zero(frames.cols(), frames.cols()));
  parallel_for(shares, 1, [&](int share) {
    for (Eigen::Index begin = share * block; begin < frames.rows(); begin += shares * block) {
      Matrix part = frames.middleRows(begin, std::min<Eigen::Index>(block, frames.rows() - begin));
      part.colwise() -= part.rowwise().mean().eval();
      sums[share].selfadjointView<Eigen::Lower>().rankUpdate(part.transpose());
    }
  });
  for (int share = 1; share < shares; ++share) sums[0] += sums[share];
  return sums[0].selfadjointView<Eigen::Lower>();
}

// Adding the columns into fewer, with random signs, keeps the inner products of the rows on average (CountSketch).
Matrix sketch(const Table& table) {
  std::mt19937 random(1);
  std::vector<std::uint32_t> draws(table.columns);
  std::ranges::generate(draws, random);
  Matrix sketched = Matrix::Zero(std::min(sketch_width, table.columns), table.rows);
  parallel_for(table.rows, 8, [&](int frame) {
    const std::span<const float> row = table.row(frame);
    for (int column = 0; column < table.columns; ++column) {
      sketched(column % sketch_width, frame) += draws[column] % 2 == 0 ? row[column] : -row[column];
    }
  });
  sketched.colwise() -= sketched.rowwise().mean().eval();
  return sketched;
}

// Gram-Schmidt, run twice for accuracy. Columns that add nothing to those before them are dropped.
Matrix orthonormal(Matrix columns) {
  Eigen::Index kept = 0;
  for (Eigen::Index index = 0; index < columns.cols(); ++index) {
    Eigen::VectorXf column = columns.col(index).normalized();
    for (int pass = 0; pass < 2; ++pass)
      column -= columns.leftCols(kept) * (columns.leftCols(kept).transpose() * column);
    if (column.norm() > 1e-5F) columns.col(kept++) = column.normalized();
  }
  return columns.leftCols(kept);
}

// Greatest first.
Matrix eigenvectors(const Matrix& symmetric) {
  return Eigen::SelfAdjointEigenSolver<Matrix>(symmetric).eigenvectors().rowwise().reverse();
}

// Cosines, as cloth mostly moves slowly, refined by subspace iteration.
Matrix approximate_curves(const Table& table, int count) {
  const Matrix frames = sketch(table), transposed = frames.transpose();
  Matrix curves(table.rows, std::min(count + 64, table.rows));
  for (int curve = 0; curve < curves.cols(); ++curve) {
    for (int frame = 0; frame < table.rows; ++frame)
      curves(frame, curve) = std::cos(std::numbers::pi * (curve + 1) * (frame + 0.5) / table.rows);
  }
  for (int round = 0; round < 2; ++round)
    curves = orthonormal(product(transposed, orthonormal(product(frames, curves))));
  if (curves.cols() == 0) return curves;
  const Matrix amounts = product(frames, curves);
  return product(curves, eigenvectors(product(amounts.transpose(), amounts)));
}

}  // namespace

Table principal_curves(const Table& table, int count) {
  const Matrix varying =
      table.rows <= exact_frames ? eigenvectors(covariance(view(table))) : approximate_curves(table, count);
  Matrix all = Matrix::Ones(table.rows, std::min<Eigen::Index>({count, table.rows, varying.cols() + 1}));
  all.rightCols(all.cols() - 1) = varying.leftCols(all.cols() - 1);
  all = orthonormal(all);
  Table curves(static_cast<int>(all.cols()), table.rows);
  view(curves) = all;
  return curves;
}

Table project(const Table& curves, const Table& table) {
  Table amounts(curves.rows, table.columns);
  add_product(view(amounts), view(table), view(curves));
  return amounts;
}

void remix(Table& table, const Table& curves, const Table& amounts, int from, int to) {
  const int first = std::min(from, to), count = std::abs(to - from);
  add_product(view(table), view(amounts).middleCols(first, count), view(curves).middleCols(first, count).transpose(),
              to > from ? 1 : -1);
}

}  // namespace sartor
