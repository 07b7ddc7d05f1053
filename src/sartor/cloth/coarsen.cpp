#include "sartor/cloth/coarsen.hpp"

namespace sartor {
namespace {

// A short sparse vector.
struct Terms : std::vector<std::pair<int, float>> {
  void add(int index, float weight) {
    const auto found = std::ranges::find(*this, index, &value_type::first);
    if (found == end()) {
      emplace_back(index, weight);
    } else {
      found->second += weight;
    }
  }
};

// A vertex whose neighbours are all free takes them; the rest join the aggregate that they are most tied to.
std::vector<int> aggregate(const std::vector<Terms>& graph, int& count) {
  std::vector<int> cores(graph.size(), -1);
  for (int vertex = 0; vertex < graph.size(); ++vertex) {
    const auto is_taken = [&](const auto& neighbour) { return cores[neighbour.first] >= 0; };
    if (cores[vertex] >= 0 || std::ranges::any_of(graph[vertex], is_taken)) continue;
    for (const auto& [neighbour, weight] : graph[vertex]) cores[neighbour] = count;
    cores[vertex] = count++;
  }
  std::vector<int> aggregates = cores;
  for (int vertex = 0; vertex < graph.size(); ++vertex) {
    if (cores[vertex] >= 0) continue;
    Terms ties;
    for (const auto& [neighbour, weight] : graph[vertex]) {
      if (cores[neighbour] >= 0) ties.add(cores[neighbour], weight);
    }
    aggregates[vertex] = std::ranges::max(ties, {}, &Terms::value_type::second).first;
  }
  return aggregates;
}

// One damped Jacobi sweep over the aggregates' indicator functions, cut to the three largest.
Terms smoothed_parents(int vertex, const Terms& neighbours, std::span<const int> aggregates) {
  float total = 0;
  for (const auto& [neighbour, weight] : neighbours) total += weight;
  Terms parents;
  parents.add(aggregates[vertex], 1);
  for (const auto& [neighbour, weight] : neighbours) parents.add(aggregates[neighbour], 2 * weight / total);
  std::ranges::stable_sort(parents, std::greater{}, &Terms::value_type::second);
  if (parents.size() > 3) parents.resize(3);
  total = 0;
  for (const auto& [parent, weight] : parents) total += weight;
  for (auto& [parent, weight] : parents) weight /= total;
  return parents;
}

}  // namespace

Coarsening coarsen(int vertex_count, std::span<const Link> links) {
  std::vector<Terms> graph(vertex_count);
  for (const auto [a, b, weight] : links) {
    if (weight <= 0) continue;
    graph[a].add(b, weight);
    graph[b].add(a, weight);
  }
  Coarsening coarse;
  const std::vector<int> aggregates = aggregate(graph, coarse.size);
  std::vector<Terms> parents(vertex_count);
  for (int vertex = 0; vertex < vertex_count; ++vertex) {
    parents[vertex] = smoothed_parents(vertex, graph[vertex], aggregates);
    for (const auto& [parent, weight] : parents[vertex]) coarse.prolongation.push_back({vertex, parent, weight});
  }

  // Each link adds weight × d dᵀ to PᵀLP, where d is the difference between its ends' rows of P.
  std::vector<Terms> product(coarse.size);
  Terms difference;
  for (const auto [a, b, weight] : links) {
    difference = parents[a];
    for (const auto& [parent, share] : parents[b]) difference.add(parent, -share);
    for (const auto& [i, di] : difference) {
      for (const auto& [j, dj] : difference) {
        if (i < j) product[i].add(j, -weight * di * dj);
      }
    }
  }
  for (int a = 0; a < coarse.size; ++a) {
    for (const auto& [b, weight] : product[a]) {
      if (weight > 0) coarse.links.push_back({a, b, weight});
    }
  }
  return coarse;
}

}  // namespace sartor
