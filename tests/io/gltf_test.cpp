#include <nlohmann/json.hpp>

#include "sartor/builtin/builtin.hpp"
#include "sartor/io/file.hpp"
#include "sartor/io/scene_file.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"
#include "support/validator.hpp"

namespace sartor::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// One triangle, skinned to the second of two joints under an armature scaled by 0.01, with a sparse shape key.
class Gltf : public testing::Test {
 protected:
  Gltf() {
    add<float>({0, 0, 0, 1, 0, 0, 0, 1, 0});
    add<std::uint8_t>({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    add<float>({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
    add<float>({100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 100, 0, 0, -100, 0, 1,
                100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 100, 0, 0, 0,    0, 1});
    add<std::uint32_t>({2});
    add<float>({0, 0, 2});
    add<float>({0, 1});
    add<float>({0, 100, 0, 300, 100, 0});
  }

  template <class Number>
  void add(std::vector<Number> numbers) {
    const std::size_t size = numbers.size() * sizeof(Number);
    document["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", bytes.size()}, {"byteLength", size}});
    bytes.append(reinterpret_cast<const char*>(numbers.data()), size);
    document["buffers"] = json::array({{{"uri", "a%20b.bin"}, {"byteLength", bytes.size()}}});
  }

  Scene load() const {
    folder.write("a b.bin", bytes);
    return load_scene(folder.write("a.gltf", document.dump()));
  }

  ScratchFolder folder;
  std::string bytes;
  json document = json::parse(R"({
    "asset": {"version": "2.0", "copyright": "the artist"}, "scenes": [{"nodes": [0, 3]}],
    "nodes": [{"name": "Armature", "scale": [0.01, 0.01, 0.01], "children": [1]},
              {"name": "lower", "children": [2]},
              {"name": "upper", "translation": [0, 100, 0], "extras": {"spring": 3}},
              {"name": "flag", "mesh": 0, "skin": 0, "translation": [7, 7, 7]}],
    "skins": [{"joints": [2, 1], "inverseBindMatrices": 3}],
    "meshes": [{"name": "flag", "weights": [0.5], "extras": {"targetNames": ["bulge"]}, "primitives": [
      {"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "targets": [{"POSITION": 4}]}]}],
    "animations": [{"name": "slide", "samplers": [{"input": 5, "output": 6}],
                    "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}]}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
      {"bufferView": 1, "componentType": 5121, "count": 3, "type": "VEC4"},
      {"bufferView": 2, "componentType": 5126, "count": 3, "type": "VEC4"},
      {"bufferView": 3, "componentType": 5126, "count": 2, "type": "MAT4"},
      {"componentType": 5126, "count": 3, "type": "VEC3",
       "sparse": {"count": 1, "indices": {"bufferView": 4, "componentType": 5125}, "values": {"bufferView": 5}}},
      {"bufferView": 6, "componentType": 5126, "count": 2, "type": "SCALAR"},
      {"bufferView": 7, "componentType": 5126, "count": 2, "type": "VEC3"}]})");
};

std::vector<Vec3> halfway(const Scene& scene) {
  const Clip still, &clip = scene.body.clips.empty() ? still : scene.body.clips[0];
  std::vector<Vec3> all;
  for (const auto& part : posed_positions(scene.body, clip, duration(clip) / 2))
    all.insert(all.end(), part.begin(), part.end());
  return all;
}

TEST_F(Gltf, MorphsBeforeSkinningAndIgnoresASkinnedMeshsNode) {
  const Scene scene = load();
  EXPECT_EQ(scene.body.parts.at(0).keys.at(0).name, "bulge");
  EXPECT_LT(farthest_apart(halfway(scene), std::vector<Vec3>{{1.5F, 0, 0}, {2.5F, 0, 0}, {1.5F, 1, 1}}), 1e-5F);
}

TEST_F(Gltf, RestsInTheBindPoseWhenTheNodesStandElsewhere) {
  const std::vector<Vec3> expected = halfway(load());
  document["nodes"][2]["translation"] = {50, 20, 0};
  EXPECT_LT(farthest_apart(halfway(load()), expected), 1e-5F);
}

TEST_F(Gltf, IsSavedWithWhatWeDoNotModel) {
  const Scene scene = load();
  save_scene(folder / "b.glb", scene);
  EXPECT_LT(farthest_apart(halfway(load_scene(folder / "b.glb")), halfway(scene)), 1e-5F);
  EXPECT_THAT(read_file(folder / "b.glb"), testing::AllOf(HasSubstr("the artist"), HasSubstr(R"("spring":3)")));
  SKIP_WITHOUT_VALIDATOR();
  EXPECT_EQ(validator_errors({folder / "b.glb"}), "");
}

TEST_F(Gltf, ThatIsDamagedIsRefused) {
  const json whole = document;
  const std::vector<std::pair<std::string, json>> damages{{"/accessors/0/count", 4000},
                                                          {"/accessors/4/sparse/count", 9},
                                                          {"/bufferViews/0/byteOffset", 9000},
                                                          {"/nodes/2/children", {0}},
                                                          {"/skins/0/joints/0", 9},
                                                          {"/meshes/0/primitives", 3},
                                                          {"/asset/version", "1.0"},
                                                          {"/extensionsRequired", {"KHR_draco_mesh_compression"}}};
  for (const auto& [place, value] : damages) {
    document = whole;
    document[json::json_pointer(place)] = value;
    EXPECT_THAT(error_of([&] { load(); }), HasSubstr("a.gltf: ")) << place;
  }
}

TEST(Glb, CutShortAnywhereIsRefused) {
  const ScratchFolder folder;
  const std::string whole = encode_glb(make_mannequin());
  for (std::size_t size = 1; size < whole.size(); size = size * 3 + 1) {
    EXPECT_THAT(error_of([&] { load_scene(folder.write("a.glb", whole.substr(0, size))); }), HasSubstr("a.glb: "))
        << size;
  }
}

TEST(Glb, HoldsEveryRealModel) {
  SKIP_WITHOUT_REAL_DATA();
  const ScratchFolder folder;
  std::vector<std::filesystem::path> written;
  for (const char* kind : {"bodies", "gltf", "messy"}) {
    for (const auto& file : std::filesystem::directory_iterator(real_data(kind))) {
      if (extension_of(file) == ".json" || extension_of(file) == ".md") continue;
      const Scene scene = load_scene(file);
      save_scene(written.emplace_back(folder / (file.path().filename().string() + ".glb")), scene);
      const Box before = bounds(halfway(scene)), after = bounds(halfway(load_scene(written.back())));
      EXPECT_LT(distance(before.low, after.low) + distance(before.high, after.high), 1e-4F) << file;
    }
  }
  SKIP_WITHOUT_VALIDATOR();
  EXPECT_EQ(validator_errors(written), "");
}

TEST(Fbx, GivesTheSameBodyAsGltf) {
  SKIP_WITHOUT_REAL_DATA();
  const Body fbx = load_scene(real_data("bodies/mh_lowpoly_game.fbx")).body;
  const Body glb = load_scene(real_data("bodies/mh_lowpoly_game.glb")).body;
  ASSERT_EQ(fbx.parts.at(0).keys.size(), glb.parts[0].keys.size());
  for (const float weight : {0.0F, 0.3F}) {
    const std::vector<float> weights(glb.parts[0].keys.size(), weight);
    const Box a = bounds(morphed_positions(fbx.parts[0], weights)),
              b = bounds(morphed_positions(glb.parts[0], weights));
    EXPECT_LT(distance(a.low, b.low) + distance(a.high, b.high), 1e-3F);
  }
}

}  // namespace
}  // namespace sartor::test
