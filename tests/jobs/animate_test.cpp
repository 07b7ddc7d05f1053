#include "sartor/jobs/animate.hpp"

#include "sartor/builtin/builtin.hpp"
#include "sartor/io/scene_file.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"
#include "support/validator.hpp"
#include "support/wearers.hpp"

namespace sartor::test {
namespace {

using testing::HasSubstr;

AnimateJob short_walk(std::vector<std::filesystem::path> outputs) {
  return {.dressing = {"mannequin", {"dress"}},
          .outputs = std::move(outputs),
          .cloth = {.vertices = 3000},
          .motion = {.motion = "walk", .trim = {.seconds = 0.5F}},
          .film = {.width = 160, .height = 120}};
}

// How a written garment, the last part, sits on its body at the worst of a few moments.
struct Wear {
  float buried_share = 0;  // Of its vertices, more than 2 mm under skin that shows.
  float slip = 0;          // m that its highest point has left the skin that it rested on.
};

Wear wear_of(const std::filesystem::path& path) {
  const Body dressed = load_scene(path).body;
  Body bare = dressed;
  bare.parts.pop_back();
  Skin skin = skin_of(bare);
  const std::vector<Vec3>& rest = dressed.parts.back().mesh.positions;
  const auto top = std::ranges::max_element(rest, {}, &Vec3::y) - rest.begin();
  const SkinSpot seat = Wearer(skin).locate(rest[top]);

  Wear wear;
  for (const float share : {0.0F, 0.5F, 1.0F}) {
    const auto parts = posed_positions(dressed, dressed.clips[0], share * duration(dressed.clips[0]));
    skin.surface.positions = skin_positions(skin, parts);
    const Wearer posed(skin);
    const BlendTree garment(without_keys({parts.back(), dressed.parts.back().mesh.triangles}));
    const auto buried = std::ranges::count_if(posed.locate(parts.back()), [&](const SkinSpot& spot) {
      return spot.gap < -0.002F && std::isinf(posed.room(spot, 0.1F)) && !garment.cast(spot.position, spot.normal);
    });
    wear.buried_share = std::max(wear.buried_share, static_cast<float>(buried) / rest.size());
    const Vec3 under = interpolate(skin.surface.positions, skin.surface.triangles[seat.triangle], seat.barycentric);
    wear.slip = std::max(wear.slip, distance(parts.back()[top], under) - seat.distance);
  }
  return wear;
}

TEST(Animate, WritesEveryFormatAndAGlbThatPlaysTheCloth) {
  const ScratchFolder folder;
  AnimateJob job = short_walk({folder / "a.glb", folder / "a.png", folder / "a.mp4", folder / "new/a.gif"});
  job.dressing.options.shape = {{"heavy", 1}};
  const AnimateReport report = animate(job);
  EXPECT_EQ(report.frames, 15);
  EXPECT_NEAR(report.cloth_vertices, 3000, 150);
  EXPECT_LT(report.stretch.mean, 0.01F);
  EXPECT_LE(report.morph_error, 0.001F);
  for (const std::filesystem::path& path : job.outputs) EXPECT_GT(file_size(path), 1000) << path;

  const Body body = load_scene(folder / "a.glb").body;
  EXPECT_EQ(body.parts.at(1).name, "dress");
  EXPECT_EQ(body.parts[1].keys.size(), report.morph_targets);
  const Wear wear = wear_of(folder / "a.glb");
  EXPECT_LT(wear.buried_share, 0.001F);
  EXPECT_LT(wear.slip, 0.01F);
  SKIP_WITHOUT_VALIDATOR();
  EXPECT_EQ(validator_errors({folder / "a.glb"}), "");
}

TEST(Animate, KeepsClothesOnThroughACutInTheClip) {
  const ScratchFolder folder;
  Scene body = make_mannequin();
  const Skeleton& skeleton = body.body.skeleton;
  std::vector<Pose> poses(20, rest_pose(skeleton));
  for (Pose& pose : std::span(poses).subspan(3))
    pose[0].rotation = rotation_about({0, 1, 0}, 3), pose[0].translation.x += 5;
  body.body.clips = {make_clip("cut", skeleton, poses, 30)};
  save_scene(folder / "body.glb", body);
  animate({.dressing = {folder / "body.glb", {"dress"}}, .outputs = {folder / "a.glb"}, .cloth = {.vertices = 3000}});
  const Wear wear = wear_of(folder / "a.glb");
  EXPECT_LT(wear.buried_share, 0.001F);
  EXPECT_LT(wear.slip, 0.01F);
}

TEST(Animate, KeepsTheArtistsMeshWhenAsked) {
  const ScratchFolder folder;
  const Scene skirt = make_scene({make_tube(0.2F, 0.6F, 1, 10)});
  save_scene(folder / "tube.glb", skirt);
  AnimateJob job = short_walk({folder / "a.glb"});
  job.dressing.garments = {folder / "tube.glb"};
  EXPECT_GT(animate(job).garment_vertices, 1000);
  job.cloth.keep_mesh = true;
  animate(job);
  EXPECT_EQ(load_scene(folder / "a.glb").body.parts.back().mesh.triangles.size(), 200);
}

TEST(Animate, WritesTheSameBytesOnAnyNumberOfThreads) {
  const ScratchFolder folder;
  for (const int threads : {1, 3}) {
    set_thread_count(threads);
    animate(short_walk({folder / fmt::format("{}.glb", threads)}));
  }
  set_thread_count(0);
  EXPECT_TRUE(read_file(folder / "1.glb") == read_file(folder / "3.glb"));
}

TEST(Animate, LeavesNothingBehindWhenItFailsOrIsCancelled) {
  const ScratchFolder folder;
  const AnimateJob good = short_walk({folder / "a.glb", folder / "a.mp4", folder / "a.png"});
  const auto refusal = [&](const std::function<void(AnimateJob&)>& spoil) {
    AnimateJob job = good;
    spoil(job);
    return error_of([&] { animate(job); });
  };
  EXPECT_THAT(refusal([](AnimateJob& job) { job.dressing.garments = {"none.obj"}; }),
              HasSubstr("none.obj: cannot be read"));
  EXPECT_THAT(refusal([](AnimateJob& job) { job.dressing.garments = {"walk"}; }), HasSubstr("walk: has no mesh"));
  EXPECT_THAT(refusal([](AnimateJob& job) { job.dressing.options.shape = {{"x", 1}}; }),
              HasSubstr("mannequin: has no shape key"));
  EXPECT_THAT(refusal([](AnimateJob& job) { job.motion.clip = "x"; }), HasSubstr("walk: has no clip"));
  EXPECT_THAT(refusal([](AnimateJob& job) { job.outputs.emplace_back("a.usd"); }),
              HasSubstr("a.usd: cannot be written"));
  const Progress cancelling{.advance = [](std::string_view stage, int, int) {
    if (stage == "baking") throw Error("cancelled");
  }};
  EXPECT_EQ(error_of([&] { animate(good, cancelling); }), "cancelled");
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST(Animate, DoesNotOverwriteAnInput) {
  const ScratchFolder folder;
  save_scene(folder / "body.glb", make_mannequin());
  AnimateJob job = short_walk({folder / "./body.glb"});
  job.dressing.body = folder / "body.glb";
  EXPECT_THAT(error_of([&] { animate(job); }), HasSubstr("is an input"));
}

class RealGarment : public testing::TestWithParam<std::string> {};

TEST_P(RealGarment, StaysOnThroughAJogAJumpAndAPirouette) {
  SKIP_WITHOUT_REAL_DATA();
  const ScratchFolder folder;
  const std::string& name = GetParam();
  const std::string file =
      name.find('.') == std::string::npos ? fmt::format("garments/{0}/{0}.obj", name) : "messy/" + name;
  for (const auto& [motion, start] : {std::pair{"jog_02_03", 0.0F}, {"jump_02_04", 0.5F}, {"pirouette_05_02", 4.0F}}) {
    SCOPED_TRACE(motion);
    const AnimateReport report =
        animate({.dressing = {real_data("bodies/mh_body.glb"), {real_data(file)}},
                 .outputs = {folder / "a.glb"},
                 .cloth = {.vertices = 4000},
                 .motion = {.motion = real_data(fmt::format("motion/{}.bvh", motion)), .trim = {start, 1.5F}}});
    EXPECT_LT(report.stretch.mean, 0.025F);
    const Wear wear = wear_of(folder / "a.glb");
    EXPECT_LT(wear.buried_share, 0.01F);
    EXPECT_LT(wear.slip, 0.03F);
  }
}

INSTANTIATE_TEST_SUITE_P(All, RealGarment,
                         testing::Values("blouse", "coat", "dress_a", "dress_b", "dress_c", "gown", "jacket", "jeans",
                                         "skirt", "tshirt", "tshirt_simple", "buttons.obj", "centimetres_z_up.obj",
                                         "clutter.obj", "double_sided.obj", "exported.fbx", "split_faces.obj",
                                         "thick.obj"),
                         [](const auto& each) { return each.param.substr(0, each.param.find('.')); });

}  // namespace
}  // namespace sartor::test
