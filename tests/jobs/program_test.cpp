// The program as a shell sees it.
#include <cstdlib>

#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include "sartor/io/file.hpp"
#include "support/files.hpp"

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

TEST_F(Program, GivesOneLineAndExitsWithOneOnBadInput) {
  EXPECT_EQ(run("animate mannequin none.obj -o a.glb --json"), 1);
  EXPECT_EQ(errors, "sartor: none.obj: cannot be read: no such file or directory\n");
  EXPECT_EQ(output, "");
  EXPECT_FALSE(exists(folder / "a.glb"));
}

TEST_F(Program, ExitsWithTwoOnBadUsage) {
  for (const char* arguments :
       {"", "dance", "animate", "animate mannequin --shape heavy=much", "animate mannequin --units cubits"}) {
    EXPECT_EQ(run(arguments), 2) << arguments;
  }
  EXPECT_EQ(run("animate --help"), 0);
}

}  // namespace
}  // namespace sartor::test
