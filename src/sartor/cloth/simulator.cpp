#include "sartor/cloth/simulator.hpp"

#include <cassert>

#include "sartor/cloth/bending.hpp"
#include "sartor/cloth/membrane.hpp"
#include "sartor/cloth/substep.hpp"
#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

constexpr float hold_stiffness = 1e5F;         // Pa/m.
constexpr float hold_slack = 0.002F;           // m, beyond the gap that the garment was made with.
constexpr float sleeve_gap = 0.06F;            // m. Cloth further than this from an arm is not worn on it.
constexpr float stiffness_period = 1 / 30.0F;  // s between settings of k.
constexpr int grain = 512;

// The same cloth, numbered so that neighbours in space are neighbours in memory and each thread has one region.
Cloth renumbered(Cloth cloth, std::span<const int> order) {
  std::vector<int> triangle_order = renumber(cloth.rest, order);
  const std::vector<int> new_vertex = inverse_order(order), new_triangle = inverse_order(triangle_order);
  cloth.seats = pick(cloth.seats, order);
  for (Tack& tack : cloth.tacks) tack = {new_vertex[tack.vertex], new_triangle[tack.triangle], tack.barycentric};
  return cloth;
}

struct Contacts {
  Buffer<Vec4> planes, motions, slips, tracks;
  Buffer<float> gaps;

  explicit Contacts(int count)
      : planes(count), motions(count), slips(count), tracks(count, Vec4{0, 1e6F, 0, 0}), gaps(count) {}
  ContactView view() { return {planes.data(), motions.data(), slips.data(), tracks.data(), gaps.data()}; }
};

// What follows from where each vertex sits on the skin.
struct Wearing {
  Buffer<float> clearances, sleeves, hold_stiffnesses;
  Buffer<Vec4> seats, hold_starts, hold_motions;

  Wearing(const Cloth& cloth, const Skin& skin) {
    const int count = padded(std::ssize(cloth.seats));
    clearances = sleeves = hold_stiffnesses = Buffer<float>(count);
    seats = hold_starts = hold_motions = Buffer<Vec4>(count);
    for (int vertex = 0; vertex < cloth.seats.size(); ++vertex) {
      const auto& [triangle, barycentric, clearance, hold] = cloth.seats[vertex];
      const Triangle& t = skin.surface.triangles[triangle];
      const float gap = distance(cloth.rest.positions[vertex], interpolate(skin.surface.positions, t, barycentric));
      clearances[vertex] = clearance;
      sleeves[vertex] = skin.on_arm[t[0]] && gap < sleeve_gap ? 1 : 0;
      hold_stiffnesses[vertex] = hold * hold_stiffness;
      seats[vertex] = {static_cast<float>(triangle), barycentric.y, barycentric.z,
                       std::abs(gap - clearance) + hold_slack};
    }
  }

  HoldView holds() { return {seats.data(), hold_stiffnesses.data(), hold_starts.data(), hold_motions.data()}; }
};

}  // namespace

struct Simulator::State {
  SimulatorOptions options;
  std::vector<int> order;
  Fabric fabric;
  int count;
  float substep;

  Collider collider;
  Membrane membrane;
  Bending bending;
  Multigrid multigrid;
  Wearing wearing;
  Contacts trunk, arms;

  Buffer<Vec4> positions, displacements, probes, bend_probes;
  Buffer<float> stiffnesses, total_stiffnesses, needs, triangle_shares;
  float stiffness_age = infinity;
  // Positions are kept relative to a point near the wearer, so that floats stay fine however far the wearer walks.
  Vec3 origin;
  std::vector<Affine> matrices;

  State(const Cloth& cloth, const Skin& skin, const SimulatorOptions& given, std::vector<int> vertex_order)
      : options(given),
        order(std::move(vertex_order)),
        fabric(cloth.fabric),
        count(std::ssize(order)),
        substep(options.step / options.substeps),
        collider(skin),
        membrane(cloth),
        bending(cloth, substep),
        multigrid(count, membrane_links(cloth)),
        wearing(cloth, skin),
        trunk(padded(count)),
        arms(padded(count)),
        positions(padded(count)),
        displacements(padded(count)),
        stiffnesses(padded(count), fabric.steepest),
        total_stiffnesses(padded(count)),
        needs(padded(count)),
        triangle_shares(padded(count)) {
    const std::vector<float> areas = vertex_areas(cloth.rest);
    for (int vertex = 0; vertex < count; ++vertex)
      positions[vertex] = extend(cloth.rest.positions[vertex], areas[vertex]);
    for (const Triangle& t : cloth.rest.triangles) {
      for (const int vertex : t) ++triangle_shares[vertex];
    }
    for (float& share : triangle_shares) share = 1 / std::max(share, 1.0F);
  }

