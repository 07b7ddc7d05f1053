#include "sartor/cloth/membrane.hpp"

namespace sartor {
namespace {

// The first forces are zero, for padding to gather.
constexpr int first_force = block_size;

// The warp runs down the body.
Vec4 grain_of(const Surface& rest, const Triangle& t) {
  const Vec3 e1 = rest.positions[t[1]] - rest.positions[t[0]], e2 = rest.positions[t[2]] - rest.positions[t[0]];
  const Vec3 normal = normalize(cross(e1, e2));
  const Vec3 weft = normalize(cross(normal, std::abs(normal.y) < 0.99F ? Vec3{0, 1, 0} : Vec3{0, 0, 1}));
  const Vec3 warp = cross(weft, normal);
  const Vec2 a{dot(e1, warp), dot(e1, weft)}, b{dot(e2, warp), dot(e2, weft)};
  return Vec4{b.y, -a.y, -b.x, a.x} * (1 / cross(a, b));
}

template <std::size_t n>
using Element = std::pair<std::array<int, n>, Vec4>;

std::vector<Element<3>> triangle_elements(const Surface& rest) {
  std::vector<Element<3>> elements;
  for (const Triangle& t : rest.triangles) {
    // The matrix cannot bound a sliver's stiffness, and its neighbours hold the cloth together without it.
    if (!is_sliver(rest.positions, t)) elements.emplace_back(t, grain_of(rest, t));
  }
  return elements;
}

std::vector<Element<4>> tack_elements(const Cloth& cloth) {
  const std::vector<Vec3>& rest = cloth.rest.positions;
  std::vector<Element<4>> elements;
  for (const auto& [vertex, triangle, barycentric] : cloth.tacks) {
    const Triangle& t = cloth.rest.triangles[triangle];
    const float height = dot(rest[vertex] - interpolate(rest, t, barycentric), normalize(area_normal(rest, t)));
    elements.push_back({{vertex, t[0], t[1], t[2]}, extend(barycentric, height)});
  }
  return elements;
}

template <std::size_t n>
std::vector<std::vector<Element<n>>> by_tile(const std::vector<Element<n>>& elements, int tile_count) {
  std::vector<std::vector<Element<n>>> tiles(tile_count);
  for (const Element<n>& element : elements) {
    for (const int vertex : element.first) {
      std::vector<Element<n>>& tile = tiles[vertex / Membrane::tile_size];
      if (tile.empty() || tile.back() != element) tile.push_back(element);
    }
  }
  return tiles;
}

}  // namespace

template <int n>
void Membrane::Elements<n>::add(const std::array<int, n>& vertices, Vec4 shape) {
  for (int k = 0; k < n; ++k) corners[k].emplace_back(vertices[k]);
  shapes.push_back(shape);
}

template <int n>
void Membrane::Elements<n>::end_tile() {
  while (size() % block_size != 0) add({}, {1, 0, 0, 1});
  starts.push_back(size());
}

template <int n>
std::array<const Place*, n> Membrane::Elements<n>::corners_of(int tile) const {
  std::array<const Place*, n> pointers;
  for (int k = 0; k < n; ++k) pointers[k] = corners[k].data() + starts[tile];
  return pointers;
}

Membrane::Membrane(const Cloth& cloth) : fabric_(cloth.fabric) {
  const int count = std::ssize(cloth.rest.positions), tile_count = (count + tile_size - 1) / tile_size;
  const auto triangles = by_tile(triangle_elements(cloth.rest), tile_count);
  const auto tacks = by_tile(tack_elements(cloth), tile_count);
  std::vector<Entry> entries;
  for (int tile = 0; tile < tile_count; ++tile) {
    int next_force = first_force;
    const auto add_tile = [&](auto& all, const auto& own) {
      const int apart = padded(std::ssize(own));
      for (int index = 0; index < own.size(); ++index) {
        const auto& [vertices, shape] = own[index];
        all.add(vertices, shape);
        for (int k = 0; k < vertices.size(); ++k) {
          if (vertices[k] / tile_size == tile) entries.push_back({vertices[k], next_force + k * apart + index, 1});
        }
      }
      all.end_tile();
      next_force += apart * std::ssize(all.corners);
    };
    add_tile(triangles_, triangles[tile]);
    add_tile(tacks_, tacks[tile]);
    force_count_ = std::max(force_count_, next_force);
  }
  gatherer_ = make_sparse(count, entries, 0);
}

void Membrane::find_forces(int tile, const Buffer<Vec4>& probes, Vec4* forces) const {
  const int triangles = triangles_.size_of(tile), tacks = tacks_.size_of(tile);
  forces[0] = {};
  launch_here(StretchKernel{triangles_.corners_of(tile), triangles_.shapes.data() + triangles_.starts[tile], fabric_,
                            probes.data(), forces + first_force, triangles},
              0, triangles);
  launch_here(TackKernel{tacks_.corners_of(tile), tacks_.shapes.data() + tacks_.starts[tile], probes.data(),
                         forces + first_force + 3 * triangles, tacks},
              0, tacks);
}

std::vector<Link> membrane_links(const Cloth& cloth) {
  std::vector<Link> links = cotangent_links(cloth.rest);
  for (const Tack& tack : cloth.tacks) {
    const Triangle& t = cloth.rest.triangles[tack.triangle];
    for (int k = 0; k < 3; ++k) {
      links.push_back({tack.vertex, t[k], 2 * tack_share * std::max(tack.barycentric[k], 0.0F)});
      links.push_back({t[k], t[(k + 1) % 3], 2 * tack_share / 3});  // For tipping.
    }
  }
  return links;
}

}  // namespace sartor
