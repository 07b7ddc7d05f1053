#include "sartor/fit/hiding.hpp"

#include "sartor/body/part_edits.hpp"
#include "sartor/body/puppet.hpp"
#include "sartor/core/parallel.hpp"
#include "sartor/fit/poses.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

// All in metres.
constexpr float deepest_poke = 0.025F;  // Skin that has come this far through cloth still counts as under it.
constexpr float safety_margin = 0.015F;
constexpr float loosest_cover = 0.5F;

constexpr float grazing = 0.12F;  // The sine of the flattest angle from which skin counts as seen.
constexpr int sight_lines = 96;
constexpr int most_shapes = 16;

bool is_opaque(const Mesh& mesh, int face, std::span<const Material> materials) {
  if (mesh.materials.empty() || mesh.materials[face] < 0) return true;
  const Material& material = materials[mesh.materials[face]];
  if (material.transmits) return false;
  if (material.alpha_mode == AlphaMode::opaque) return true;
  const Triangle& t = mesh.triangles[face];
  float alpha = material.colour.w;
  if (!mesh.colours.empty()) alpha *= std::min({mesh.colours[t[0]].w, mesh.colours[t[1]].w, mesh.colours[t[2]].w});
  const float least = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : 0.98F;
  if (!material.colour_texture || material.colour_texture->image.pixels.empty() || mesh.uvs.empty())
    return alpha >= least;

  const Image& image = material.colour_texture->image;
  const float span = std::max({distance(mesh.uvs[t[0]], mesh.uvs[t[1]]), distance(mesh.uvs[t[1]], mesh.uvs[t[2]]),
                               distance(mesh.uvs[t[2]], mesh.uvs[t[0]])});
  const int steps = static_cast<int>(std::min(span * std::max(image.width, image.height) + 1, 256.0F));
  const auto texel = [](float at, int size) {
    return std::min(static_cast<int>((at - std::floor(at)) * size), size - 1);
  };
  std::uint8_t thinnest = 255;
  for_each_inner_point(steps, [&](Vec3 shares) {
    const Vec2 uv = interpolate(mesh.uvs, t, shares);
    thinnest = std::min(thinnest, image.at(texel(uv.x, image.width), texel(uv.y, image.height)).a);
  });
  return alpha * thinnest >= least * 255;
}

// One way that the figure may look.
struct Look {
  std::vector<std::string> keys;  // At full weight.
  Pose pose;
};

// Each key that moves the skin much, or several at a time if they are many; then each pose.
std::vector<Look> list_looks(const Body& body) {
  const Pose rest = rest_pose(body.skeleton);
  std::vector<Look> looks{{{}, rest}};
  int count = 0;
  for (const std::string& name : key_names(body)) {
    if (std::ranges::none_of(body.parts, [&](const Part& part) { return part.binding && find_key(part.keys, name); }))
      continue;
    if (count < most_shapes) looks.push_back({{}, rest});
    looks[1 + count++ % most_shapes].keys.push_back(name);
  }
  for (NamedPose& pose : ordinary_poses(body, find_bones(body))) looks.push_back({{}, std::move(pose.pose)});
  return looks;
}

std::vector<Vec3> positions_in(const Look& look, const Part& part, std::span<const Affine> matrices) {
  std::vector<float> weights;
  for (const ShapeKey& key : part.keys) weights.push_back(std::ranges::count(look.keys, key.name) > 0 ? 1 : key.weight);
  const std::vector<Vec3> positions = morphed_positions(part, weights);
  return part.influences.empty() ? positions : skin(positions, part.influences, matrices);
}

// A surface whose vertices may be out of sight.
struct Subject {
  std::vector<std::array<int, 2>> sources;  // The part and vertex of each.
  std::vector<Triangle> triangles;          // Wound outward.
  std::vector<int> covers;                  // The garments that are worn over it.
};

class Spotter {
 public:
  Spotter(const Scene& scene, Subject subject, const Skin& skin)
      : body_(scene.body), subject_(std::move(subject)), skin_(skin), seen_(subject_.sources.size()) {
    for (int count = 0; const int index : subject_.covers) {
      const Mesh& mesh = body_.parts[index].mesh;
      for (int face = 0; face < mesh.triangles.size(); ++face) {
        const auto [a, b, c] = mesh.triangles[face];
        if (is_opaque(mesh, face, scene.materials)) opaque_.push_back({count + a, count + b, count + c});
      }
      count += std::ssize(mesh.positions);
    }
  }

