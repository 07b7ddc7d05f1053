// The program as a shell sees it.
#include <cstdlib>

#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include "sartor/builtin/builtin.hpp"
#include "sartor/io/file.hpp"
#include "sartor/io/scene_file.hpp"
#include "support/files.hpp"
#include "support/validator.hpp"

namespace sartor::test {
namespace {

using testing::HasSubstr;

class Program : public testing::Test {
 protected:
  int run(const std::string& arguments) {
    // NOLINTNEXTLINE(bugprone-command-processor): the shell is what is being tested.
    const int status = std::system(
        fmt::format("cd '{}' && '{}' {} >out.txt 2>err.txt", folder.path().string(), SARTOR_PROGRAM, arguments)
            .c_str());
    output = read_file(folder / "out.txt");
    errors = read_file(folder / "err.txt");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  ScratchFolder folder;
  std::string output, errors;
};

TEST_F(Program, AnimatesInspectsAndRenders) {
  ASSERT_EQ(run("animate mannequin skirt --motion twirl --shape heavy=0.5,tall --start 1 --seconds 0.5 --fps 20 "
                "--cloth-vertices 1000 --threads 2 -o 'a b.glb' --json"),
            0)
      << errors;
  const auto report = nlohmann::json::parse(output);
  EXPECT_EQ(report["frames"], 10);
  for (const char* key : {"cloth_vertices", "cloth_ms_per_frame", "stretch_mean_pct", "stretch_p99_pct"})
    EXPECT_GT(report.at(key), 0) << key;

  ASSERT_EQ(run("inspect 'a b.glb'"), 0) << errors;
  for (const char* word : {"skirt", "metres", "heavy", "leftUpperArm", "twirl"}) EXPECT_THAT(output, HasSubstr(word));
  ASSERT_EQ(run("inspect 'a b.glb' --json"), 0) << errors;
  EXPECT_EQ(nlohmann::json::parse(output).at("meshes").size(), 2);

  ASSERT_EQ(run("render 'a b.glb' -o a.png --sheet 4 --width 200"), 0) << errors;
  EXPECT_TRUE(exists(folder / "a.png"));
}

TEST_F(Program, FitsChecksAndAnimatesADressedFile) {
  ASSERT_EQ(run("fit mannequin dress --hide -o dressed.glb --json"), 0) << errors;
  const auto report = nlohmann::json::parse(output);
  EXPECT_EQ(report["garments"][0]["name"], "dress");
  EXPECT_GT(report["hidden_faces"], 0);

  ASSERT_EQ(run("check dressed.glb -o sheet.png"), 0) << output;
  for (const char* word : {"poke %", "heavy", "pose: sit"}) EXPECT_THAT(output, HasSubstr(word));
  EXPECT_TRUE(exists(folder / "sheet.png"));
  EXPECT_EQ(run("check dressed.glb --shape heavy --no-poses --max-skew 1.01 --json"), 1);
  EXPECT_EQ(nlohmann::json::parse(output)["cases"][1]["faults"][0], "skew");

  for (const std::string solver : {"cloth", "wobble", "skin"}) {
    ASSERT_EQ(run(fmt::format("animate dressed.glb --shape heavy --motion walk --seconds 0.4 --cloth-vertices 1000 "
                              "--json -o {0}.glb --solver {0}",
                              solver)),
              0)
        << errors;
    const auto played = nlohmann::json::parse(output);
    EXPECT_EQ(played["cloth_vertices"] > 0, solver == "cloth");
    EXPECT_EQ(played["morph_targets"] > 0, solver != "skin");
  }
  SKIP_WITHOUT_VALIDATOR();
  EXPECT_EQ(
      validator_errors({folder / "dressed.glb", folder / "cloth.glb", folder / "wobble.glb", folder / "skin.glb"}), "");
}

TEST_F(Program, CheckFailsAGarmentThatDoesNotFollowTheKeys) {
  Scene scene = make_mannequin();
  scene.body.parts.push_back({"skirt", make_skirt(scene.body).body.parts[0].mesh});
  scene.body.parts[1].mesh.materials.clear();
  save_scene(folder / "naive.glb", scene);
  EXPECT_EQ(run("check naive.glb --no-poses"), 1);
  EXPECT_THAT(output, HasSubstr("heavy  FAILS: poke-through"));
  EXPECT_THAT(output, HasSubstr("heavy,"));
  EXPECT_EQ(run("check mannequin"), 1);
  EXPECT_THAT(errors, HasSubstr("has no garment"));
}

TEST_F(Program, GivesOneLineAndExitsWithOneOnBadInput) {
  EXPECT_EQ(run("animate mannequin none.obj -o a.glb --json"), 1);
  EXPECT_EQ(errors, "sartor: none.obj: cannot be read: no such file or directory\n");
  EXPECT_EQ(output, "");
  EXPECT_FALSE(exists(folder / "a.glb"));
}

TEST_F(Program, ExitsWithTwoOnBadUsage) {
  for (const char* arguments :
       {"", "dance", "animate", "animate mannequin --shape heavy=much", "animate mannequin --units cubits",
        "fit mannequin dress", "fit mannequin dress -o a.glb --size 9"}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
  }
  EXPECT_EQ(run("animate --help"), 0);
}

}  // namespace
}  // namespace sartor::test
