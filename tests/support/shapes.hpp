// Small meshes and scenes, and ways to measure pictures.
#pragma once

#include "sartor/core/launch.hpp"
#include "sartor/scene/scene.hpp"

namespace sartor::test {

// A grid over the unit square of UVs, placed by `place(u, v)`.
template <class Place>
Mesh make_grid(int cells, int material, const Place& place) {
  Mesh mesh;
  for (int row = 0; row <= cells; ++row) {
    for (int column = 0; column <= cells; ++column) {
      mesh.uvs.push_back(Vec2{1.0F * column, 1.0F * row} / cells);
      mesh.positions.push_back(place(mesh.uvs.back().x, mesh.uvs.back().y));
      if (row == cells || column == cells) continue;
      const int at = row * (cells + 1) + column, below = at + cells + 1;
      mesh.triangles.insert(mesh.triangles.end(), {{at, below, at + 1}, {at + 1, below, below + 1}});
    }
  }
  mesh.materials.assign(mesh.triangles.size(), material);
  return mesh;
}

// Upright and facing +Z.
inline Mesh make_card(Vec3 centre, float side, int material, int cells = 1) {
  return make_grid(cells, material, [&](float u, float v) { return centre + Vec3{u - 0.5F, 0.5F - v, 0} * side; });
}

// Its UV seam faces +Z.
inline Mesh make_ball(Vec3 centre, float radius, int material, int cells = 24) {
  return make_grid(cells, material, [&](float u, float v) {
    const float ring = std::sin(pi * v), turn = u < 1 ? 2 * pi * u : 0;
    return centre + Vec3{ring * std::sin(turn), std::cos(pi * v), ring * std::cos(turn)} * radius;
  });
}

// Open at both ends, round the Y axis, and wound outward. Its UV seam faces +Z.
inline Mesh make_tube(float radius, float bottom, float top, int cells = 24) {
  return make_grid(cells, -1, [&](float u, float v) {
    const float turn = u < 1 ? 2 * pi * u : 0;
    return Vec3{radius * std::sin(turn), mix(top, bottom, v), radius * std::cos(turn)};
  });
}

inline float farthest_apart(std::span<const Vec3> a, std::span<const Vec3> b) {
  float farthest = a.size() == b.size() ? 0 : infinity;
  for (int index = 0; index < a.size() && index < b.size(); ++index) {
    const float apart = distance(a[index], b[index]);
    farthest = std::isnan(apart) ? infinity : std::max(farthest, apart);
  }
  return farthest;
}

inline Scene make_scene(std::vector<Mesh> meshes, std::vector<Material> materials = {}) {
  Scene scene{.origin = "shapes", .materials = std::move(materials)};
  for (Mesh& mesh : meshes) scene.body.parts.push_back({.mesh = std::move(mesh)});
  return scene;
}

// In levels, over the colour channels.
inline float mean_difference(const Image& a, const Image& b) {
  double sum = 0;
  for (int at = 0; at < a.pixels.size(); ++at) {
    const Pixel p = a.pixels[at], q = b.pixels.at(at);
    sum += std::abs(p.r - q.r) + std::abs(p.g - q.g) + std::abs(p.b - q.b);
  }
  return static_cast<float>(sum / (3.0 * a.pixels.size()));
}

template <class Check>
void for_each_instruction_set(const Check& check) {
  for (const InstructionSet set : supported_instruction_sets()) {
    set_instruction_set(set);  // The last is the default.
    check(name_of(set));
  }
}

}  // namespace sartor::test
