#include <random>

#include "sartor/geometry/affine_fit.hpp"
#include "sartor/geometry/remesh.hpp"
#include "sartor/geometry/smooth_field.hpp"
#include "sartor/geometry/subdivide.hpp"
#include "sartor/geometry/surface_index.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/triangle.hpp"
#include "sartor/geometry/weld.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace sartor::test {
namespace {

float border_length(const Surface& surface) {
  const Edges edges = find_edges(surface.triangles);
  float total = 0;
  for (int edge = 0; edge < edges.size(); ++edge) {
    const auto [a, b] = edges.ends[edge];
    if (edges.sides_on(edge).size() == 1) total += distance(surface.positions[a], surface.positions[b]);
  }
  return total;
}

std::vector<Vec3> random_points(int count) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> within(-1, 1);
  std::vector<Vec3> points(count);
  for (Vec3& point : points) point = {within(random), within(random), within(random)};
  return points;
}

TEST(Weld, ClosesSeamsAndKeepsPiecesApart) {
  Surface two = make_ball({}, 1, -1);
  append(two, make_ball({2.001F, 0, 0}, 1, -1));
  const Welded welded = weld(two);
  EXPECT_EQ(border_length(welded.surface), 0);
  EXPECT_EQ(label_count(find_pieces(welded.surface)), 2);
  EXPECT_LT(farthest_apart(pick(welded.surface.positions, welded.merged), two.positions), 1e-5F);
}

TEST(Topology, WindsFlippedFacesLikeTheRest) {
  Surface tube = weld(make_tube(1, 0, 1)).surface;
  for (int face = 0; face < tube.triangles.size(); face += 5)
    std::swap(tube.triangles[face][0], tube.triangles[face][1]);
  orient(tube.triangles);
  for (const Triangle& t : tube.triangles) ASSERT_GT(dot(area_normal(tube.positions, t), tube.positions[t[0]]), 0);
}

TEST(Topology, ClusterOrderPutsNeighboursTogether) {
  const std::vector<Vec3> points = make_card({}, 1, -1, 63).positions;
  std::vector<int> order = cluster_order(points);
  const std::vector<Vec3> ordered = pick(points, order);
  for (int first = 0; first < ordered.size(); first += 16)
    ASSERT_LT(length(bounds(std::span(ordered).subspan(first, 16)).size()), 0.1F);
  std::ranges::sort(order);
  EXPECT_EQ(std::ranges::adjacent_find(order), order.end());
}

TEST(Remesh, GivesEvenTrianglesAndKeepsShapeAndBorders) {
  const Surface tube = weld(make_tube(0.15F, 0, 0.3F, 40)).surface;
  for (const int count : {400, 3000, 20'000}) {
    const Surface even = remesh(tube, count).surface;
    EXPECT_NEAR(even.positions.size(), count, 0.05 * count);
    EXPECT_NEAR(area(even), area(tube), 0.01F * area(tube));
    EXPECT_NEAR(border_length(even), border_length(tube), 0.01F * border_length(tube));
    for (const Triangle& t : even.triangles) {
      const float longest = longest_side(even.positions, t);
      ASSERT_LT(longest, 1.8F * even_edge_length(area(tube), count));
      ASSERT_GT(length(area_normal(even.positions, t)), 0.25F * longest * longest);
    }
  }
}

TEST(Subdivide, RoundsTheSurfaceAndKeepsSeamsShut) {
  const Mesh fine = subdivide(make_tube(1, 0, 2, 12), 0.1F);
  for (const Triangle& t : fine.triangles) ASSERT_LE(longest_side(fine.positions, t), 0.1F);
  // Flat faces would lie up to 0.034 inside.
  for (const Vec3 point : fine.positions) ASSERT_NEAR(std::hypot(point.x, point.z), 1, 0.01F);
  EXPECT_NEAR(border_length(weld(fine, 1e-7F).surface), 4 * pi, 0.1F);
  EXPECT_EQ(fine.uvs.size(), fine.positions.size());
  EXPECT_EQ(fine.materials.size(), fine.triangles.size());
}

TEST(NearestOnTriangle, IsNoFartherThanAnySample) {
  const std::vector<Vec3> p = random_points(400);
  for (int at = 0; at < p.size(); at += 4) {
    float sampled = infinity;
    for (int i = 0; i <= 100; ++i) {
      for (int j = 0; i + j <= 100; ++j) {
        sampled = std::min(sampled, distance(p[at], (p[at + 1] * i + p[at + 2] * j + p[at + 3] * (100 - i - j)) / 100));
      }
    }
    const float found = std::sqrt(nearest_on_triangle(p[at], p[at + 1], p[at + 2], p[at + 3]).distance_squared);
    EXPECT_THAT(found, testing::AllOf(testing::Le(sampled + 1e-5F), testing::Ge(sampled - 0.02F)));
  }
}

TEST(SurfaceIndex, AgreesWithBruteForce) {
  const SurfaceIndex index(make_ball({}, 0.5F, -1));
  const std::vector<Vec3>& p = index.surface().positions;
  for (const Vec3 point : random_points(200)) {
    float nearest = infinity;
    for (const auto [a, b, c] : index.surface().triangles) {
      nearest = std::min(nearest, nearest_on_triangle(point, p[a], p[b], p[c]).distance_squared);
    }
    ASSERT_NEAR(index.nearest(point).distance, std::sqrt(nearest), 1e-5F);
  }
  EXPECT_NEAR(index.cast({0.01F, 0.01F, 2}, {0, 0, -1}).distance, 1.5F, 0.005F);
  EXPECT_FALSE(index.nearest({0, 0, 2}, 1));
}

TEST(SmoothField, RunsStraightBetweenTwoHeldEdges) {
  const Surface card = make_card({}, 1, -1, 12);
  std::vector<float> pulls, targets;
  for (const Vec3 point : card.positions) {
    pulls.push_back(std::abs(point.x) > 0.49F ? 1e5F : 0);
    targets.push_back(point.x > 0 ? 1 : 0);
  }
  const std::vector<float> field = SmoothField(card, {}).solve(pulls, targets);
  for (int vertex = 0; vertex < field.size(); ++vertex)
    ASSERT_NEAR(field[vertex], card.positions[vertex].x + 0.5F, 1e-3F);
}

TEST(AffineFit, RecoversAMap) {
  const Affine map{{{1, 2, 0}, {0, -1, 3}, {0.5F, 0, 1}}, {4, 5, 6}};
  std::vector<Vec3> points = random_points(50), values = points;
  for (Vec3& value : values) value = map * value;
  const Vec3 other{2, -1, 1};
  EXPECT_LT(distance(fit_affine(points, values, std::vector<float>(50, 1)) * other, map * other), 1e-3F);
}

}  // namespace
}  // namespace sartor::test
