#include "sartor/fit/placement.hpp"

#include "sartor/builtin/builtin.hpp"
#include "sartor/fit/fastening.hpp"
#include "sartor/geometry/weld.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"
#include "support/wearers.hpp"

namespace sartor::test {
namespace {

class Placing : public testing::Test {
 protected:
  Body body = make_mannequin().body;
  Wearer wearer{skin_of(body)};
  Part dress = make_dress(body).body.parts[0];
};

TEST_F(Placing, FindsUnitsAndAxes) {
  for (const Placement placement : {Placement{}, {units[1], UpAxis::z}, {units[4], UpAxis::y, true}}) {
    Mesh saved = dress.mesh;
    transform(saved, inverse(world_from_file(placement)));
    const Placement found = find_placement(saved, wearer);
    transform(saved, world_from_file(found));
    EXPECT_LT(farthest_apart(saved.positions, dress.mesh.positions), 1e-4F) << placement.unit.name;
    EXPECT_FALSE(found.cuts_through);
  }
}

TEST_F(Placing, RefusesAGarmentThatIsNowhereNear) {
  EXPECT_THAT(error_of([&] { find_placement(dress.mesh, wearer, {.unit = units[1]}); }),
              testing::HasSubstr("nowhere near"));
  transform(dress.mesh, {.translation = {2, 0, 0}});
  EXPECT_THAT(error_of([&] { find_placement(dress.mesh, wearer); }), testing::HasSubstr("nowhere near"));
}

TEST_F(Placing, HoldsTheWaistbandAndNothingElse) {
  const Surface skirt = weld(make_skirt(body).body.parts[0].mesh).surface;
  const Cloth cloth = fasten(skirt, skirt, wearer);
  const float top = bounds(skirt.positions).high.y;
  for (int vertex = 0; vertex < cloth.seats.size(); ++vertex) {
    const float depth = top - skirt.positions[vertex].y;
    if (depth < 0.005F || depth > 0.08F) {
      ASSERT_NEAR(cloth.seats[vertex].hold, depth < 0.005F ? 1 : 0, 0.1F);
    }
  }
  EXPECT_TRUE(cloth.tacks.empty());
}

TEST(Tacks, JoinLayersAndOverlappingFrontsButNotTwoSocks) {
  const auto count = [](const Surface& sheet, const Mesh& body) {
    return find_tacks(sheet, Wearer(skin_of(body)).locate(sheet.positions)).size();
  };
  const Mesh leg = make_tube(0.1F, -1, 1);
  Surface belted = weld(make_tube(0.105F, 0, 0.3F)).surface, socks = belted;
  append(belted, weld(make_tube(0.11F, 0.1F, 0.15F)).surface);
  EXPECT_GT(count(belted, leg), 24);

  const Mesh wrapped = make_grid(50, -1, [](float u, float v) {
    const float radius = 0.105F + 0.003F * u, turn = 1.05F * 2 * pi * u;
    return Vec3{radius * std::sin(turn), -0.4F * v, radius * std::cos(turn)};
  });
  EXPECT_GT(count(wrapped, leg), 50);

  Mesh legs = leg, other_leg = leg, other_sock{socks};
  for (Mesh* mesh : {&other_leg, &other_sock}) transform(*mesh, {.translation = {0.213F, 0, 0}});
  merge(legs, other_leg);
  append(socks, other_sock);
  EXPECT_EQ(count(socks, legs), 0);
}

}  // namespace
}  // namespace sartor::test
