#include "sartor/fit/table_kernels.hpp"

#include "sartor/core/kernel.hpp"

namespace sartor {
namespace {

// Σ values × rows[columns] over one row of the matrix, in four sums that do not wait for each other.
template <class Lane>
SARTOR_INLINE Lane sparse_dot(const SparseRows& matrix, int row, const float* rows) {
  const auto term = [&](int at) { return load<Lane>(rows + matrix.columns[at] * block_size) * matrix.values[at]; };
  Lane a(0), b(0), c(0), d(0);
  int at = matrix.starts[row];
  const int end = matrix.starts[row + 1];
  for (; at + 4 <= end; at += 4) a += term(at), b += term(at + 1), c += term(at + 2), d += term(at + 3);
  for (; at < end; ++at) a += term(at);
  return (a + b) + (c + d);
}

}  // namespace

template <class Lane>
void RowProductKernel::run_one(int row) const {
  const float* from = in + std::size_t{1} * row * in_stride;
  float* to = out + std::size_t{1} * row * out_stride;
  for (int first = 0; first < out_stride; first += width<Lane>) {
    const auto term = [&](int at) { return load<Lane>(matrix + at * out_stride + first) * from[at]; };
    Lane a = adds ? load<Lane>(to + first) : Lane(0), b(0), c(0), d(0);
    int at = 0;
    for (; at + 4 <= depth; at += 4) a += term(at), b += term(at + 1), c += term(at + 2), d += term(at + 3);
    for (; at < depth; ++at) a += term(at);
    put(to + first, (a + b) + (c + d));
  }
}

template <class Lane>
void LaplacianKernel::run_one(int vertex) const {
  const std::size_t row = std::size_t{1} * vertex * stride;
  for (int first = 0; first < stride; first += width<Lane>) {
    const Lane own = load<Lane>(in + row + first);
    Lane sum(0);
    for (int at = links.starts[vertex]; at < links.starts[vertex + 1]; ++at)
      sum += (own - load<Lane>(in + std::size_t{1} * links.columns[at] * stride + first)) * links.values[at];
    put(out + row + first, load<Lane>(base + row + first) * base_scales[vertex] + sum * scales[vertex]);
  }
}

template <class Lane>
void SubstitutionKernel::run(int first) const {
  const auto place = [&](int row) { return values + row * block_size + first; };
  for (const bool is_second : {false, true}) {
    for (int row = 0; row < rows; ++row)
      put(place(row),
          load<Lane>(place(row)) * (is_second ? areas[order[row]] : 1) - sparse_dot<Lane>(lower, row, place(0)));
    for (int row = rows - 1; row >= 0; --row)
      put(place(row), load<Lane>(place(row)) * inverse_diagonal[row] - sparse_dot<Lane>(upper, row, place(0)));
  }
}

// With singular values s and t, skew is q = 1 - 2st / (s² + t²). It costs q, and 20 × Huber(q - 0.03) beyond that.
template <class Lane>
void SkewKernel::run_one(int block) const {
  using Vector = Vector3<Lane>;
  constexpr float tolerated = 0.03F, steepening = 20, knee = 0.1F;
  for (int first = block * block_size; first < (block + 1) * block_size; first += width<Lane>) {
    const auto offset = [&](int vertex, int axis) { return (std::size_t{3} * vertex + axis) * stride + first; };
    const auto get = [&](const float* table, int vertex) -> Vector {
      return {load<Lane>(table + offset(vertex, 0)), load<Lane>(table + offset(vertex, 1)),
              load<Lane>(table + offset(vertex, 2))};
    };
    const auto set = [&](int vertex, Vector value) {
      for (int axis = 0; axis < 3; ++axis) put(gradient + offset(vertex, axis), value[axis]);
    };
    for (int vertex = 0; vertex < vertex_count; ++vertex) set(vertex, broadcast<Lane>({}));

    Lane energy(0);
    for (const auto& [corners, a, b, c, area] : std::span(triangles, triangle_count)) {
      const Vector origin = get(positions, corners[0]);
      const Vector ab = get(positions, corners[1]) - origin, ac = get(positions, corners[2]) - origin;
      const Vector u = ab * Lane(a), v = ab * Lane(b) + ac * Lane(c), normal = cross(u, v);
      const Lane product = sqrt(dot(normal, normal) + 1e-12F), share = Lane(2) / (dot(u, u) + dot(v, v) + 1e-6F);
      const Lane skew = 1.0F - product * share, excess = max(skew - tolerated, Lane(0)),
                 slope = min(excess, Lane(knee));
      const Lane weight = load<Lane>(weights + first) * area;
      energy += weight * (skew + steepening * slope * (excess - 0.5F * slope));

      const Lane force = weight * (1.0F + steepening * slope) * share;
      const Vector unit = normal / product;
      const Vector by_u = (u * (product * share) - cross(v, unit)) * force;
      const Vector by_v = (v * (product * share) - cross(unit, u)) * force;
      const Vector by_b = by_u * Lane(a) + by_v * Lane(b), by_c = by_v * Lane(c);
      set(corners[0], get(gradient, corners[0]) - by_b - by_c);
      set(corners[1], get(gradient, corners[1]) + by_b);
      set(corners[2], get(gradient, corners[2]) + by_c);
    }
    put(energies + first, energy);
  }
}

SARTOR_KERNEL(RowProductKernel);
SARTOR_KERNEL(LaplacianKernel);
SARTOR_KERNEL(SubstitutionKernel);
SARTOR_KERNEL(SkewKernel);

}  // namespace sartor
