#include "sartor/cloth/multigrid.hpp"

#include "sartor/cloth/coarsen.hpp"

namespace sartor {
namespace {

constexpr int grain = 512;

SparseMatrix adjacency(int size, std::span<const Link> links) {
  std::vector<Entry> entries;
  for (const auto [a, b, weight] : links) {
    if (weight > 0) entries.insert(entries.end(), {{a, b, weight}, {b, a, weight}});
  }
  return make_sparse(size, entries);
}

}  // namespace

LevelView Multigrid::Level::view() {
  return {{links.starts.data(), links.columns.data(), coupling.data()},
          sums.data(),
          loads.data(),
          guesses.data(),
          results.data()};
}

Multigrid::Multigrid(int vertex_count, std::vector<Link> links) {
  levels_.push_back({.size = vertex_count, .links = adjacency(vertex_count, links)});
  // The last level has one vertex for each piece and no links, so one sweep solves it, and pieces fall as they should.
  while (!links.empty()) {
    const int fine_size = levels_.back().size;
    Coarsening coarse = coarsen(fine_size, links);
    if (coarse.size == fine_size) break;
    Level& level = levels_.emplace_back(Level{.size = coarse.size, .links = adjacency(coarse.size, coarse.links)});
    level.prolongation = make_sparse(fine_size, coarse.prolongation);
    for (Entry& entry : coarse.prolongation) std::swap(entry.row, entry.column);
    level.restriction = make_sparse(coarse.size, coarse.prolongation);
    links = std::move(coarse.links);
  }
  for (Level& level : levels_) {
    level.coupling.resize(level.links.weights.size());
    level.sums = level.stiffness = Buffer<float>(padded(level.size));
    level.loads = level.guesses = level.results = Buffer<Vec4>(padded(level.size));
  }
}

void Multigrid::set_stiffness(const Buffer<float>& stiffness, float scale) {
  const float* current = stiffness.data();
  for (Level& level : levels_) {
    if (&level != &levels_.front()) {
      launch(CoarsenStiffnessKernel{level.restriction.rows(), current, level.stiffness.data()}, level.size, grain);
      current = level.stiffness.data();
    }
    launch(CoupleKernel{level.links.rows(), current, scale, level.coupling.data(), level.sums.data()}, level.size,
           grain);
  }
}

void Multigrid::cycle() {
  const int last = std::ssize(levels_) - 1;
  for (int depth = 0; depth < last; ++depth) {
    Level &fine = levels_[depth], &coarse = levels_[depth + 1];
    launch(ResidualKernel{fine.view()}, fine.size, grain);
    launch(RestrictKernel{coarse.restriction.rows(), fine.results.data(), coarse.view()}, coarse.size, grain / 4);
  }
  for (int depth = last; depth > 0; --depth) {
    Level &fine = levels_[depth - 1], &coarse = levels_[depth];
    launch(SmoothKernel{coarse.view()}, coarse.size, grain);
    launch(ProlongKernel{coarse.prolongation.rows(), coarse.results.data(), fine.guesses.data()}, fine.size, grain);
  }
}

}  // namespace sartor
