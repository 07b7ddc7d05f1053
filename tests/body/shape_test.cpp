#include "sartor/body/shape.hpp"

#include <nlohmann/json.hpp>

#include "sartor/body/joint_tree.hpp"
#include "sartor/builtin/builtin.hpp"
#include "sartor/io/file.hpp"
#include "sartor/io/scene_file.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace sartor::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::vector<Vec3> joints_of(const Body& body) { return joint_positions(body.skeleton, rest_pose(body.skeleton)); }

// The mannequin, with a key that makes it a fifth larger.
Body growing_mannequin() {
  Body body = make_mannequin().body;
  ShapeKey& key = body.parts[0].keys.emplace_back(ShapeKey{"grow", body.parts[0].mesh.positions});
  for (Vec3& offset : key.positions) offset *= 0.2F;
  return body;
}

std::vector<Vec3> grown(std::vector<Vec3> points) {
  for (Vec3& point : points) point *= 1.2F;
  return points;
}

TEST(Shape, MovesJointsOtherPartsAndClipsWithTheSkin) {
  Body body = growing_mannequin();
  body.parts.push_back({"bun", make_ball({0, 1.72F, -0.1F}, 0.05F, -1, 6)});
  body.parts[1].influences.resize(body.parts[1].mesh.positions.size());
  body.clips = make_walk().body.clips;
  const Body shaped = apply_shape(body, {{"grow", 1}});
  EXPECT_LT(farthest_apart(joints_of(shaped), grown(joints_of(body))), 0.001F);
  EXPECT_LT(farthest_apart(shaped.parts[1].mesh.positions, grown(body.parts[1].mesh.positions)), 0.002F);
  EXPECT_LT(
      farthest_apart(posed_positions(shaped, shaped.clips[0], 3)[0], grown(posed_positions(body, body.clips[0], 3)[0])),
      0.005F);
}

TEST(Shape, BakesTheFilesOwnWeightsAndLeavesTheirJoints) {
  Body body = growing_mannequin();
  body.parts[0].keys.back().weight = 1;
  const Body shaped = apply_shape(body, {});
  EXPECT_LT(farthest_apart(morphed_positions(shaped.parts[0]), grown(body.parts[0].mesh.positions)), 1e-5F);
  EXPECT_EQ(joints_of(shaped), joints_of(body));
}

TEST(Shape, RefusesWhatMakesNoSense) {
  const Body body = make_mannequin().body;
  EXPECT_THAT(error_of([&] { apply_shape(body, {{"hevy", 1}}); }), AllOf(HasSubstr("'hevy'"), HasSubstr("heavy")));
  EXPECT_THAT(error_of([&] { apply_shape(body, {{"tall", 50}}); }), HasSubstr("cannot be 50"));
  EXPECT_THAT(error_of([&] { apply_shape(body, {{"tall", 1}, {"tall", 0}}); }), HasSubstr("twice"));
}

// The true joints of one neck bone, one chest bone and the knees do not move as the skin round them does.
TEST(Shape, PutsARealBodysJointsNearTheTrueOnes) {
  SKIP_WITHOUT_REAL_DATA();
  const Body body = load_scene(real_data("bodies/mh_body.glb")).body;
  const auto truth = nlohmann::json::parse(read_file(real_data("bodies/mh_body.joints.json")));
  for (const ShapeKey& key : body.parts[0].keys) {
    const std::vector<Vec3> joints = joints_of(apply_shape(body, {{key.name, 1}}));
    std::vector<float> errors;
    for (int index = 0; index < truth["names"].size(); ++index) {
      const auto joint = std::ranges::find(body.skeleton, truth["names"][index].get<std::string>(), &Joint::name);
      const auto [x, y, z] = truth["heads"][key.name][index].get<std::array<float, 3>>();
      errors.push_back(distance(joints[joint - body.skeleton.begin()], Vec3{x, y, z}));
    }
    std::ranges::sort(errors, std::greater{});
    EXPECT_LT(errors[0], 0.04F) << key.name;
    EXPECT_LT(errors[2], 0.015F) << key.name;
  }
}

TEST(Clip, InterpolatesInEachWayAndHoldsItsEnds) {
  Channel channel{Property::key_weights, 0, Interpolation::linear, {1, 3}, {0, 4}};
  EXPECT_EQ(sample(channel, 0), std::vector{0.0F});
  EXPECT_EQ(sample(channel, 1.5F), std::vector{1.0F});
  EXPECT_EQ(sample(channel, 9), std::vector{4.0F});
  channel.interpolation = Interpolation::step;
  EXPECT_EQ(sample(channel, 2.9F), std::vector{0.0F});
  channel.interpolation = Interpolation::cubic;
  channel.values = {0, 0, 0, 4, 4, 0};  // (t - 1)²
  EXPECT_NEAR(sample(channel, 2)[0], 1, 1e-6F);
}

TEST(Influences, AreTheFourHeaviestAndSumToOne) {
  const Influences four = make_influences({{1, 1}, {2, 2}, {3, 0.5F}, {4, 3}, {5, 1.5F}, {1, 2.5F}});
  EXPECT_THAT(four.joints, testing::ElementsAre(1, 4, 2, 5));
  EXPECT_THAT(four.weights, testing::Pointwise(testing::FloatEq(), {0.35F, 0.3F, 0.2F, 0.15F}));
}

}  // namespace
}  // namespace sartor::test
