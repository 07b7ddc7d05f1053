#include "sartor/render/figure.hpp"

#include <numeric>

#include "sartor/core/error.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

// Corners at one point are shaded as one surface if their normals are this close: the file's, or else their faces'.
constexpr float smooth_between_normals = radians(12), smooth_between_faces = radians(80);

// Small lists that grow in any order, all in two arrays.
template <class Item>
class Lists {
 public:
  explicit Lists(std::size_t count) : heads_(count, -1) {}

  // The first item of a list that `matches`, or else a new one from `make`.
  template <class Matches, class Make>
  Item find_or_add(int list, const Matches& matches, const Make& make) {
    for (int at = heads_[list]; at >= 0; at = links_[at].second) {
      if (matches(links_[at].first)) return links_[at].first;
    }
    links_.emplace_back(make(), heads_[list]);
    heads_[list] = static_cast<int>(links_.size()) - 1;
    return links_.back().first;
  }

 private:
  std::vector<int> heads_;
  std::vector<std::pair<Item, int>> links_;
};

// A point's place along a Z-order curve through a cube.
std::uint32_t morton_code(Vec3 point, const Box& box) {
  const Vec3 size = box.size(), cell = (point - box.low) * (1023 / std::max({size.x, size.y, size.z, 1e-30F}));
  std::uint32_t code = 0;
  for (int bit = 0; bit < 30; ++bit) code |= (static_cast<std::uint32_t>(cell[bit % 3]) >> bit / 3 & 1) << bit;
  return code;
}

}  // namespace

Figure::Figure(const Scene& scene) : origin_(scene.origin) {
  add_finishes(scene);
  std::vector<Triangle> triangles;
  std::vector<int> finishes;
  for (int part = 0; part < scene.body.parts.size(); ++part) {
    add_part(scene.body.parts[part].mesh, part, triangles, finishes);
  }
  if (triangles.empty()) throw Error("{}: has no triangles to draw", origin_);
  normals_.resize(padded(static_cast<int>(sources_.size())));
  if (std::ranges::all_of(colours_, [](Vec4 colour) { return colour == Vec4{1, 1, 1, 1}; })) colours_ = {};
  arrange(triangles, finishes, scene);
}

void Figure::add_finishes(const Scene& scene) {
  const auto texels_of = [&](const std::shared_ptr<const Texture>& texture, TextureUse use) {
    if (!texture || texture->image.pixels.empty()) return Texels{};
    const auto [entry, added] = mipmaps_.try_emplace({texture.get(), use});
    if (added) entry->second = make_mipmap(texture->image, use);
    return entry->second.texels();
  };
  const auto add = [&](const Material& material) {
    const TextureUse use = material.alpha_mode == AlphaMode::opaque ? TextureUse::colour : TextureUse::cutout;
    finishes_.push_back({material.colour, texels_of(material.colour_texture, use),
                         texels_of(material.normal_texture, TextureUse::data), material.roughness, material.metallic,
                         material.alpha_cutoff, material.alpha_mode});
  };
  std::ranges::for_each(scene.materials, add);
  add({.name = "terracotta cotton", .colour = {0.52F, 0.17F, 0.12F, 1}, .roughness = 0.85F});
}

