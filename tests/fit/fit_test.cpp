// The binding method, on the mannequin.
#include "sartor/body/joint_tree.hpp"
#include "sartor/body/part_edits.hpp"
#include "sartor/io/scene_file.hpp"
#include "support/dressing.hpp"
#include "support/files.hpp"

namespace sartor::test {
namespace {

using testing::HasSubstr;

class Fitting : public testing::Test {
 protected:
  Body fitted(const Garment& garment, const FitOptions& options = {}) const {
    return fit(mannequin, {garment}, options).body;
  }

  Scene mannequin = make_mannequin();
  Garment top = garment_of(make_wrap(mannequin.body, 0.95F, 1.25F, 0.008F), "top");
};

float longest_change(std::span<const Vec3> a, std::span<const Vec3> b) {
  float change = 0;
  for (int i = 0; i < a.size(); ++i) {
    for (int j = 0; j < i; ++j) change = std::max(change, std::abs(distance(a[i], a[j]) - distance(b[i], b[j])));
  }
  return change;
}

TEST_F(Fitting, KeepsTheMeshAndFollowsEveryBlendOfTheKeys) {
  const Body body = fitted(top);
  const Part& part = body.parts.back();
  EXPECT_EQ(part.mesh.uvs, top.part.mesh.uvs);
  EXPECT_EQ(part.mesh.triangles, top.part.mesh.triangles);
  EXPECT_LT(farthest_apart(part.mesh.positions, top.part.mesh.positions), 0.004F);
  ASSERT_EQ(part.keys.size(), 7);
  EXPECT_EQ(part.keys[0].normals.size(), part.mesh.positions.size());
  for (const Shape& shape : some_shapes()) {
    const Quality quality = quality_of(body, shape);
    EXPECT_EQ(quality.poke_share, 0);
    EXPECT_EQ(quality.self_crossing, 0);
    EXPECT_LT(quality.near_gap, 0.015F);
    EXPECT_EQ(weld({positions_in(body, shape)[1]}).original.size(), weld(top.part.mesh).original.size())
        << "a seam opened";
  }
}

TEST_F(Fitting, MovesATightGarmentOutOfTheBody) {
  const Body body = fitted(garment_of(make_wrap(mannequin.body, 0.95F, 1.25F, -0.01F)));
  EXPECT_LE(quality_of(body).poke_share, 2e-4F);
  EXPECT_LT(quality_of(body).near_gap, 0.004F);
}

TEST_F(Fitting, CountsKeysFromTheBaseMeshWhenTheBodyHasWeightsOfItsOwn) {
  const Garment garment = garment_of(make_wrap(apply_shape(mannequin.body, {{"heavy", 0.8F}}), 0.95F, 1.25F, 0.008F));
  mannequin.body.parts[0].keys[0].weight = 0.8F;
  ASSERT_EQ(mannequin.body.parts[0].keys[0].name, "heavy");
  const Body body = fitted(garment);
  EXPECT_EQ(find_key(body.parts[1].keys, "heavy")->weight, 0.8F);
  EXPECT_LT(farthest_apart(morphed_positions(body.parts[1]), garment.part.mesh.positions), 0.02F);
  EXPECT_EQ(quality_of(body).poke_share + quality_of(body, {{"heavy", 0}}).poke_share, 0);
}

TEST_F(Fitting, BakesAShapeAndScalesTheGarment) {
  const Garment dress = make_garment(make_dress(mannequin.body), "dress");
  const Box before = bounds(dress.part.mesh.positions);
  const Body tall = fitted(dress, {.shape = {{"heavy", 1}, {"tall", 1}}, .follows_keys = false});
  EXPECT_EQ(quality_of(tall).poke_share, 0);
  EXPECT_NEAR(bounds(tall.parts[1].mesh.positions).high.y, 1.1F * before.high.y, 0.02F);
  EXPECT_NEAR(bounds(tall.parts[1].mesh.positions).low.y, 1.1F * before.low.y, 0.03F);

  const Body large = fitted(dress, {.size = 1.1F, .follows_keys = false});
  EXPECT_NEAR(area(large.parts[1].mesh) / area(dress.part.mesh), 1.21F, 0.03F);
  EXPECT_NEAR(bounds(large.parts[1].mesh.positions).high.y, before.high.y, 0.01F);
  EXPECT_EQ(quality_of(large).poke_share, 0);
}

TEST_F(Fitting, LeavesClothAloneAwayFromEachOfManyLocalKeys) {
  Part& skin = mannequin.body.parts[0];
  for (int key = 0; key < 40; ++key) {
    const Vec3 centre = top.part.mesh.positions[key * 97 % top.part.mesh.positions.size()];
    ShapeKey bump{fmt::format("bump{}", key)};
    for (const Vec3 p : skin.mesh.positions)
      bump.positions.push_back(normalize(p * Vec3{1, 0, 1}) * (0.02F * smoothstep(0.08F, 0, distance(p, centre))));
    skin.keys.push_back(std::move(bump));
  }
  skin.keys.push_back({"toe", std::vector<Vec3>(skin.mesh.positions.size())});
  skin.keys.back()
      .positions[std::ranges::min_element(skin.mesh.positions, {}, &Vec3::y) - skin.mesh.positions.begin()]
      .z = 0.05F;

  const Body body = fitted(top);
  EXPECT_EQ(find_key(body.parts[1].keys, "toe"), nullptr);
  EXPECT_GT(std::ranges::count(find_key(body.parts[1].keys, "bump0")->positions, Vec3{}), 200);
  for (int first = 0; first < 40; first += 5) {
    Shape shape{{"heavy", 1}};
    for (int key = first; key < first + 5; ++key) shape.emplace_back(fmt::format("bump{}", key), 1);
    EXPECT_LE(quality_of(body, shape).poke_share, 2e-4F) << first;
  }
}

TEST_F(Fitting, KeepsAButtonAndANamedPlateRigid) {
  const Vec3 front = top.part.mesh.positions[12 * 25], back = top.part.mesh.positions[12 * 25 + 12];
  Scene scene = make_scene({top.part.mesh, make_ball(front + Vec3{0, 0, 0.009F}, 0.008F, -1, 6),
                            make_card(back - Vec3{0, 0, 0.03F}, 0.12F, -1, 4)});
  scene.body.parts[2].name = "plate";
  const Garment garment = make_garment(scene, "top");
  const Body body = fitted(garment, {.rigid = {"plate"}});
  for (const Shape& shape : some_shapes()) {
    const std::vector<Vec3> positions = positions_in(body, shape)[1];
    for (const int mesh : {1, 2}) {
      const int first = garment.meshes[mesh - 1].second, count = garment.meshes[mesh].second - first;
      EXPECT_LT(longest_change(std::span(positions).subspan(first, count),
                               std::span(garment.part.mesh.positions).subspan(first, count)),
                5e-4F)
          << mesh;
      EXPECT_EQ(body.parts[1].influences[first].weights, body.parts[1].influences[first + count - 1].weights);
    }
    EXPECT_EQ(quality_of(body, shape).poke_share, 0);
  }
  EXPECT_THAT(error_of([&] { fitted(garment, {.rigid = {"buckle"}}); }), HasSubstr("'buckle'"));
}

TEST_F(Fitting, KeepsAGarmentsOwnKeysAndBones) {
  const int count = std::ssize(top.part.mesh.positions), hips = find_bones(mannequin.body)[Bone::hips];
  top.part.keys = {{"lifted", std::vector(count, Vec3{0, 0.01F, 0}), {}, 0.5F}};
  const Vec3 tassel = top.part.mesh.positions[24 * 25 + 6];
  top.skeleton = {{mannequin.body.skeleton[hips].name}, {"tassel", 0, {tassel}}};
  top.part.influences.assign(count, {{}, {}});
  top.part.influences[24 * 25 + 6] = make_influences({{1, 1}});

  const ScratchFolder folder;
  save_scene(folder / "a.glb", fit(mannequin, {top}));
  const Body body = load_scene(folder / "a.glb").body;
  const Part& part = body.parts[1];
  EXPECT_EQ(part.keys[0].name, "lifted");
  EXPECT_EQ(part.keys[0].weight, 0.5F);
  EXPECT_LT(farthest_apart(part.keys[0].positions, top.part.keys[0].positions), 1e-6F);
  EXPECT_LT(farthest_apart(part.mesh.positions, top.part.mesh.positions), 0.004F);

  const int joint = part.influences[24 * 25 + 6].joints[0];
  EXPECT_EQ(body.skeleton[joint].name, "tassel");
  EXPECT_EQ(body.skeleton[body.skeleton[joint].parent].name, top.skeleton[0].name);
  EXPECT_NE(part.influences[0].joints[0], joint);
  // The bone goes out with the cloth when the hips grow.
  const Body heavy = apply_shape(body, {{"heavy", 1}});
  const Vec3 cloth = heavy.parts[1].mesh.positions[24 * 25 + 6];
  EXPECT_GT(distance(cloth, tassel), 0.02F);
  EXPECT_LT(distance(joint_positions(heavy.skeleton, rest_pose(heavy.skeleton))[joint], cloth), 0.01F);
}

TEST_F(Fitting, KeepsApartTwoGarmentsBonesOfOneName) {
  std::vector garments{top, top};
  for (int index = 0; index < 2; ++index) {
    garments[index].skeleton = {{"Bone", -1, {{index == 0 ? 0.15F : -0.15F, 1, 0}}}};
    garments[index].part.influences.assign(top.part.mesh.positions.size(), {});
  }
  const Body body = fit(mannequin, garments, {.follows_keys = false}).body;
  const std::vector<Vec3> joints = joint_positions(body.skeleton, rest_pose(body.skeleton));
  EXPECT_NEAR(joints[body.parts[1].influences[0].joints[0]].x, 0.15F, 0.01F);
  EXPECT_NEAR(joints[body.parts[2].influences[0].joints[0]].x, -0.15F, 0.01F);
}

TEST_F(Fitting, GivesAClipThatDrivesTheBodysKeysToTheGarment) {
  std::vector<float> weights(14);
  weights[7] = 1;
  mannequin.body.clips = {{"swell", {{Property::key_weights, 0, Interpolation::linear, {0, 1}, weights}}}};
  const Body body = fitted(top);
  EXPECT_LT(farthest_apart(posed_positions(body, body.clips[0], 1)[1], positions_in(body, {{"heavy", 1}})[1]), 1e-5F);
}

TEST_F(Fitting, WeightsASkirtSoThatItNeitherSplitsNorRisesWithTheArms) {
  const Body body = fitted(garment_of(make_tube(0.17F, 0.6F, 1, 40)), {.follows_keys = false});
  const Part& skirt = body.parts[1];
  const Humanoid bones = find_bones(body);
  const auto posed = [&](Bone bone, Vec3 axis) {
    Pose pose = rest_pose(body.skeleton);
    pose[bones[bone]].rotation = rotation_about(axis, radians(30)) * pose[bones[bone]].rotation;
    return skin(skirt.mesh.positions, skirt.influences, skinning_matrices(body.skeleton, pose));
  };
  EXPECT_LT(farthest_apart(posed(Bone::left_upper_arm, {0, 0, 1}), skirt.mesh.positions), 0.001F);
  const std::vector<Vec3> striding = posed(Bone::left_upper_leg, {1, 0, 0});
  EXPECT_GT(farthest_apart(striding, skirt.mesh.positions), 0.1F);
  float stretch = 0;
  for (const Triangle& t : skirt.mesh.triangles)
    stretch = std::max(stretch, longest_side(striding, t) - longest_side(skirt.mesh.positions, t));
  EXPECT_LT(stretch, 0.01F);
}

TEST_F(Fitting, PutsLayersOnInTheOrderGiven) {
  const Garment band = garment_of(make_wrap(mannequin.body, 0.93F, 1.05F, 0.004F, 31), "band");
  for (const bool tucked : {true, false}) {
    const Body body = fit(mannequin, tucked ? std::vector{top, band} : std::vector{band, top}).body;
    for (const Shape& shape : some_shapes()) {
      EXPECT_EQ(quality_of(body, shape).layer_crossing, 0);
      EXPECT_EQ(quality_of(body, shape).poke_share, 0);
    }
    const auto depth = [&](int part) {
      return BlendTree(without_keys(body.parts[part].mesh)).cast({0, 1, 0}, {0, 0, 1}).distance;
    };
    EXPECT_LT(depth(1), depth(2));
  }
}

TEST_F(Fitting, HidesOnlySkinThatOpaqueClothCovers) {
  const Body body = fitted(top, {.hide = true});
  const HiddenFaces& hidden = body.parts[0].hidden;
  EXPECT_GT(hidden.triangles.size(), 100);
  EXPECT_EQ(hidden.triangles.size() + body.parts[0].mesh.triangles.size(),
            mannequin.body.parts[0].mesh.triangles.size());
  for (const Triangle& t : hidden.triangles) {
    const Vec3 centre = centroid(body.parts[0].mesh.positions, t);
    ASSERT_TRUE(centre.y > 0.965F && centre.y < 1.235F && std::abs(centre.x) < 0.2F);
  }
  top.materials = {{.colour = {1, 1, 1, 0.6F}, .alpha_mode = AlphaMode::blend}};
  top.part.mesh.materials.assign(top.part.mesh.triangles.size(), 0);
  EXPECT_TRUE(fitted(top, {.hide = true}).parts[0].hidden.triangles.empty());
}

TEST_F(Fitting, MovesAGarmentToABodyOfAnotherPoseAndBuildWithOrWithoutARig) {
  const Garment dress = make_garment(make_dress(mannequin.body), "dress");
  Scene other = mannequin;
  other.body = apply_shape(other.body, {{"male", 1}, {"tall", 1}});
  const Humanoid bones = find_bones(other.body);
  Pose pose = rest_pose(other.body.skeleton);
  for (const Side side : both_sides)
    pose[bones[on_side(side, Bone::left_upper_arm)]].rotation =
        rotation_about({0, 0, 1}, side == Side::left ? 0.6F : -0.6F);
  Part& skin = other.body.parts[0];
  pose_part(skin, skin.influences, skinning_matrices(other.body.skeleton, pose));
  for (int joint = 0; joint < pose.size(); ++joint) other.body.skeleton[joint].rest = pose[joint];
  skin.keys.clear();

  const float gap = quality_of(fitted(top, {.follows_keys = false})).near_gap;
  for (const bool rigged : {true, false}) {
    if (!rigged) other.body = {.parts = {{"bare", skin.mesh}}};
    const Body body = fit(other, {dress}, {.made_for = mannequin}).body;
    EXPECT_LE(quality_of(body).poke_share, 1e-3F);
    EXPECT_NEAR(quality_of(fit(other, {top}, {.made_for = mannequin}).body).near_gap, gap, 0.003F);
    EXPECT_NEAR(bounds(body.parts[1].mesh.positions).high.y / bounds(dress.part.mesh.positions).high.y,
                bounds(other.body).high.y / bounds(mannequin.body).high.y, 0.02F);
    EXPECT_EQ(body.parts[1].influences.empty(), !rigged);
  }
}

TEST_F(Fitting, RefusesToMoveAGarmentToWhatIsNoFigure) {
  EXPECT_THAT(error_of([&] { fit(make_scene({make_ball({0, 1, 0}, 1, -1)}), {top}, {.made_for = mannequin}); }),
              HasSubstr("mannequin: is too unlike"));
}

TEST_F(Fitting, WritesTheSameBytesOnAnyNumberOfThreads) {
  set_thread_count(1);
  const std::string alone = encode_glb(fit(mannequin, {top, top}, {.hide = true}));
  set_thread_count(3);
  EXPECT_TRUE(alone == encode_glb(fit(mannequin, {top, top}, {.hide = true})));
  set_thread_count(0);
}

}  // namespace
}  // namespace sartor::test