  void pose_skin(std::span<const Affine> world_matrices) {
    for (int joint = 0; joint < matrices.size(); ++joint) {
      matrices[joint] = {world_matrices[joint].linear, world_matrices[joint].translation - origin};
    }
    collider.advance(matrices);
  }

  void recentre() {
    const Vec3 shift{std::trunc(positions[0].x / 2) * 2, 0, std::trunc(positions[0].z / 2) * 2};
    if (shift == Vec3{}) return;
    origin += shift;
    for (Buffer<Vec4>* points : {&positions, &probes, &bend_probes, &trunk.tracks, &arms.tracks}) {
      for (Vec4& point : *points) point = point + extend(-shift);
    }
    for (Affine& matrix : matrices) matrix.translation -= shift;
    collider.advance(matrices);
  }

  void set_stiffness() {
    const float least = std::max({fabric.warp.slope, fabric.weft.slope, fabric.compression});
    launch(StiffenKernel{triangle_shares.data(), least, bending.needed_stiffness(), needs.data(), stiffnesses.data(),
                         total_stiffnesses.data(), probes.data()},
           count, grain);
    multigrid.set_stiffness(total_stiffnesses, implicit_share * substep * substep);
    stiffness_age = 0;
  }

  void run_substep(int index) {
    const bool bends = index % 2 == 0;
    if (bends) bending.find_moments(bend_probes);
    parallel_ranges(count, Membrane::tile_size, [&](int begin, int end) {
      thread_local Buffer<Vec4> forces;
      if (forces.size() < membrane.force_count()) forces.resize(membrane.force_count());
      membrane.find_forces(begin / Membrane::tile_size, probes, forces.data());
      launch_here(
          LoadKernel{membrane.gatherer(), bending.gatherer(), forces.data(), bends ? bending.moments() : nullptr,
                     positions.data(), displacements.data(), bending.normals(), needs.data(), trunk.view(), arms.view(),
                     wearing.holds(), fabric, options.gravity, substep, static_cast<float>(index), multigrid.finest()},
          begin, end);
    });
    multigrid.cycle();
    launch(MoveKernel{multigrid.finest(), stiffnesses.data(), positions.data(), displacements.data(), probes.data(),
                      bends ? nullptr : bend_probes.data(), bending.lead()},
           count, grain);
  }
};

Simulator::Simulator(const Cloth& cloth, const Skin& skin, const SimulatorOptions& options,
                     const Affine& world_from_rest) {
  assert(options.substeps > 0 && options.substeps % 2 == 0 && cloth.seats.size() == cloth.rest.positions.size());
  const std::vector<int> order = cluster_order(cloth.rest.positions);
  state_ = std::make_unique<State>(renumbered(cloth, order), skin, options, order);
  State& state = *state_;

  state.origin = {world_from_rest.translation.x, 0, world_from_rest.translation.z};
  const Affine placement{world_from_rest.linear, world_from_rest.translation - state.origin};
  for (Vec4& position : state.positions) position = extend(placement * position.xyz(), position.w);
  state.probes = state.bend_probes = state.positions;
  int joint_count = 1;
  for (const Influences& influences : skin.influences)
    joint_count = std::max(joint_count, std::ranges::max(influences.joints) + 1);
  state.matrices.assign(joint_count, placement);
  state.collider.advance(state.matrices);
}

Simulator::Simulator(Simulator&&) noexcept = default;
Simulator& Simulator::operator=(Simulator&&) noexcept = default;
Simulator::~Simulator() = default;

void Simulator::step(std::span<const Affine> matrices) {
  State& state = *state_;
  assert(matrices.size() >= state.matrices.size());
  const SimulatorOptions& options = state.options;
  state.recentre();
  state.pose_skin(matrices);
  launch(ContactKernel{state.collider.view(), state.positions.data(), state.displacements.data(),
                       state.wearing.clearances.data(), state.wearing.sleeves.data(), options.floor_height,
                       1.0F / options.substeps, state.trunk.view(), state.arms.view(), state.wearing.holds()},
         state.count, grain / 4);
  if (state.stiffness_age > 0.99F * stiffness_period) state.set_stiffness();
  state.stiffness_age += options.step;
  for (int index = 0; index < options.substeps; ++index) state.run_substep(index);
}

void Simulator::reshape_skin(std::span<const Vec3> rest) { state_->collider.reshape(rest); }

std::vector<Vec3> Simulator::positions() const {
  const State& state = *state_;
  std::vector<Vec3> world(state.count);
  parallel_for(state.count, grain,
               [&](int vertex) { world[state.order[vertex]] = state.positions[vertex].xyz() + state.origin; });
  return world;
}

}  // namespace sartor
