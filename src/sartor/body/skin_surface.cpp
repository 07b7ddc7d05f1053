#include "sartor/body/skin_surface.hpp"

#include <cctype>

#include <fmt/ranges.h>

#include "sartor/body/joint_tree.hpp"
#include "sartor/core/error.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

bool follows(const Skeleton& skeleton, const Influences& influences, int joint) {
  return joint >= 0 && is_under(skeleton, influences.joints[0], joint);
}

bool has_telling_name(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  constexpr std::array words{"hair", "ponytail", "beard", "brow", "lash", "eye", "teeth", "tooth", "tongue"};
  return std::ranges::any_of(words, [&](const char* word) { return name.find(word) != std::string::npos; });
}

bool share_a_seam(const Surface& a, const Surface& b) {
  const auto count = [](const Surface& surface) { return weld(surface, 5e-4F).surface.positions.size(); };
  Surface both = a;
  append(both, b);
  return count(a) + count(b) >= count(both) + 4;
}

int part_named(const Body& body, const std::string& name) {
  const auto found = std::ranges::find(body.parts, name, &Part::name);
  if (found != body.parts.end()) return static_cast<int>(found - body.parts.begin());
  std::vector<std::string> known;
  for (const Part& part : body.parts) known.push_back(part.name);
  throw Error("has no mesh named '{}' (it has {})", name, fmt::join(known, ", "));
}

float signed_volume(const Surface& surface) {
  const Vec3 centre = bounds(surface.positions).centre();
  float volume = 0;
  for (const Triangle& t : surface.triangles)
    volume += dot(surface.positions[t[0]] - centre, area_normal(surface.positions, t)) / 6;
  return volume;
}

std::vector<ShapeKey> gather_keys(const Body& body, std::span<const int> parts, const Skin& skin) {
  std::vector<ShapeKey> keys;
  for (const std::string& name : key_names(body)) {
    std::vector<const ShapeKey*> found(body.parts.size());
    ShapeKey key{name};
    for (const int part : parts) {
      found[part] = find_key(body.parts[part].keys, name);
      if (found[part] != nullptr) key.weight = found[part]->weight;
    }
    if (std::ranges::count(found, nullptr) == found.size()) continue;
    for (const auto [part, vertex] : skin.sources)
      key.positions.push_back(found[part] != nullptr ? found[part]->positions[vertex] : Vec3{});
    keys.push_back(std::move(key));
  }
  return keys;
}

}  // namespace

std::vector<int> find_skin_parts(const Body& body, const Humanoid& humanoid, std::span<const std::string> names) {
  std::vector<int> parts;
  for (const std::string& name : names) {
    if (const int part = part_named(body, name); std::ranges::count(parts, part) == 0) parts.push_back(part);
  }
  if (!names.empty() || body.parts.empty()) return parts;

  const Part& main = main_part(body);
  for (int index = 0; index < body.parts.size(); ++index) {
    const Part& part = body.parts[index];
    if (part.binding && &part != &main) continue;
    const auto on_head = std::ranges::count_if(part.influences, [&](const Influences& influences) {
      return follows(body.skeleton, influences, humanoid[Bone::head]);
    });
    // A face is sewn to the neck, and hair is not, whatever they are called.
    const bool is_doubtful =
        is_prop(part, main) || has_telling_name(part.name) || on_head > 0.8 * part.mesh.positions.size();
    if (&part == &main || !is_doubtful || (!is_prop(part, main) && share_a_seam(main.mesh, part.mesh)))
      parts.push_back(index);
  }
  return parts;
}

std::vector<int> find_garment_parts(const Body& body, const Humanoid& humanoid, std::span<const std::string> skin) {
  std::vector<int> fitted, others;
  const Part& main = main_part(body);
  const std::vector<int> named = skin.empty() ? std::vector<int>{} : find_skin_parts(body, humanoid, skin);
  for (int index = 0; index < body.parts.size(); ++index) {
    const Part& part = body.parts[index];
    if (std::ranges::count(named, index) > 0 || (skin.empty() && &part == &main)) continue;
    if (part.binding) {
      fitted.push_back(index);
    } else if (!has_telling_name(part.name) && (!skin.empty() || !share_a_seam(main.mesh, part.mesh))) {
      others.push_back(index);
    }
  }
  return fitted.empty() ? others : fitted;
}

Skin make_skin(const Body& body, const Humanoid& humanoid, std::span<const int> parts) {
  Surface joined;
  Skin skin;
  for (const int part : parts) {
    Surface whole = body.parts[part].mesh;
    std::ranges::copy(body.parts[part].hidden.triangles, std::back_inserter(whole.triangles));
    append(joined, whole);
    for (int vertex = 0; vertex < body.parts[part].mesh.positions.size(); ++vertex)
      skin.sources.push_back({part, vertex});
  }
  const Welded welded = weld(joined);
  skin.surface = welded.surface;
  if (skin.surface.triangles.empty()) throw Error("has no surface to put clothes on");
  const std::vector<int> used = compact(skin.surface), order = cluster_order(skin.surface.positions);
  renumber(skin.surface, order);
  const std::vector<int> kept = pick(used, order);
  std::vector<int> places(welded.original.size(), -1);
  for (int place = 0; place < kept.size(); ++place) places[kept[place]] = place;
  skin.vertices.resize(body.parts.size());
  for (int index = 0; const auto [part, vertex] : skin.sources)
    skin.vertices[part].push_back(places[welded.merged[index++]]);
  skin.sources = pick(pick(skin.sources, welded.original), kept);
  orient(skin.surface.triangles);
  if (signed_volume(skin.surface) < 0) {
    for (Triangle& t : skin.surface.triangles) std::swap(t[1], t[2]);
  }

  for (const auto [part, vertex] : skin.sources) {
    const std::vector<Influences>& own = body.parts[part].influences;
    const Influences& influences = skin.influences.emplace_back(own.empty() ? Influences{} : own[vertex]);
    skin.on_arm.push_back(follows(body.skeleton, influences, humanoid[Bone::left_upper_arm]) ||
                          follows(body.skeleton, influences, humanoid[Bone::right_upper_arm]));
    skin.on_head.push_back(follows(body.skeleton, influences, humanoid[Bone::head]));
  }
  skin.keys = gather_keys(body, parts, skin);
  return skin;
}

std::vector<Vec3> skin_positions(const Skin& skin, std::span<const std::vector<Vec3>> part_positions) {
  std::vector<Vec3> positions;
  positions.reserve(skin.sources.size());
  for (const auto [part, vertex] : skin.sources) positions.push_back(part_positions[part][vertex]);
  return positions;
}

}  // namespace sartor
