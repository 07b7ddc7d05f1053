#include "sartor/fit/fit.hpp"

#include "sartor/body/key_sharing.hpp"
#include "sartor/body/normal_follower.hpp"
#include "sartor/body/part_edits.hpp"
#include "sartor/core/error.hpp"
#include "sartor/fit/fitting_room.hpp"
#include "sartor/fit/hiding.hpp"
#include "sartor/fit/rigid.hpp"
#include "sartor/fit/workpiece.hpp"
#include "sartor/garment/shading.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/wardrobe/affix.hpp"
#include "sartor/wardrobe/avatar.hpp"
#include "sartor/wardrobe/bones.hpp"
#include "sartor/wardrobe/layers.hpp"

namespace sartor {
namespace {

// A garment that has been brought to the body's rest shape.
struct Seated {
  Garment garment;
  std::vector<bool> chosen_rigid;  // For each vertex.
  std::vector<Influences> affixed_weights;
  std::vector<Vec3> made;  // Its vertices before it was moved.
  std::vector<std::vector<int>> hard_pieces;
  std::optional<Workpiece> piece;  // None for one that stands in for skin, which must stay exactly on it.
};

void check(const FitOptions& options, std::span<const Garment> garments) {
  if (!(options.size >= smallest_size && options.size <= largest_size))
    throw Error("the size cannot be {}; choose from {} to {}", options.size, smallest_size, largest_size);
  if (options.method != FitMethod::binding && options.size != 1)
    throw Error("only the binding method can change a garment's size");
  if (options.method == FitMethod::affixed && options.made_for)
    throw Error("an affixed garment follows the body whose vertices it has copied, and cannot be moved from another");
  for (const std::string& name : options.rigid) {
    const auto has_it = [&](const Garment& garment) {
      return std::ranges::count(select_vertices(garment, {&name, 1}), true) > 0;
    };
    if (std::ranges::none_of(garments, has_it))
      throw Error("no garment has a mesh, material or colour '{}' to keep rigid", name);
  }
}

// Returns whether it stands in for skin, in which case it is finished.
bool affix_to_body(Seated& seated, const FittingRoom& room) {
  Affixed affixed = affix(seated.garment, room.original, *room.unkeyed);
  Part& part = seated.garment.part = std::move(affixed.part);
  seated.affixed_weights = std::move(affixed.influences);
  seated.chosen_rigid = pick(seated.chosen_rigid, affixed.kept);
  if (!part.binding->replaces) return false;

  std::vector<float> weights;
  for (const ShapeKey& key : part.keys) {
    const ShapeKey* change = find_key(room.to_base.keys, key.name);
    weights.push_back(key.weight + (change != nullptr ? change->weight : 0));
  }
  seated.made = part.mesh.positions;
  move_vertices(part.mesh, morphed_positions(part, weights));
  return true;
}

Seated seat(Garment original, const FittingRoom& room, const FitOptions& options, const Progress& progress) {
  Seated seated{std::move(original)};
  Garment& garment = seated.garment;
  std::vector<const BodyChange*> changes;
  if (room.from_other && !garment.is_made_to_measure) changes.push_back(&*room.from_other);
  if (!room.to_base.keys.empty() && (!garment.is_made_to_measure || options.shape.empty()))
    changes.push_back(&room.to_base);
  const BodyChange none{room.base};
  if (changes.empty() && options.size != 1) changes.push_back(&none);
  const Wearer& made_on = changes.empty() ? *room.base : *changes[0]->from;

  garment.part.binding.reset();
  if (!garment.is_made_to_measure)
    place(garment, made_on, options.placement, options.method == FitMethod::shrinkwrap, progress);
  seated.chosen_rigid = select_vertices(garment, options.rigid);
  if (garment.part.mesh.normals.empty()) {
    const std::vector<int> sources = add_normals(garment.part.mesh);
    pick_vertex_data(garment.part, sources);
    seated.chosen_rigid = pick(seated.chosen_rigid, sources);
  }
  if (options.method == FitMethod::affixed && affix_to_body(seated, room)) return seated;

  seated.hard_pieces = find_hard_pieces(garment, seated.chosen_rigid, made_on);
  if (const std::size_t count = seated.hard_pieces.size(); count > 0)
    progress.note(fmt::format("{}: keeping {} hard piece{} rigid (--rigid names more)", garment.origin, count,
                              count == 1 ? "" : "s"));
  seated.made = morphed_positions(garment.part);
  Workpiece& piece = seated.piece.emplace(garment.part, made_on);
  for (const BodyChange* change : changes) {
    const bool is_last = change == changes.back();
    piece.carry(*change, is_last ? *room.base : *room.shown, is_last ? options.size : 1, progress);
  }
  if (options.method == FitMethod::shrinkwrap) piece.shrink_onto(*room.base, progress);
  return seated;
}

// From the outside in, so that each layer ends up under all that are worn over it.
void tuck_in(std::span<Seated> outfit, FittingRoom& room) {
  for (int outer = std::ssize(outfit) - 1; outer >= 0; --outer) {
    if (!outfit[outer].piece) continue;
    const KeyedSurface cover = without_keys(outfit[outer].piece->sheet());
    for (Seated& inner : outfit.first(outer)) {
      if (inner.piece) inner.piece->press_under(cover, *room.base);
    }
    for (Part& worn : room.scene.body.parts) {
      if (!worn.binding || worn.binding->replaces) continue;
      KeyedSurface inner = without_keys(worn.mesh);
      press_under(inner, cover, *room.base);
      move_vertices(worn.mesh, inner.points.column(0));
      worn.binding->perches = make_binding(worn.mesh.positions, room.scene.body, *room.base).perches;
    }
  }
}

// Leaves the part with only keys of the body, at the body's weights.
std::vector<ShapeKey> take_own_keys(Part& part, const Body& body) {
  std::vector<ShapeKey> own;
  for (ShapeKey& key : std::exchange(part.keys, {})) {
    const ShapeKey* theirs = find_body_key(body, key.name);
    if (theirs != nullptr) key.weight = theirs->weight;
    (theirs != nullptr ? part.keys : own).push_back(std::move(key));
  }
  return own;
}

// They go first, so that they keep their numbers. The garment was fitted with them at their weights.
void restore_own_keys(Part& part, const std::vector<ShapeKey>& own) {
  std::vector<Vec3> base = part.mesh.positions;
  for (const ShapeKey& key : own) {
    for (int vertex = 0; vertex < base.size(); ++vertex) base[vertex] -= key.positions[vertex] * key.weight;
  }
  move_vertices(part.mesh, std::move(base));
  part.keys.insert(part.keys.begin(), own.begin(), own.end());
}

void harden_pieces(Part& part, const Seated& seated, float size, const Wearer& wearer) {
  if (seated.hard_pieces.empty()) return;
  std::vector<Vec3> made = seated.made, soft = part.mesh.positions;
  for (Vec3& position : made) position *= size;
  for (const std::vector<int>& piece : seated.hard_pieces) harden(part, piece, made, wearer);
  move_vertices(part.mesh, std::exchange(part.mesh.positions, std::move(soft)));
}

void put_on(Seated& seated, FittingRoom& room, const FitOptions& options, const Progress& progress) {
  Body& body = room.scene.body;
  const Wearer& wearer = *room.base;
  std::vector<const Part*> layers;
  for (const Part& part : body.parts) {
    if (part.binding && !part.binding->replaces && !options.separate) layers.push_back(&part);
  }
  const std::span<const ShapeKey> keys = options.follows_keys ? wearer.skin().keys : std::span<const ShapeKey>{};
  Part part = seated.piece ? seated.piece->solve(wearer, keys, layers, progress) : seated.garment.part;

  const Graft graft = graft_bones(seated.garment, *room.shown, body);
  if (!body.skeleton.empty()) {
    part.influences = graft_weights(
        graft, part.influences,
        seated.affixed_weights.empty() ? seated.piece->find_weights(wearer, room.poses) : seated.affixed_weights);
  }
  const std::vector<ShapeKey> own_keys = take_own_keys(part, body);
  harden_pieces(part, seated, options.size, wearer);
  follow_cloth(graft, seated.made, part, body.skeleton);
  if (options.follows_keys) restore_own_keys(part, own_keys);
  if (seated.piece) part.binding = make_binding(part.mesh.positions, body, wearer);
  add_key_normals(part);
  add_garment(room.scene, std::move(part), std::move(seated.garment.materials));
  share_key_channels(body, std::ssize(body.parts) - 1);
}

}  // namespace

Scene fit(Scene body, std::vector<Garment> garments, const FitOptions& options, const Progress& progress) {
  check(options, garments);
  FittingRoom room = make_fitting_room(std::move(body), options, progress);
  std::vector<Seated> outfit;
  for (Garment& garment : garments) {
    const std::string origin = garment.origin;
    outfit.push_back(blame(origin, [&] { return seat(std::move(garment), room, options, progress); }));
  }
  if (!options.separate) tuck_in(outfit, room);
  for (Seated& seated : outfit) blame(seated.garment.origin, [&] { put_on(seated, room, options, progress); });

  Scene& scene = room.scene;
  const int parts = std::ssize(scene.body.parts);
  if (options.separate) {
    for (int part = parts - std::ssize(outfit); part < parts; ++part) find_cover(scene, part, *room.base, progress);
    return std::move(scene);
  }
  if (options.hide || (room.had_hidden_faces && options.follows_keys)) hide_unseen(scene, *room.base, progress);
  for (const Part& part : scene.body.parts) {
    if (part.binding && part.binding->replaces) hide_covered(scene.body, *part.binding);
  }
  return std::move(scene);
}

}  // namespace sartor