// A vertex of the mesh becomes one of ours for each fan that it is in.
void Figure::add_part(const Mesh& mesh, int part, std::vector<Triangle>& triangles, std::vector<int>& finishes) {
  if (mesh.triangles.empty()) return;
  struct Fan {
    int index;
    Vec3 normal;
  };
  const Welded points = weld({mesh.positions, {}}, 5e-6F * length(bounds(mesh.positions).size()) + 1e-30F);
  Lists<Fan> fans_at_point(points.original.size());
  Lists<int> copies_of_vertex(mesh.positions.size());

  const auto fan_of_corner = [&](int vertex, Vec3 face_normal) {
    const bool stated = !mesh.normals.empty() && length_squared(mesh.normals[vertex]) > 0;
    Vec3 normal = stated ? normalize(mesh.normals[vertex]) : face_normal;
    if (dot(normal, face_normal) < -0.5F) normal = -normal;  // A flipped face would cancel its neighbours.
    const float least = std::cos(stated ? smooth_between_normals : smooth_between_faces);
    const auto is_smooth = [&](const Fan& fan) { return normal == Vec3{} || dot(fan.normal, normal) > least; };
    const auto start_fan = [&] {
      fan_starts_.push_back(0);
      return Fan{static_cast<int>(fan_starts_.size()) - 2, normal};
    };
    return fans_at_point.find_or_add(points.merged[vertex], is_smooth, start_fan).index;
  };
  const auto copy_in_fan = [&](int vertex, int fan) {
    const auto make_copy = [&] {
      sources_.push_back({part, vertex});
      fan_of_.push_back(fan);
      uvs_.push_back(mesh.uvs.empty() ? Vec4{} : Vec4{mesh.uvs[vertex].x, mesh.uvs[vertex].y});
      colours_.push_back(mesh.colours.empty() ? Vec4{1, 1, 1, 1} : mesh.colours[vertex]);
      return static_cast<int>(sources_.size()) - 1;
    };
    return copies_of_vertex.find_or_add(vertex, [&](int copy) { return fan_of_[copy] == fan; }, make_copy);
  };

  for (int face = 0; face < mesh.triangles.size(); ++face) {
    Triangle triangle = mesh.triangles[face];
    const Vec3 face_normal = normalize(area_normal(mesh.positions, triangle));
    for (int& vertex : triangle) vertex = copy_in_fan(vertex, fan_of_corner(vertex, face_normal));
    triangles.push_back(triangle);
    const int material = mesh.materials.empty() ? -1 : mesh.materials[face];
    finishes.push_back(material >= 0 ? material : static_cast<int>(finishes_.size()) - 1);
  }
}

// Opaque triangles come first. Within a part they follow a curve through space, which makes tight clusters.
void Figure::arrange(std::span<const Triangle> triangles, std::span<const int> finishes, const Scene& scene) {
  std::vector<Box> boxes;
  for (const Part& part : scene.body.parts) boxes.push_back(bounds(part.mesh.positions));
  std::vector<std::pair<std::uint64_t, int>> order;
  for (int face = 0; face < triangles.size(); ++face) {
    const auto [part, vertex] = sources_[triangles[face][0]];
    const bool opaque = finishes_[finishes[face]].alpha_mode == AlphaMode::opaque;
    const std::uint64_t group = part + (opaque ? 0 : boxes.size());
    order.emplace_back(group << 32 | morton_code(scene.body.parts[part].mesh.positions[vertex], boxes[part]), face);
    first_see_through_ += opaque ? 1 : 0;
  }
  std::ranges::sort(order);

  std::vector<Triangle> sorted;
  for (const auto& [key, face] : order) {
    sorted.push_back(triangles[face]);
    finish_of_.push_back(finishes[face]);
  }
  mesh_ = make_raster_mesh(sorted, static_cast<int>(sources_.size()));
  link_fans(sorted);
}

void Figure::link_fans(std::span<const Triangle> triangles) {
  for (const Triangle& triangle : triangles) {
    for (const int vertex : triangle) ++fan_starts_[fan_of_[vertex]];
  }
  std::partial_sum(fan_starts_.begin(), fan_starts_.end(), fan_starts_.begin());
  fan_triangles_.resize(fan_starts_.back());
  for (int face = 0; face < triangles.size(); ++face) {
    for (const int vertex : triangles[face]) fan_triangles_[--fan_starts_[fan_of_[vertex]]] = face;
  }
}

PosedFigure Figure::pose(PartPositions positions) {
  const int vertex_count = static_cast<int>(sources_.size());
  for (int vertex = 0; vertex < vertex_count; ++vertex) {
    const Vec3 position = positions[sources_[vertex].part][sources_[vertex].vertex];
    if (!is_finite(position)) throw Error("{}: a vertex is at no finite place, so it cannot be drawn", origin_);
    mesh_.positions[vertex] = extend(position);
  }
  const PosedFigure figure{.clusters = bound_clusters(mesh_),
                           .vertex_count = vertex_count,
                           .normals = normals_.data(),
                           .uvs = uvs_.data(),
                           .colours = colours_.empty() ? nullptr : colours_.data(),
                           .finish_of = finish_of_.data(),
                           .finishes = finishes_.data(),
                           .first_see_through = first_see_through_,
                           .fan_of = fan_of_.data(),
                           .fan_starts = fan_starts_.data(),
                           .fan_triangles = fan_triangles_.data()};
  launch(NormalKernel{figure, normals_.data()}, vertex_count);
  return figure;
}

}  // namespace sartor
