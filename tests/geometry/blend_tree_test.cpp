#include "sartor/geometry/blend_tree.hpp"

#include <random>

#include "sartor/geometry/triangle.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace sartor::test {
namespace {

KeyedSurface keyed_ball(int keys) {
  const Mesh ball = make_ball({}, 1, -1, 50);
  KeyedSurface surface{KeyTable(ball.positions, keys), ball.triangles};
  for (int column = 1; column <= keys; ++column) {
    for (int vertex = 0; vertex < ball.positions.size(); ++vertex) {
      const Vec3 p = ball.positions[vertex];
      if (column % 2 == 0 || p.y > 0)
        surface.points.set(vertex, column, Vec3{p.y, std::sin(column * p.x), -p.z} * 0.1F);
    }
  }
  return surface;
}

TEST(BlendTree, AgreesWithBruteForceInAnyBlend) {
  const KeyedSurface surface = keyed_ball(20);
  const BlendTree tree(surface);
  for_each_instruction_set([&](std::string_view set) {
    std::minstd_rand random;
    const auto number = [&] { return std::uniform_real_distribution<float>(-1.5F, 1.5F)(random); };
    for (int trial = 0; trial < 40; ++trial) {
      Blend blend;
      for (int key = 0; key < trial % 7; ++key) blend.add(1 + random() % 20, trial % 2 == 0 ? 1 : 0.4F);
      const std::vector<Vec3> positions = surface.points.at(blend);
      const Vec3 point{number(), number(), number()};
      float nearest = infinity;
      for (const auto [a, b, c] : surface.triangles)
        nearest =
            std::min(nearest, nearest_on_triangle(point, positions[a], positions[b], positions[c]).distance_squared);
      const TreeHit hit = tree.nearest(point, blend);
      ASSERT_NEAR(hit.distance, std::sqrt(nearest), 1e-3F * hit.distance) << set;
      EXPECT_LT(distance(interpolate(positions, surface.triangles[hit.triangle], hit.barycentric), hit.position),
                1e-5F);
      EXPECT_FALSE(tree.nearest(point, blend, 0.99F * hit.distance));

      // Nothing can be in the way of a ray to the nearest point.
      const Vec3 toward = normalize(hit.position - point);
      EXPECT_NEAR(tree.cast(point, toward, blend).distance, hit.distance, 2e-3F) << set;
      EXPECT_FALSE(tree.cast(point, toward, blend, 0.99F * hit.distance));
    }
  });
}

TEST(BlendTree, FindsNothingWhenEmptyOrAskedNonsense) {
  EXPECT_FALSE(BlendTree(without_keys({})).nearest({}));
  const BlendTree tree(without_keys(make_card({}, 1, -1)));
  EXPECT_TRUE(tree.nearest({0, 0, 5}));
  EXPECT_FALSE(tree.nearest({std::nanf(""), 0, 0}));
  EXPECT_FALSE(tree.cast({0, 0, 1}, {}));
  EXPECT_FALSE(tree.cast({0, 0, 1}, {0, 0, 1}));
}

}  // namespace
}  // namespace sartor::test
