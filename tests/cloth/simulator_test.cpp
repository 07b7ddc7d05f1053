#include "sartor/cloth/simulator.hpp"

#include "sartor/cloth/stretch.hpp"
#include "sartor/geometry/remesh.hpp"
#include "sartor/geometry/surface_index.hpp"
#include "sartor/geometry/weld.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"
#include "support/wearers.hpp"

namespace sartor::test {
namespace {

constexpr float gravity = 9.81F;
constexpr SimulatorOptions no_floor{.floor_height = -100};

Cloth cloth_of(const Surface& surface, int vertex_count) {
  Cloth cloth{remesh(weld(surface).surface, vertex_count).surface};
  cloth.seats.resize(cloth.rest.positions.size());
  return cloth;
}

Mesh level_sheet(Vec3 corner, float width, float depth) {
  return make_grid(4, -1, [&](float u, float v) { return corner + Vec3{u * width, 0, v * depth}; });
}

Skin distant_skin() { return skin_of(make_ball({50, 0, 0}, 0.1F, -1)); }

// Holds the vertices that lie over the skin, or in front of it.
void hold_near(Cloth& cloth, const Skin& skin) {
  const SurfaceIndex index(skin.surface);
  for (int vertex = 0; vertex < cloth.seats.size(); ++vertex) {
    const SurfacePoint seat = index.nearest(cloth.rest.positions[vertex], 1.01F * skin_clearance);
    if (seat) cloth.seats[vertex] = {seat.triangle, seat.barycentric, skin_clearance, 1};
  }
}

// `motion` gives where the skin is at each time.
std::vector<Vec3> simulate(
    const Cloth& cloth, const Skin& skin, float seconds, const SimulatorOptions& options = {},
    const std::function<Affine(float)>& motion = [](float) { return Affine{}; }) {
  Simulator simulator(cloth, skin, options);
  for (int step = 1; step <= std::lround(seconds / options.step); ++step)
    simulator.step(std::array{motion(step * options.step)});
  return simulator.positions();
}

Stretch stretch_of(const Cloth& cloth, const std::vector<Vec3>& positions) {
  StretchGauge gauge(cloth.rest);
  gauge.add(positions);
  return gauge.result();
}

TEST(Simulator, FallsFreelyEdgeOn) {
  const Cloth cloth = cloth_of(make_card({}, 0.5F, -1), 2000);
  EXPECT_NEAR(bounds(simulate(cloth, distant_skin(), 1, no_floor)).centre().y, -gravity / 2, 0.01F * gravity / 2);
}

TEST(Simulator, FallsFaceOnAtTheSpeedThatDragAllows) {
  const Cloth cloth = cloth_of(level_sheet({}, 1, 1), 500);
  const auto height = [&](float seconds) {
    return bounds(simulate(cloth, distant_skin(), seconds, no_floor)).centre().y;
  };
  const float speed = (height(1.5F) - height(1.75F)) / 0.25F, weight = cloth.fabric.density * gravity;
  EXPECT_NEAR(0.6F * cloth.fabric.drag * speed * speed + 0.1F * speed, weight, 0.03F * weight);
}

// Under its own weight a strip of length L and stiffness k grows by ρ g L² / 2k.
TEST(Simulator, HangsAStripToItsTrueLengthOnAnyMesh) {
  const Skin rail = skin_of(make_card({0, 0.1F, -skin_clearance}, 0.2F, -1));
  for (const int count : {300, 3000}) {
    Cloth cloth = cloth_of(
        make_grid(4, -1, [](float u, float v) { return Vec3{0.1F * u - 0.05F, 0.03F - 1.03F * v, 0}; }), count);
    cloth.fabric.warp = {50, 0};
    hold_near(cloth, rail);
    Simulator simulator(cloth, rail, no_floor);
    const int top = std::ranges::min_element(cloth.rest.positions, {}, [](Vec3 p) { return length(p); }) -
                    cloth.rest.positions.begin();
    float growth = 0;
    for (int step = 0; step < 720; ++step) {
      simulator.step(std::array{Affine{}});
      const std::vector<Vec3> now = simulator.positions();
      if (step >= 360) growth += (now[top].y - cloth.rest.positions[top].y - bounds(now).low.y - 1) / 360;
    }
    const float expected = cloth.fabric.density * gravity / (2 * 50);
    EXPECT_NEAR(growth, expected, 0.05F * expected) << count;
  }
}

// Peirce's cantilever: a strip that overhangs by twice its bending length, (B / ρ g)^⅓, droops to about 42°.
TEST(Simulator, BendsACantileverAsItsStiffnessSays) {
  Fabric fabric;
  fabric.bending = 1e-3F;
  const float overhang = 2 * std::cbrt(fabric.bending / (fabric.density * gravity));
  const Skin table = skin_of(level_sheet({-0.3F, -skin_clearance, -0.1F}, 0.3F, 0.5F));
  Cloth cloth = cloth_of(level_sheet({-0.1F, 0, 0}, 0.1F + overhang, 0.3F), 900);
  cloth.fabric = fabric;
  hold_near(cloth, table);
  const Box box = bounds(simulate(cloth, table, 8, no_floor));
  EXPECT_NEAR(std::atan2(-box.low.y, box.high.x), radians(42), radians(6));
}

TEST(Simulator, KeepsModelledCurvesAndCreasesWhenWeightless) {
  const Mesh pleat =
      make_grid(20, -1, [](float u, float v) { return Vec3{0.1F * u, -0.2F * v, 0.2F * std::abs(u - 0.5F)}; });
  for (const Mesh& mesh : {make_tube(0.1F, 0, 0.2F, 60), pleat}) {
    const Cloth cloth = cloth_of(mesh, 1000);
    const std::vector<Vec3>&before = cloth.rest.positions,
          after = simulate(cloth, distant_skin(), 2, {.gravity = {}, .floor_height = -1});
    for (int a = 0; a < after.size(); ++a) {
      const int b = a * 37 % std::ssize(after);
      ASSERT_NEAR(distance(after[a], after[b]), distance(before[a], before[b]), 0.001F);
    }
  }
}

TEST(Simulator, DrapesOverABallAndLiesOnTheFloor) {
  const Vec3 centre{0, 0.15F, 0};
  const Cloth cloth = cloth_of(level_sheet({-0.45F, 0.32F, -0.45F}, 0.9F, 0.9F), 4000);
  const std::vector<Vec3> draped = simulate(cloth, skin_of(make_ball(centre, 0.15F, -1, 48)), 2);
  for (const Vec3 point : draped) ASSERT_GT(distance(point, centre), 0.152F);
  EXPECT_NEAR(bounds(draped).high.y, 0.3F + skin_clearance, 0.003F);
  EXPECT_NEAR(bounds(draped).low.y, skin_clearance, 0.002F);
  EXPECT_LT(stretch_of(cloth, draped).mean, 0.005F);
}

TEST(Simulator, SlidesOnlyWhereTheSlopeBeatsFriction) {
  const Cloth cloth = cloth_of(level_sheet({0, skin_clearance, 0}, 0.2F, 0.2F), 300);
  const auto slide = [&](float slope) {
    return bounds(simulate(cloth, distant_skin(), 1, {.gravity = Vec3{slope, -1, 0} * gravity})).low.x;
  };
  EXPECT_LT(slide(cloth.fabric.friction - 0.1F), 0.005F);
  EXPECT_GT(slide(cloth.fabric.friction + 0.1F), 0.05F);
}

TEST(Simulator, TacksCarryALoosePiece) {
  const Skin rail = skin_of(make_card({0, 0.15F, -skin_clearance}, 0.2F, -1));
  Cloth cloth = cloth_of(make_card({}, 0.2F, -1), 400);
  hold_near(cloth, rail);
  const SurfaceIndex main(cloth.rest);
  const int first = std::ssize(cloth.seats);
  append(cloth, cloth_of(make_card({0, -0.12F, 0.005F}, 0.1F, -1), 100));
  for (int vertex = first; vertex < cloth.seats.size(); ++vertex) {
    const SurfacePoint under = main.nearest(cloth.rest.positions[vertex], 0.00501F);
    if (under) cloth.tacks.push_back({vertex, under.triangle, under.barycentric});
  }
  EXPECT_LT(farthest_apart(simulate(cloth, rail, 2, no_floor), cloth.rest.positions), 0.01F);
}

// A hood on a ball that spins, bobs and runs off.
std::vector<Vec3> shaken_hood(float seconds, float far = 0, int vertex_count = 3000) {
  const Skin head = skin_of(make_ball({0, 1, 0}, 0.1F, -1));
  Cloth cloth = cloth_of(level_sheet({-0.25F, 1.1F + skin_clearance, -0.25F}, 0.5F, 0.5F), vertex_count);
  const SurfaceIndex index(head.surface);
  for (int vertex = 0; vertex < cloth.seats.size(); ++vertex) {
    const SurfacePoint seat = index.nearest(cloth.rest.positions[vertex], 0.012F);
    if (seat) cloth.seats[vertex] = {seat.triangle, seat.barycentric, skin_clearance, 1};
  }
  std::vector<Vec3> positions = simulate(cloth, head, seconds, {}, [&](float t) {
    return Affine{to_matrix(rotation_about({0, 1, 0}, 4 * t * t)), {far * t * t, 0.05F * (1 - std::cos(15 * t)), 0}};
  });
  EXPECT_LT(stretch_of(cloth, positions).mean, 0.02F);
  return positions;
}

TEST(Simulator, StaysOnAWearerThatRunsFarAndOnAVeryFineMesh) {
  EXPECT_NEAR(bounds(shaken_hood(3, 1)).centre().x, 9, 0.3F);
  EXPECT_NEAR(bounds(shaken_hood(0.5F, 0, 60'000)).centre().x, 0, 0.1F);
}

TEST(Simulator, GivesTheSameBitsOnAnyNumberOfThreads) {
  set_thread_count(1);
  const std::vector<Vec3> alone = shaken_hood(0.5F);
  for (const int threads : {2, 5, 0}) {
    set_thread_count(threads);
    EXPECT_TRUE(shaken_hood(0.5F) == alone) << threads;
  }
}

TEST(Simulator, AgreesOnEveryInstructionSet) {
  const std::vector<Vec3> widest = shaken_hood(2 / 30.0F);
  for (const InstructionSet set : supported_instruction_sets()) {
    set_instruction_set(set);
    EXPECT_LT(farthest_apart(shaken_hood(2 / 30.0F), widest), 1e-4F) << name_of(set);
  }
}

}  // namespace
}  // namespace sartor::test