  // The first look is the rest shape.
  void look_at(const Look& look, int number) {
    const std::vector<Affine> matrices = skinning_matrices(body_.skeleton, look.pose);
    std::vector<std::vector<Vec3>> parts;
    for (const Part& part : body_.parts) parts.push_back(positions_in(look, part, matrices));
    Surface cloth{{}, opaque_}, own{{}, subject_.triangles};
    for (const int index : subject_.covers) std::ranges::copy(parts[index], std::back_inserter(cloth.positions));
    for (const auto [part, vertex] : subject_.sources) own.positions.push_back(parts[part][vertex]);
    const BlendTree covers(without_keys(cloth)),
        skin(without_keys({skin_positions(skin_, parts), skin_.surface.triangles}));
    const std::vector<Vec3> normals = vertex_normals(own.positions, own.triangles);

    std::vector<Vec3> lines = spread_directions(sight_lines);
    for (Vec3& line : lines) line = rotation_about(normalize(Vec3{1, 2, 3}), 2.4F * number) * line;
    parallel_for(std::ssize(seen_), 32, [&](int vertex) {
      if (seen_[vertex] != 0) return;
      Vec3 eye = own.positions[vertex] + normals[vertex] * 2e-4F;
      // Skin that pokes through is what most needs hiding, and the cloth under it leaves no hole.
      if (const TreeHit under = covers.cast(eye, -normals[vertex], {}, deepest_poke);
          under && !skin.cast(eye - normals[vertex] * 0.004F, -normals[vertex], {}, under.distance))
        eye = under.position - normals[vertex] * 0.001F;
      // Skin that only the body hides, as in the mouth, is not ours to remove.
      const bool is_bare =
          number == 0 && !covers.nearest(eye, {}, 0.1F) && !covers.cast(eye, normals[vertex], {}, loosest_cover);
      seen_[vertex] = static_cast<char>(is_bare || std::ranges::any_of(lines, [&](Vec3 line) {
                                          return dot(line, normals[vertex]) > grazing && !covers.cast(eye, line) &&
                                                 !skin.cast(own.positions[vertex] + normals[vertex] * 2e-4F, line);
                                        }));
    });
    if (number == 0) rest_ = std::move(own);
  }

  // For each vertex, whether it is well away from any that has been seen.
  std::vector<bool> unseen() const {
    std::vector<int> seeds;
    for (int vertex = 0; vertex < seen_.size(); ++vertex) {
      if (seen_[vertex] != 0) seeds.push_back(vertex);
    }
    std::vector<bool> result;
    for (const float away : path_lengths(rest_, find_edges(rest_.triangles), seeds, safety_margin))
      result.push_back(std::isinf(away));
    return result;
  }

 private:
  const Body& body_;
  Subject subject_;
  const Skin& skin_;
  std::vector<Triangle> opaque_;
  std::vector<char> seen_;
  Surface rest_;
};

std::vector<bool> find_unseen(const Scene& scene, Subject subject, const Skin& skin, const Progress& progress) {
  Spotter spotter(scene, std::move(subject), skin);
  const std::vector<Look> looks = list_looks(scene.body);
  for (int number = 0; number < looks.size(); ++number) {
    progress.advance("hiding", number, std::ssize(looks));
    spotter.look_at(looks[number], number);
  }
  return spotter.unseen();
}

Binding cover_skin(const Scene& scene, std::vector<int> garments, const Skin& skin, const Progress& progress) {
  const std::vector<bool> unseen =
      find_unseen(scene, {skin.sources, skin.surface.triangles, std::move(garments)}, skin, progress);
  std::vector<bool> triangles;
  for (const auto [a, b, c] : skin.surface.triangles) triangles.push_back(unseen[a] && unseen[b] && unseen[c]);
  Binding binding;
  cover(binding, triangles, scene.body, skin);
  return binding;
}

void hide_layer(Scene& scene, int index, std::vector<int> covers, const Wearer& wearer, const Progress& progress) {
  Part& part = scene.body.parts[index];
  const Welded welded = weld(part.mesh);
  Subject subject{{}, welded.surface.triangles, std::move(covers)};
  for (const int vertex : welded.original) subject.sources.push_back({index, vertex});
  for (Triangle& t : subject.triangles) {
    const std::vector<Vec3>& positions = welded.surface.positions;
    if (dot(area_normal(positions, t), wearer.locate(centroid(positions, t)).normal) < 0) std::swap(t[1], t[2]);
  }
  const std::vector<bool> unseen = pick(find_unseen(scene, std::move(subject), wearer.skin(), progress), welded.merged);
  hide_faces(part, [&](Triangle t) { return unseen[t[0]] && unseen[t[1]] && unseen[t[2]]; });
}

}  // namespace

void hide_unseen(Scene& dressed, const Wearer& wearer, const Progress& progress) {
  std::vector<int> garments;
  for (int index = 0; index < dressed.body.parts.size(); ++index) {
    const std::optional<Binding>& binding = dressed.body.parts[index].binding;
    if (binding && !binding->replaces) garments.push_back(index);
  }
  if (garments.empty()) return;
  const Binding all = cover_skin(dressed, garments, wearer.skin(), progress);
  for (auto inner = garments.begin(); inner + 1 != garments.end(); ++inner)
    hide_layer(dressed, *inner, {inner + 1, garments.end()}, wearer, progress);
  hide_covered(dressed.body, all);
}

void find_cover(Scene& dressed, int garment, const Wearer& wearer, const Progress& progress) {
  Binding& binding = *dressed.body.parts[garment].binding;
  if (!binding.replaces) binding.covered = cover_skin(dressed, {garment}, wearer.skin(), progress).covered;
}

}  // namespace sartor
