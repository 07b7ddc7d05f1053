#include "sartor/io/image.hpp"
#include "sartor/io/process.hpp"
#include "sartor/io/scene_file.hpp"
#include "sartor/jobs/render.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace sartor::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

// A ball that crosses 3 m in a second, leaping and swelling halfway.
Scene leaping_ball() {
  Scene scene = make_scene({make_ball({0, 0.5F, 0}, 0.5F, -1, 12)});
  scene.body.skeleton = {{.name = "root"}};
  scene.body.parts[0].influences.resize(scene.body.parts[0].mesh.positions.size());
  const std::vector<Pose> poses{
      {{}}, {{.translation = {1.5F, 1, 0}, .scale = {2, 1, 2}}}, {{.translation = {3, 0, 0}}}};
  scene.body.clips = {make_clip("leap", scene.body.skeleton, poses, 2)};
  return scene;
}

std::vector<Image> decode_video(const fs::path& path, int width, int height) {
  const ScratchFolder folder;
  Process(find_ffmpeg(), {"-loglevel", "error", "-i", path.string(), "-fps_mode", "passthrough", "-pix_fmt", "rgba",
                          "-sws_flags", "accurate_rnd+full_chroma_int", "-f", "rawvideo", (folder / "raw").string()})
      .wait();
  const std::string bytes = read_file(folder / "raw");
  const std::size_t each = sizeof(Pixel) * width * height;
  EXPECT_EQ(bytes.size() % each, 0);
  std::vector<Image> frames(bytes.size() / each, make_image(width, height));
  for (int frame = 0; frame < frames.size(); ++frame) {
    bytes.copy(reinterpret_cast<char*>(frames[frame].pixels.data()), each, frame * each);
  }
  return frames;
}

void expect_in_view(std::span<const Vec3> points, const Camera& camera, float aspect) {
  const View view = make_view(camera, static_cast<int>(1000 * aspect), 1000);
  for (const Vec3 point : points) {
    const Vec4 p = view.project(point);
    ASSERT_TRUE(p.x > 0 && p.x < 1000 * aspect * p.w && p.y > 0 && p.y < 1000 * p.w);
  }
}

void expect_smooth_and_uncropped(const Body& body, const Clip& clip) {
  const Outliner outliner(body);
  const Frames frames = frames_of({}, duration(clip), "");
  const auto posed = [&](int frame) { return posed_positions(body, clip, frames.time_of(frame)); };
  std::vector<Outline> motion(frames.count);
  for (int frame = 0; frame < frames.count; ++frame) motion[frame] = outliner(posed(frame));
  for (const float aspect : {16.0F / 9, 9.0F / 16}) {
    const std::vector<Camera> cameras = follow(motion, {{0.5F, 0.15F, aspect}, frames.fps, floor_under(motion)});
    for (int frame = 1; frame + 1 < frames.count; ++frame) {
      if (frame % 3 == 0) expect_in_view(outliner.points(posed(frame)), cameras[frame], aspect);
      const Vec3 bend = cameras[frame - 1].position + cameras[frame + 1].position - cameras[frame].position * 2;
      ASSERT_LT(length(bend) * frames.fps * frames.fps, 10) << clip.name << ": m/s² at frame " << frame;
    }
  }
}

TEST(Framing, FollowsALeap) {
  const Scene scene = leaping_ball();
  expect_smooth_and_uncropped(scene.body, scene.body.clips[0]);
}

TEST(Framing, FollowsRealMotions) {
  SKIP_WITHOUT_REAL_DATA();
  const Scene scene = load_scene(real_data("bodies/mh_body_animated.glb"));
  for (const Clip& clip : scene.body.clips) expect_smooth_and_uncropped(scene.body, clip);
}

TEST(Framing, FindsTheFrontAndFramesTightly) {
  const Scene scene = make_scene({make_card({0, 3, 0}, 1, -1, 5)});
  Mesh turned = scene.body.parts[0].mesh;
  transform(turned, {to_matrix(rotation_about({0, 1, 0}, 2))});
  const std::vector motion{Outliner(scene.body)({&turned.positions, 1})};
  EXPECT_NEAR(prevailing_front(motion), 2, 1e-3F);
  EXPECT_FLOAT_EQ(floor_under(motion), 2.5F);
  const Camera camera = frame_points(turned.positions, {2, 0, 1});
  expect_in_view(turned.positions, camera, 1);
  EXPECT_GT(0.5F / distance(camera.position, {0, 3, 0}), 0.8F * std::tan(camera.field_of_view / 2));
}

