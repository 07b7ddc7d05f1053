#include "sartor/wardrobe/garment.hpp"

#include <charconv>
#include <set>

#include "sartor/body/part_edits.hpp"

namespace sartor {
namespace {

// The part's keys in the order of `names`, with those that it lacks as zeros.
void complete_keys(Part& part, const Body& whole, std::span<const std::string> names) {
  std::vector<ShapeKey> keys;
  for (const std::string& name : names) {
    const ShapeKey* own = find_key(part.keys, name);
    ShapeKey& key =
        keys.emplace_back(own != nullptr ? *own : ShapeKey{name, std::vector<Vec3>(part.mesh.positions.size())});
    for (const Part& other : whole.parts) {
      if (const ShapeKey* theirs = find_key(other.keys, name); theirs != nullptr && key.weight == 0)
        key.weight = theirs->weight;
    }
  }
  part.keys = std::move(keys);
}

std::optional<Vec3> parse_colour(const std::string& text) {
  unsigned bits = 0;
  if (text.size() != 7 || text[0] != '#') return {};
  if (std::from_chars(text.data() + 1, text.data() + 7, bits, 16).ptr != text.data() + 7) return {};
  const auto channel = [&](int shift) { return std::pow((bits >> shift & 255) / 255.0F, 2.2F); };
  return Vec3{channel(16), channel(8), channel(0)};
}

}  // namespace

Garment make_garment(Scene scene, std::string name) {
  Garment garment{scene.origin,
                  {std::move(name)},
                  std::move(scene.body.skeleton),
                  std::move(scene.materials),
                  std::move(scene.loose_points)};
  const std::vector<std::string> names = key_names(scene.body);
  const bool is_one_mesh = scene.body.parts.size() == 1;
  for (Part part : scene.body.parts) {
    complete_keys(part, scene.body, names);
    show_faces(part);
    if (!is_one_mesh) part.binding.reset();
    // In a garment that is partly rigged, weights of zero mark the vertices that have none.
    if (part.influences.empty() && !garment.skeleton.empty())
      part.influences.assign(part.mesh.positions.size(), {{}, {}});
    garment.meshes.emplace_back(part.name, garment.part.mesh.positions.size() + part.mesh.positions.size());
    append_part(garment.part, std::move(part));
  }
  garment.part.source = -1;
  return garment;
}

void transform(Garment& garment, const Affine& map) {
  transform_part(garment.part, map);
  for (Vec3& point : garment.loose_points) point = map * point;
  for (Joint& joint : garment.skeleton) {
    if (joint.parent < 0) joint.rest = to_transform(map * to_affine(joint.rest));
  }
}

std::vector<bool> select_vertices(const Garment& garment, std::span<const std::string> names) {
  const Mesh& mesh = garment.part.mesh;
  std::vector<bool> selected(mesh.positions.size());
  for (int begin = 0; const auto& [mesh_name, end] : garment.meshes) {
    if (std::ranges::count(names, mesh_name) > 0) std::fill(selected.begin() + begin, selected.begin() + end, true);
    begin = end;
  }
  for (int face = 0; face < mesh.materials.size(); ++face) {
    if (mesh.materials[face] < 0 || std::ranges::count(names, garment.materials[mesh.materials[face]].name) == 0)
      continue;
    for (const int vertex : mesh.triangles[face]) selected[vertex] = true;
  }
  for (const std::string& name : names) {
    const std::optional<Vec3> colour = parse_colour(name);
    for (int vertex = 0; colour && vertex < mesh.colours.size(); ++vertex)
      selected[vertex] = selected[vertex] || distance(mesh.colours[vertex].xyz(), *colour) < 0.2F;
  }
  return selected;
}

std::vector<int> vertex_starts(const Body& body) {
  std::vector<int> starts{0};
  for (const Part& part : body.parts)
    starts.push_back(starts.back() + (part.binding ? 0 : std::ssize(part.mesh.positions)));
  return starts;
}

Binding make_binding(std::span<const Vec3> positions, const Body& body, const Wearer& wearer) {
  const std::vector<int> starts = vertex_starts(body);
  Binding binding{starts.back()};
  for (const SkinSpot& spot : wearer.locate(positions)) {
    const auto [part, vertex] = wearer.skin().sources[wearer.vertex_at(spot)];
    binding.perches.push_back({starts[part] + vertex, std::min(spot.gap, 1e3F)});
  }
  return binding;
}

void cover(Binding& binding, const std::vector<bool>& triangles, const Body& body, const Skin& skin) {
  std::vector<bool> covered(skin.surface.positions.size());
  for (int triangle = 0; triangle < triangles.size(); ++triangle) {
    for (const int vertex : skin.surface.triangles[triangle]) covered[vertex] = covered[vertex] || triangles[triangle];
  }
  const auto is_covered = [&](int vertex) { return vertex >= 0 && covered[vertex]; };
  std::set<Triangle> spared;
  for (int triangle = 0; triangle < triangles.size(); ++triangle) {
    const Triangle& t = skin.surface.triangles[triangle];
    if (!triangles[triangle] && std::ranges::all_of(t, is_covered)) spared.insert(sorted(t));
  }

  const std::vector<int> starts = vertex_starts(body);
  binding.covered.clear();
  binding.spared.clear();
  for (int part = 0; part < skin.vertices.size(); ++part) {
    const std::vector<int>& welded = skin.vertices[part];
    for (int vertex = 0; vertex < welded.size(); ++vertex) {
      if (is_covered(welded[vertex])) binding.covered.push_back(starts[part] + vertex);
    }
    for (int face = 0; !welded.empty() && !spared.empty() && face < body.parts[part].mesh.triangles.size(); ++face) {
      const auto [a, b, c] = body.parts[part].mesh.triangles[face];
      if (spared.contains(sorted({welded[a], welded[b], welded[c]})))
        binding.spared.push_back(sorted({starts[part] + a, starts[part] + b, starts[part] + c}));
    }
  }
}

void hide_covered(Body& body, const Binding& binding) {
  const std::vector<int> starts = vertex_starts(body);
  const std::set<Triangle> spared(binding.spared.begin(), binding.spared.end());
  std::vector<bool> covered(starts.back());
  for (const int vertex : binding.covered) covered[vertex] = true;
  for (int index = 0; index < body.parts.size(); ++index) {
    if (body.parts[index].binding) continue;
    hide_faces(body.parts[index], [&](Triangle t) {
      for (int& vertex : t) vertex += starts[index];
      if (!covered[t[0]] || !covered[t[1]] || !covered[t[2]]) return false;
      return !spared.contains(sorted(t));
    });
  }
}

}  // namespace sartor
