// Artists' garments on real bodies.
#include "sartor/jobs/fit.hpp"
#include "support/dressing.hpp"
#include "support/files.hpp"

namespace sartor::test {
namespace {

Body dressed(const std::string& body, const std::string& garment, bool moved = false) {
  const std::string file =
      garment.find('.') == std::string::npos ? fmt::format("garments/{0}/{0}.obj", garment) : "messy/" + garment;
  Dressing dressing{real_data("bodies/" + body + ".glb"), {real_data(file)}};
  if (moved) dressing.made_for = real_data("bodies/mh_body.glb");
  return fit(dressing).body;
}

class RealFit : public testing::TestWithParam<std::string> {};

TEST_P(RealFit, StaysOutsideUnderKeysAndSums) {
  SKIP_WITHOUT_REAL_DATA();
  const Body body = dressed("mh_body", GetParam());
  for (const Shape& shape : {Shape{},
                             {{"heavy", 1}},
                             {{"muscular", 1}},
                             {{"heavy", 1}, {"pregnant", 1}},
                             {{"female", 1}, {"curvy", 1}, {"heavy", 1}}})
    EXPECT_LE(quality_of(body, shape).poke_share, 5e-4F) << shape.size();
}

INSTANTIATE_TEST_SUITE_P(All, RealFit,
                         testing::Values("blouse", "coat", "dress_a", "dress_b", "dress_c", "gown", "jacket", "jeans",
                                         "skirt", "tshirt", "tshirt_simple", "buttons.obj", "clutter.obj",
                                         "double_sided.obj", "exported.fbx", "thick.obj"),
                         [](const auto& each) { return each.param.substr(0, each.param.find('.')); });

TEST(RealFits, MoveToOtherBodies) {
  SKIP_WITHOUT_REAL_DATA();
  for (const char* garment : {"blouse", "jeans"}) {
    const float gap = quality_of(dressed("mh_body", garment)).near_gap;
    for (const char* body : {"mh_lowpoly_game", "mh_male_mixamo_names", "quaternius_male"}) {
      const Quality quality = quality_of(dressed(body, garment, true));
      EXPECT_LE(quality.poke_share, 1e-3F) << garment << ' ' << body;
      EXPECT_NEAR(quality.near_gap, gap, 0.003F) << garment << ' ' << body;
    }
  }
}

TEST(RealFits, AShirtIgnoresThePonytailAndTheFace) {
  SKIP_WITHOUT_REAL_DATA();
  const Body body = dressed("mh_parts", "tshirt");
  EXPECT_EQ(key_names({.parts = {body.parts.back()}}), (std::vector<std::string>{"heavy", "pregnant", "curvy"}));
  EXPECT_LT(farthest_apart(body.parts.back().mesh.positions, dressed("mh_body", "tshirt").parts.back().mesh.positions),
            0.008F);
}

TEST(RealFits, AGownHangsFromTheBellyWithALevelHem) {
  SKIP_WITHOUT_REAL_DATA();
  const Body body = dressed("mh_body", "gown");
  const Part& gown = body.parts.back();
  const std::vector<Vec3> positions = positions_in(body, {{"heavy", 1}, {"pregnant", 1}}).back();
  const Vec3 belly = std::ranges::max(positions, {}, &Vec3::z);
  const TreeHit below =
      BlendTree(without_keys({positions, gown.mesh.triangles})).cast({0, belly.y - 0.25F, 1}, {0, 0, -1});
  EXPECT_GT(below.position.z, belly.z - 0.12F);

  Box rises;
  const float hem = bounds(gown.mesh.positions).low.y + 0.03F;
  for (int vertex = 0; vertex < positions.size(); ++vertex) {
    if (gown.mesh.positions[vertex].y < hem) rises.include(positions[vertex] - gown.mesh.positions[vertex]);
  }
  EXPECT_LT(rises.size().y, 0.02F);
}

}  // namespace
}  // namespace sartor::test
