#include "sartor/body/joint_tree.hpp"
#include "sartor/io/scene_file.hpp"
#include "sartor/jobs/fit.hpp"
#include "sartor/jobs/load.hpp"
#include "sartor/wardrobe/avatar.hpp"
#include "sartor/wardrobe/refit.hpp"
#include "sartor/wardrobe/wobble.hpp"
#include "support/dressing.hpp"
#include "support/files.hpp"

namespace sartor::test {
namespace {

using testing::HasSubstr;

// As `sartor fit --separate` writes it.
class Wardrobe : public testing::Test {
 protected:
  Wardrobe() {
    const Body body = make_mannequin().body;
    save_scene(folder / "top.glb", make_scene({make_wrap(body, 0.95F, 1.25F, 0.011F)}));
    save_scene(folder / "band.glb", make_scene({make_wrap(body, 0.93F, 1.15F, 0.004F, 31)}));
    run_fit({{"mannequin", {folder / "top.glb", folder / "band.glb"}, {}, {}, {.separate = true}}, {folder / "out"}});
  }

  Scene body() const { return load_scene(folder / "out/mannequin.glb"); }
  Garment garment(const std::string& name) const { return load_garment(folder / "out" / (name + ".glb")); }

  ScratchFolder folder;
};

TEST_F(Wardrobe, EquipsInAnyOrderAndTakesOffAgain) {
  Avatar avatar(body());
  const std::string bare = encode_glb(avatar.dressed());
  for (const int layer : {0, 1}) {
    avatar.equip(garment("top"));
    const std::string with_top = encode_glb(avatar.dressed());
    avatar.equip(garment("band"), layer);
    const Body& dressed = avatar.dressed().body;
    EXPECT_EQ(dressed.parts[1 + layer].name, "band");
    EXPECT_GT(dressed.parts[0].hidden.triangles.size(), 100);
    EXPECT_GT(dressed.parts[1].hidden.triangles.size(), 10) << layer;
    for (const Shape& shape : some_shapes()) {
      EXPECT_EQ(quality_of(dressed, shape).layer_crossing, 0);
      EXPECT_EQ(quality_of(dressed, shape).poke_share, 0);
    }
    avatar.take_off("band");
    EXPECT_TRUE(encode_glb(avatar.dressed()) == with_top);
    avatar.take_off("top");
    EXPECT_TRUE(encode_glb(avatar.dressed()) == bare);
  }
  EXPECT_THAT(error_of([&] { avatar.take_off("top"); }), HasSubstr("wears no 'top'"));
}

TEST_F(Wardrobe, TakesAnAffixedGarmentButNotOneForAnotherBody) {
  Avatar avatar(body());
  Garment modded = garment_of(make_wrap(body().body, 0.95F, 1.25F, 0.012F));
  EXPECT_THAT(error_of([&] { avatar.equip(modded); }), HasSubstr("no copies"));
  modded.loose_points = body().body.parts[0].mesh.positions;
  avatar.equip(modded);
  for (const Shape& shape : some_shapes()) EXPECT_EQ(quality_of(avatar.dressed().body, shape).poke_share, 0);

  Scene other = body();
  other.body = apply_shape(other.body, {{"heavy", 1}});
  EXPECT_THAT(error_of([&] { Avatar(other).equip(garment("top")); }),
              HasSubstr("top.glb: was fitted to a body of another shape"));
  EXPECT_THAT(error_of([&] { Avatar(make_scene({make_ball({}, 1, -1)})).equip(garment("top")); }),
              HasSubstr("vertices"));
}

TEST_F(Wardrobe, RefitsClothAndJointsToSlidersAndBoneScales) {
  Avatar avatar(body());
  avatar.equip(garment("top"));
  const Body& dressed = avatar.dressed().body;
  Refitter refitter(dressed);
  std::vector<float> sliders;
  for (const std::string& name : refitter.sliders()) sliders.push_back(name == "tall" ? 1 : name == "heavy" ? 0.5F : 0);
  refitter.set(sliders);
  const Body shaped = apply_shape(make_mannequin().body, {{"tall", 1}, {"heavy", 0.5F}});
  EXPECT_LT(farthest_apart(joint_positions(dressed.skeleton, refitter.rest()),
                           joint_positions(shaped.skeleton, rest_pose(shaped.skeleton))),
            1e-4F);
  const std::vector<Vec3> plain = refitter.positions(1);
  EXPECT_LT(farthest_apart(plain, positions_in(dressed, {{"tall", 1}, {"heavy", 0.5F}})[1]), 1e-6F);

  refitter.set(sliders, std::vector(dressed.skeleton.size(), Vec3{1.2F, 1.2F, 1.2F}));
  const std::vector<std::vector<Vec3>> parts{refitter.positions(0), refitter.positions(1)};
  EXPECT_NEAR(bounds(parts[1]).size().x / bounds(plain).size().x, 1.2F, 1e-3F);
  EXPECT_EQ(QualityGauge(dressed, {1}, skin_of(dressed)).measure(parts).poke_share, 0);
  EXPECT_THAT(error_of([&] { refitter.set({}); }), HasSubstr("sliders"));
}

TEST(Wobble, LagsByLessThanTheGapAndSettles) {
  Part part{.mesh = {{{{0, 0, 0}, {0, 0, 1}}}}, .binding = Binding{.perches = {{0, 0.002F}, {0, 0.05F}}}};
  Wobble wobble(part);
  const auto lags = [&](float x) {
    std::vector<Vec3> posed =
        wobble.step(part.mesh.positions, std::vector<Affine>{{.translation = {x, 0, 0}}}, 1 / 60.0F);
    return Vec2{posed[0].x - x, posed[1].x - x};
  };
  lags(0), lags(0);
  Vec2 lag;
  for (int frame = 1; frame <= 5; ++frame) lag = lags(0.05F * frame);
  EXPECT_EQ(lag.x, 0);
  EXPECT_TRUE(lag.y < -0.02F && lag.y > -0.05F) << lag.y;
  for (int frame = 6; frame < 200; ++frame) lag = lags(0.05F * frame);
  EXPECT_NEAR(lag.y, 0, 1e-4F);
}

TEST(StoredBinding, Version1StillOpens) {
  Avatar avatar(load_scene(stored_file("wardrobe/stored/post.glb")));
  const Garment sleeve = load_garment(stored_file("wardrobe/stored/sleeve.glb"));
  ASSERT_TRUE(sleeve.part.binding);
  EXPECT_NEAR(sleeve.part.binding->perches.at(0).gap, 0.009F, 0.002F);
  avatar.equip(sleeve);
  EXPECT_EQ(avatar.dressed().body.parts[0].hidden.triangles.size(), 58);
}

}  // namespace
}  // namespace sartor::test
