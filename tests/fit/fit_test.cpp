#include "sartor/fit/fit.hpp"

#include "sartor/body/shape.hpp"
#include "sartor/builtin/builtin.hpp"
#include "sartor/fit/fastening.hpp"
#include "sartor/fit/placement.hpp"
#include "sartor/geometry/weld.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"
#include "support/wearers.hpp"

namespace sartor::test {
namespace {

class Fitting : public testing::Test {
 protected:
  Body body = make_mannequin().body;
  Wearer wearer{skin_of(body)};
  Part dress = make_dress(body).body.parts[0];
};

float least_gap(const Surface& garment, const Wearer& wearer) {
  std::vector<Vec3> points = garment.positions;
  for (const Triangle& t : garment.triangles) points.push_back(centroid(garment.positions, t));
  return std::ranges::min(wearer.locate(points), {}, &SkinSpot::gap).gap;
}

TEST_F(Fitting, FindsUnitsAndAxes) {
  for (const Placement placement : {Placement{}, {units[1], UpAxis::z}, {units[4], UpAxis::y, true}}) {
    Mesh saved = dress.mesh;
    transform(saved, inverse(world_from_file(placement)));
    const Placement found = find_placement(saved, wearer);
    transform(saved, world_from_file(found));
    EXPECT_LT(farthest_apart(saved.positions, dress.mesh.positions), 1e-4F) << placement.unit.name;
    EXPECT_FALSE(found.cuts_through);
  }
}

TEST_F(Fitting, RefusesAGarmentThatIsNowhereNear) {
  EXPECT_THAT(error_of([&] { find_placement(dress.mesh, wearer, {.unit = units[1]}); }),
              testing::HasSubstr("nowhere near"));
  transform(dress.mesh, {.translation = {2, 0, 0}});
  EXPECT_THAT(error_of([&] { find_placement(dress.mesh, wearer); }), testing::HasSubstr("nowhere near"));
}

TEST_F(Fitting, MovesATightGarmentOutOfTheBody) {
  transform(dress.mesh, {{{0.9F, 0, 0}, {0, 1, 0}, {0, 0, 0.9F}}});
  ASSERT_LT(least_gap(dress.mesh, wearer), -0.005F);
  const Part fitted = fit(dress, wearer, wearer);
  EXPECT_GT(least_gap(fitted.mesh, wearer), 0);
  EXPECT_EQ(fitted.mesh.uvs, dress.mesh.uvs);
  EXPECT_LT(farthest_apart(fitted.mesh.positions, dress.mesh.positions), 0.03F);
}

TEST_F(Fitting, FollowsAChangeOfShape) {
  Skin skin = wearer.skin();
  skin.surface.positions = skin_positions(skin, posed_positions(apply_shape(body, {{"heavy", 1}, {"tall", 1}}), {}, 0));
  const Wearer larger(skin);
  const Part fitted = fit(dress, wearer, larger, {0.02F});
  EXPECT_GT(least_gap(fitted.mesh, larger), 0);
  const Box before = bounds(dress.mesh.positions), after = bounds(fitted.mesh.positions);
  EXPECT_NEAR(after.high.y, 1.1F * before.high.y, 0.02F);
  EXPECT_NEAR(after.low.y, 1.1F * before.low.y, 0.03F);
}

TEST_F(Fitting, WeightsASkirtSoThatItNeitherSplitsNorRisesWithTheArms) {
  const Part skirt = fit({"pencil skirt", make_tube(0.17F, 0.6F, 1, 40)}, wearer, wearer);
  const Humanoid bones = find_bones(body);
  const auto posed = [&](Bone bone, Vec3 axis) {
    Pose pose = rest_pose(body.skeleton);
    pose[bones[bone]].rotation = rotation_about(axis, radians(30)) * pose[bones[bone]].rotation;
    return skin(skirt.mesh.positions, skirt.influences, skinning_matrices(body.skeleton, pose));
  };
  EXPECT_LT(farthest_apart(posed(Bone::left_upper_arm, {0, 0, 1}), skirt.mesh.positions), 0.001F);
  const std::vector<Vec3> striding = posed(Bone::left_upper_leg, {1, 0, 0});
  EXPECT_GT(farthest_apart(striding, skirt.mesh.positions), 0.1F);
  for (const Triangle& t : skirt.mesh.triangles)
    ASSERT_LT(longest_side(striding, t), longest_side(skirt.mesh.positions, t) + 0.01F);
}

TEST_F(Fitting, HoldsTheWaistbandAndNothingElse) {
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
