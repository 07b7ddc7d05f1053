#include "sartor/garment/proxy.hpp"

#include <map>

#include "sartor/garment/shading.hpp"
#include "sartor/geometry/topology.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace sartor::test {
namespace {

Mesh plain_tube() { return make_tube(0.15F, 0, 0.4F); }

Mesh inside_out(Mesh mesh) {
  for (Triangle& t : mesh.triangles) std::swap(t[1], t[2]);
  return mesh;
}

// The same tube as artists save it.
std::map<std::string, Mesh> messy_tubes() {
  const Mesh tube = plain_tube();
  Mesh doubled = tube, lined = tube, buttoned = tube, cluttered = tube, split;
  merge(doubled, inside_out(tube));
  merge(lined, inside_out(make_tube(0.147F, 0, 0.4F)));
  merge(buttoned, make_ball({0, 0.2F, 0.157F}, 0.006F, -1, 6));
  cluttered.positions.push_back({5, 5, 5});
  cluttered.triangles.push_back({0, 0, 1});
  std::swap(cluttered.triangles[40][0], cluttered.triangles[40][1]);
  for (const Triangle& t : tube.triangles) append(split, {pick(tube.positions, t), {{0, 1, 2}}});
  return {{"doubled", doubled}, {"lined", lined}, {"buttoned", buttoned}, {"cluttered", cluttered}, {"split", split}};
}

TEST(Proxy, IsOneSheetHoweverTheGarmentWasSaved) {
  for (const auto& [name, mesh] : messy_tubes()) {
    const Proxy proxy = make_proxy(mesh, 1000);
    EXPECT_NEAR(area(proxy.sheet), area(plain_tube()), 0.01F * area(plain_tube())) << name;
    EXPECT_EQ(label_count(find_pieces(proxy.sheet)), 1) << name;
  }
}

TEST(Proxy, CarriesEveryVertexThroughARigidMotion) {
  const Affine motion{to_matrix(rotation_about({1, 2, 3}, 2)), {1, 0, -2}};
  for (auto [name, mesh] : messy_tubes()) {
    Proxy proxy = make_proxy(mesh, 1000);
    for (Vec3& point : proxy.sheet.positions) point = motion * point;
    transform(mesh, motion);
    EXPECT_LT(farthest_apart(follow(proxy.anchors, proxy.sheet.positions, proxy.sheet.triangles), mesh.positions),
              1e-3F)
        << name;
  }
}

TEST(Proxy, KeepsButtonsRigidAndSeamsShutWhenStretched) {
  Proxy proxy = make_proxy(messy_tubes()["buttoned"], 1000);
  for (Vec3& point : proxy.sheet.positions) point *= 2;
  const std::vector<Vec3> moved = follow(proxy.anchors, proxy.sheet.positions, proxy.sheet.triangles);
  const Box button = bounds(std::span(moved).subspan(plain_tube().positions.size()));
  EXPECT_NEAR(button.size().y, 0.012F, 1e-4F);
  EXPECT_NEAR(button.centre().z, 0.307F, 0.003F);
  for (int row = 0; row <= 24; ++row) EXPECT_EQ(moved[25 * row], moved[25 * row + 24]);
}

TEST(Proxy, RefusesAGarmentWithNoArea) {
  EXPECT_THAT(error_of([] { make_proxy({{{}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}}}, 100); }), testing::HasSubstr("area"));
}

TEST(Shading, JoinsSplitFacesSmoothly) {
  Mesh mesh = messy_tubes()["split"];
  shade_smooth(mesh);
  ASSERT_EQ(mesh.positions.size(), 24 * 25);
  for (int vertex = 0; vertex < mesh.normals.size(); ++vertex) {
    ASSERT_GT(dot(mesh.normals[vertex], normalize(mesh.positions[vertex] * Vec3{1, 0, 1})), 0.99F);
  }
}

}  // namespace
}  // namespace sartor::test