TEST(Frames, FollowTheTrim) {
  EXPECT_EQ(frames_of({}, 2, "").count, 61);
  EXPECT_EQ(frames_of({}, 0, "").count, 1);
  EXPECT_EQ(frames_of({.start = 0.5F, .seconds = 1, .fps = 24}, 2, "").count, 24);
  EXPECT_EQ(frames_of({.start = 1.5F, .seconds = 9}, 2, "").count, 16);
  for (const Trim& trim : {Trim{.start = 3}, {.start = -1}, {.seconds = 0}, {.fps = 0}, {.fps = std::nanf("")}}) {
    EXPECT_THAT(error_of([&] { frames_of(trim, 2, "a.bvh"); }), HasSubstr("a.bvh: cannot"));
  }
  EXPECT_THAT(error_of([] { choose_clip(leaping_ball(), "hop"); }), AllOf(HasSubstr("\"hop\""), HasSubstr("leap")));
}

TEST(Video, KeepsColoursAndFramesWhateverItsName) {
  const ScratchFolder folder;
  const std::vector<Pixel> colours{{220, 40, 50}, {30, 180, 70}, {40, 60, 210}, {240, 240, 240}, {15, 15, 15}};
  for (const std::string name : {"-y pipe:1 %d;'.mp4", "concat:a|b.GIF"}) {
    VideoWriter video(folder / name, {64, 48, 30});
    for (const Pixel colour : colours) video.add(make_image(64, 48, colour));
    video.finish();
    EXPECT_FALSE(fs::exists(folder / name));
    video.commit();
    const std::vector<Image> frames = decode_video(folder / name, 64, 48);
    ASSERT_EQ(frames.size(), colours.size()) << name;
    for (int at = 0; at < frames.size(); ++at) {
      EXPECT_LT(mean_difference(frames[at], make_image(64, 48, colours[at])), 2.5F) << name << ' ' << at;
    }
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST(Video, SaysWhyFfmpegFailedAndLeavesNothing) {
  const ScratchFolder folder, tools;
  const fs::path broken = tools.write("ffmpeg", "#!/bin/sh\necho 'Unknown encoder' >&2\necho more >&2\nexit 1\n");
  fs::permissions(broken, fs::perms::owner_all);
  const auto encode_with = [&](const fs::path& ffmpeg) {
    return error_of([&] {
      VideoWriter video(folder / "a.mp4", {}, ffmpeg);
      for (int frame = 0; frame < 5; ++frame) video.add(make_image(1280, 720));
      video.finish();
    });
  };
  EXPECT_THAT(encode_with(broken), testing::EndsWith("a.mp4: ffmpeg failed: Unknown encoder"));
  EXPECT_THAT(encode_with(""), HasSubstr("a.mp4: video needs ffmpeg"));
  EXPECT_THAT(encode_with(tools / "missing"), HasSubstr("a.mp4: "));
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST(Film, WritesEveryKindOfOutput) {
  const ScratchFolder folder;
  const RenderJob job{.outputs = {folder / "a.mp4", folder / "a.gif", folder / "a.png"},
                      .trim = {.fps = 4},
                      .film = {.width = 95, .height = 63, .gif_side = 50, .sheet = 3}};
  EXPECT_EQ(render(leaping_ball(), job).count, 5);
  const std::vector<Image> frames = decode_video(folder / "a.mp4", 96, 64);
  ASSERT_EQ(frames.size(), 5);
  EXPECT_GT(mean_difference(frames[0], frames[2]), 2);
  EXPECT_EQ(decode_video(folder / "a.gif", 50, 33).size(), 5);
  EXPECT_EQ(load_image(folder / "a.png").width, 3 * 31);
}

TEST(Film, PicksTheWidestFrameForAStill) {
  const ScratchFolder folder;
  const auto still = [&](std::optional<int> frame) {
    render(leaping_ball(), {{folder / "a.png"}, "leap", {.fps = 4}, {.width = 64, .height = 48, .still = frame}});
    return load_image(folder / "a.png").pixels;
  };
  const std::vector<Pixel> chosen = still({});
  EXPECT_EQ(chosen, still(2));
  EXPECT_NE(chosen, still(1));
  EXPECT_THAT(error_of([&] { still(5); }), HasSubstr("no frame 5"));
}

TEST(Film, TurnsAModelThatHasNoClip) {
  const ScratchFolder folder;
  const Scene scene = make_scene({make_card({0, 0.5F, 0}, 1, -1)});
  render(scene, {.outputs = {folder / "a.gif"}, .trim = {.seconds = 1, .fps = 4}, .film = {64, 48}});
  const std::vector<Image> frames = decode_video(folder / "a.gif", 64, 48);
  ASSERT_EQ(frames.size(), 4);
  EXPECT_GT(mean_difference(frames[0], frames[1]), 5);
}

TEST(Film, LeavesNothingWhenCancelled) {
  const ScratchFolder folder;
  const Progress cancel{[](std::string_view, int done, int) {
    if (done == 3) throw Error("cancelled");
  }};
  const RenderJob job{.outputs = {folder / "a.mp4", folder / "a.gif", folder / "a.png"}, .film = {64, 48}};
  EXPECT_EQ(error_of([&] { render(leaping_ball(), job, cancel); }), "cancelled");
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

}  // namespace
}  // namespace sartor::test
