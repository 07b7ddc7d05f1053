#include "sartor/bake/morphs.hpp"

#include "support/files.hpp"
#include "support/shapes.hpp"

namespace sartor::test {
namespace {

// A tube on one turning joint, with waves of falling size running over it.
struct Waving {
  Body body{.skeleton = {{"root"}}, .parts = {{"tube", make_tube(0.2F, 0, 0.5F)}}};
  std::vector<Pose> poses;
  std::vector<std::vector<Affine>> matrices;
  std::vector<std::vector<Vec3>> frames;

  explicit Waving(float height) {
    Part& part = body.parts[0];
    part.influences.resize(part.mesh.positions.size());
    for (int frame = 0; frame < 60; ++frame) {
      poses.push_back({{{0.1F * frame, 0, 0}, rotation_about({0, 1, 0}, 0.2F * frame)}});
      matrices.push_back(skinning_matrices(body.skeleton, poses.back()));
      for (Vec3& point : frames.emplace_back(part.mesh.positions)) {
        for (int wave = 1; wave <= 10; ++wave)
          point.z += height / (wave * wave) * std::sin(wave * (12 * point.y + 0.11F * frame));
        point = matrices.back()[0] * point;
      }
    }
  }

  BakedMorphs bake(const MorphOptions& options) const { return bake_morphs(body.parts[0], frames, matrices, options); }

  // The RMS error of playing the keys as an engine does.
  float replay(const BakedMorphs& baked) {
    body.parts[0].keys = baked.keys;
    Clip clip = make_clip("wave", body.skeleton, poses, 30);
    clip.channels.push_back(weights_channel(baked, 0, 30));
    double sum = 0;
    for (int frame = 0; frame < frames.size(); ++frame) {
      const std::vector<Vec3> played = posed_positions(body, clip, frame / 30.0F)[0];
      for (int vertex = 0; vertex < played.size(); ++vertex)
        sum += length_squared(played[vertex] - frames[frame][vertex]);
    }
    return std::sqrt(sum / frames.size() / frames[0].size());
  }
};

TEST(Morphs, MeetEachToleranceWithNoMoreKeysThanNeeded) {
  Waving waving(0.03F);
  for (const float tolerance : {0.005F, 0.001F, 0.0003F}) {
    const BakedMorphs baked = waving.bake({tolerance});
    EXPECT_LE(baked.rms_error, tolerance);
    EXPECT_NEAR(waving.replay(baked), baked.rms_error, 1e-5F);
    EXPECT_GT(waving.bake({tolerance, static_cast<int>(baked.keys.size()) - 1}).worst_frame_error, tolerance);
  }
}

TEST(Morphs, KeepWeightsInRangeAndSeamsShut) {
  const BakedMorphs baked = Waving(0.03F).bake({1e-5F, 6});
  ASSERT_EQ(baked.keys.size(), 6);
  for (const std::vector<float>& weights : baked.weights)
    EXPECT_THAT(weights, testing::Each(testing::FloatNear(0.5F, 0.5F)));
  for (const ShapeKey& key : baked.keys) EXPECT_EQ(key.positions[25], key.positions[49]);
}

TEST(Morphs, AreNotMadeWhereSkinningSuffices) { EXPECT_TRUE(Waving(0).bake({}).keys.empty()); }

}  // namespace
}  // namespace sartor::test
