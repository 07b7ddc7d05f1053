// The affixed and shrinkwrap methods.
#include "sartor/body/part_edits.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/io/scene_file.hpp"
#include "sartor/jobs/load.hpp"
#include "support/dressing.hpp"
#include "support/files.hpp"

namespace sartor::test {
namespace {

class Methods : public testing::Test {
 protected:
  Scene mannequin = make_mannequin();
  const Mesh& skin = mannequin.body.parts[0].mesh;
};

TEST_F(Methods, AnAffixedOverlayFollowsTheFacelessCopiesInItsObj) {
  const Surface top = weld(make_wrap(mannequin.body, 0.95F, 1.25F, 0.01F)).surface;
  std::string obj;
  for (const Vec3 p : top.positions) obj += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
  for (const auto [a, b, c] : top.triangles) obj += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  const ScratchFolder folder;
  EXPECT_THAT(
      error_of([&] { fit(mannequin, {load_garment(folder.write("bare.obj", obj))}, {.method = FitMethod::affixed}); }),
      testing::HasSubstr("bare.obj: has no copies"));

  for (const Vec3 p : skin.positions) obj += fmt::format("v {:.4f} {:.4f} {:.4f}\n", p.x, p.y, p.z);
  const Body body = fit(mannequin, {load_garment(folder.write("top.obj", obj))}, {.method = FitMethod::affixed}).body;
  EXPECT_EQ(body.parts[1].mesh.positions.size(), top.positions.size());
  EXPECT_TRUE(body.parts[0].hidden.triangles.empty());
  for (const Shape& shape : some_shapes()) EXPECT_EQ(quality_of(body, shape).poke_share, 0);
  const ShapeKey *ours = find_key(body.parts[1].keys, "heavy"), *theirs = find_key(body.parts[0].keys, "heavy");
  for (int vertex = 0; vertex < top.positions.size(); ++vertex)
    ASSERT_LT(distance(ours->positions[vertex], theirs->positions[body.parts[1].binding->perches[vertex].vertex]),
              0.01F);
}

TEST_F(Methods, AReplacementMeetsTheBodyUnderEveryKeyAndTakesItsFaces) {
  // The skin of the waist, pulled in except at its seams.
  Surface piece{weld(skin).surface.positions};
  for (const Triangle& t : weld(skin).surface.triangles) {
    const Vec3 centre = centroid(piece.positions, t);
    if (centre.y > 1 && centre.y < 1.2F && std::abs(centre.x) < 0.2F) piece.triangles.push_back(t);
  }
  compact(piece);
  const std::vector<bool> on_seam = find_border(piece.triangles, std::ssize(piece.positions));
  Garment garment = garment_of({piece});
  garment.loose_points = piece.positions;
  for (int vertex = 0; vertex < on_seam.size(); ++vertex) {
    if (!on_seam[vertex]) garment.part.mesh.positions[vertex] = piece.positions[vertex] * Vec3{0.97F, 1, 0.97F};
  }

  const ScratchFolder folder;
  save_scene(folder / "a.glb", fit(mannequin, {garment}, {.shape = {{"curvy", 0.5F}}, .method = FitMethod::affixed}));
  const Body body = load_scene(folder / "a.glb").body;
  EXPECT_EQ(body.parts[0].hidden.triangles.size(), piece.triangles.size());
  for (const Shape& shape : some_shapes()) {
    const auto parts = positions_in(body, shape);
    Surface both{parts[0], body.parts[0].mesh.triangles};
    append(both, {parts[1], body.parts[1].mesh.triangles});
    const Surface joined = weld(both).surface;
    EXPECT_EQ(std::ranges::count(find_border(joined.triangles, std::ssize(joined.positions)), true), 0);
  }
}

TEST_F(Methods, ShrinkwrapDrawsAnOversizedTubeInAndLocksVertices) {
  const Body body =
      fit(mannequin, {garment_of(make_tube(0.24F, 0.98F, 1.22F, 30))}, {.method = FitMethod::shrinkwrap}).body;
  for (const Shape& shape : some_shapes()) {
    EXPECT_EQ(quality_of(body, shape).poke_share, 0);
    EXPECT_LT(quality_of(body, shape).gap, 0.007F);
  }
  const Part& part = body.parts[1];
  int locked = 0;
  for (int vertex = 0; vertex < part.influences.size(); ++vertex) {
    const int under = part.binding->perches[vertex].vertex;
    const Vec3 over = skin.positions[under] + skin.normals[under] * part.binding->perches[vertex].gap;
    locked += distance(part.mesh.positions[vertex], over) < 0.001F &&
                      part.influences[vertex].weights == body.parts[0].influences[under].weights
                  ? 1
                  : 0;
  }
  EXPECT_GT(locked, 30);
}

}  // namespace
}  // namespace sartor::test
