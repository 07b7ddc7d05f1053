#include "sartor/body/joint_tree.hpp"
#include "sartor/io/bone_map.hpp"
#include "sartor/io/file.hpp"
#include "sartor/io/image.hpp"
#include "sartor/io/scene_file.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace sartor::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view bvh = R"(HIERARCHY
ROOT Hips
{
  OFFSET 5 5 5
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Left Leg
  {
    OFFSET 1 0 0
    CHANNELS 3 Xrotation Zrotation Yrotation
    End Site
    {
      OFFSET 0 2 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 0 0 0
1 2 3 90 90 0 90 90 0
)";

constexpr std::string_view obj = R"(mtllib look.mtl
v 0 0 0
v 2 0 0
v 2 1 0
v 0 1 0
vt 0 0
vt 1 0
vt 1 0.25
vt 0 0.25
usemtl red
f 1/1 2/2 3/3 -1/-1
)";

constexpr std::string_view ply = R"(ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
0 0 0
2 0 0
2 1 0
0 1 0
4 0 1 2 3
)";

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  for (auto at = result.find(from); at != std::string::npos; at = result.find(from, at + to.size()))
    result.replace(at, from.size(), to);
  return result;
}

std::vector<std::string> as_people_save(std::string_view text) {
  return {std::string(text), "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"), replaced(text, " 0", "\t0"),
          replaced(text, "\n", " \n\n"), std::string(text.substr(0, text.size() - 1))};
}

TEST(Bvh, FollowsEachJointsRotationOrderAndLetsPositionsReplaceOffsets) {
  const ScratchFolder folder;
  for (const std::string& text : as_people_save(bvh)) {
    const Body body = load_scene(folder.write("kick.BVH", text)).body;
    EXPECT_EQ(body.skeleton[1].name, "Left Leg");
    EXPECT_FLOAT_EQ(duration(body.clips[0]), 0.5F);
    const std::vector<Vec3> expected{{1, 2, 3}, {1, 3, 3}, {1, 1, 3}};
    EXPECT_LT(farthest_apart(joint_positions(body.skeleton, sample_pose(body.clips[0], body.skeleton, 0.5F)), expected),
              1e-5F);
  }
}

TEST(Obj, BringsItsMaterialTextureAndUvs) {
  const ScratchFolder folder;
  save_png(folder / "Maps/é print.png", make_image(2, 3, {200, 0, 0}));
  folder.write("look.mtl", "newmtl red\r\nKd 1 1 1\r\nmap_Kd maps\\é print.PNG\r\n");
  for (const std::string& text : as_people_save(obj)) {
    const Scene scene = load_scene(folder.write("a b.obj", text));
    const Mesh& mesh = scene.body.parts.at(0).mesh;
    EXPECT_FLOAT_EQ(area(mesh), 2);
    for (int vertex = 0; vertex < mesh.positions.size(); ++vertex)
      EXPECT_FLOAT_EQ(mesh.uvs[vertex].y, 1 - mesh.positions[vertex].y / 4);
    const Material& material = scene.materials.at(mesh.materials.at(0));
    ASSERT_TRUE(material.colour_texture);
    EXPECT_EQ(material.colour_texture->image.height, 3);
  }
}

TEST(Obj, TakesNoTextureFromOutsideItsFolder) {
  const ScratchFolder folder;
  save_png(folder / "private.png", make_image(2, 2, {}));
  write_file(folder / "model/look.mtl", "newmtl red\nmap_Kd ../private.png\n");
  std::string notes;
  const Scene scene = load_scene(folder.write("model/a.obj", std::string(obj)),
                                 {.note = [&](std::string_view line) { notes += line; }});
  for (const Material& material : scene.materials) EXPECT_FALSE(material.colour_texture);
  EXPECT_THAT(notes, HasSubstr("private.png"));
}

TEST(Ply, ReadsPolygons) {
  const ScratchFolder folder;
  for (const std::string& text : as_people_save(ply))
    EXPECT_FLOAT_EQ(area(load_scene(folder.write("a.ply", text)).body.parts.at(0).mesh), 2);
}

TEST(Files, ThatAreWrongAreRefusedByNameAndCause) {
  const ScratchFolder folder;
  const auto cut = [](std::string_view text, int bytes) { return std::string(text.substr(0, text.size() - bytes)); };
  const std::vector<std::array<std::string, 3>> cases{{"a.bvh", cut(bvh, 8), "truncated"},
                                                      {"a.bvh", replaced(bvh, "Frames: 2", "Frames: 3"), "truncated"},
                                                      {"a.bvh", replaced(bvh, "0.5", "0"), "frame time"},
                                                      {"a.bvh", std::string(obj), "HIERARCHY"},
                                                      {"a.obj", cut(obj, 11), "truncated"},
                                                      {"a.obj", replaced(obj, "3/3", "9/3"), "9 of 4"},
                                                      {"a.obj", replaced(obj, "v 2 1", "v 2,5 1"), "line 4"},
                                                      {"a.obj", std::string(bvh), "not an OBJ"},
                                                      {"a.ply", cut(ply, 5), "truncated"},
                                                      {"a.ply", replaced(ply, "2 3", "2 7"), "7 of 4"},
                                                      {"a.fbx", std::string(obj), "fbx"},
                                                      {"a.glb", std::string(obj), "not a glTF"},
                                                      {"a.glb", "", "empty"},
                                                      {"a.stl", "solid", "unknown kind"}};
  for (const auto& [name, text, cause] : cases) {
    const std::filesystem::path path = folder.write(name, text);
    EXPECT_THAT(error_of([&] { load_scene(path); }), AllOf(StartsWith(path.string()), HasSubstr(cause)));
  }
  EXPECT_THAT(error_of([&] { load_scene(folder / "none.glb"); }), HasSubstr("none.glb: cannot be read"));
}

TEST(BoneMapFile, TakesNamesAndListsOfThem) {
  const ScratchFolder folder;
  EXPECT_EQ(load_bone_map(folder.write("a.json", R"({"hips": "Becken", "head": ["Kopf", "tête"]})")),
            (BoneNames{{"hips", {"Becken"}}, {"head", {"Kopf", "tête"}}}));
  EXPECT_THAT(error_of([&] { load_bone_map(folder.write("a.json", R"({"tail": "x"})")); }),
              AllOf(HasSubstr("a.json"), HasSubstr("tail")));
}

TEST(OutputFile, LeavesTheOldFileUntilItIsCommitted) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.write("a.glb", "old");
  OutputFile(path).write("abandoned");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  write_file(path, "new");
  EXPECT_EQ(read_file(path), "new");
}

}  // namespace
}  // namespace sartor::test
