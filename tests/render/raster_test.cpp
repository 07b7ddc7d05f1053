#include "sartor/render/raster.hpp"

#include <random>

#include <gtest/gtest.h>

#include "support/shapes.hpp"

namespace sartor::test {
namespace {

constexpr int columns = 150, rows = 101;  // Neither is whole tiles.
constexpr float near = 0.05F;
constexpr Camera camera{.field_of_view = radians(60)};

std::vector<Fragment> draw(const Surface& surface) {
  RasterMesh mesh = make_raster_mesh(surface.triangles, static_cast<int>(surface.positions.size()));
  std::ranges::transform(surface.positions, mesh.positions.begin(), [](Vec3 p) { return extend(p); });
  return rasterize(bound_clusters(mesh), make_view(camera, columns, rows), columns, rows, near);
}

// The nearest hit of the ray through a pixel's middle.
Fragment cast_ray(const Surface& surface, int x, int y) {
  using Exact = Vector3<double>;
  const double slope = std::tan(camera.field_of_view / 2.0) * 2 / rows;
  const Exact ray{(x + 0.5 - columns / 2.0) * slope, (rows / 2.0 - y - 0.5) * slope, -1};
  Fragment nearest;
  for (int triangle = 0; triangle < surface.triangles.size(); ++triangle) {
    const auto corner = [&](int k) {
      const Vec3 p = surface.positions[surface.triangles[triangle][k]];
      return Exact{p.x, p.y, p.z};
    };
    const Exact a = corner(0), b = corner(1), c = corner(2), normal = cross(b - a, c - a);
    const double facing = dot(normal, ray), depth = dot(normal, a) / facing;
    const double u = dot(cross(c, a), ray) / facing, v = dot(cross(a, b), ray) / facing;
    if (u >= 0 && v >= 0 && u + v <= 1 && depth > near && depth < nearest.depth) {
      nearest = {triangle, {static_cast<float>(u), static_cast<float>(v)}, static_cast<float>(depth)};
    }
  }
  return nearest;
}

TEST(Raster, AgreesWithRaysEvenThroughTheNearPlane) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> any(-1, 1);
  const auto point = [&] { return Vec3{any(random), any(random), any(random)}; };
  Surface soup{{{-0.5F, -0.4F, 2}, {0.6F, -0.3F, 1}, {0, -0.2F, -3}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}},
               {{0, 1, 2}, {3, 4, 5}, {0, 0, 2}}};
  for (int at = 6; at < 900; at += 3) {
    const Vec3 centre = point() * 1.5F + Vec3{0, 0, -1.4F};
    const float size = std::pow(10.0F, any(random) * 0.7F - 1);
    for (int k = 0; k < 3; ++k) soup.positions.push_back(centre + point() * size);
    soup.triangles.push_back({at, at + 1, at + 2});
  }
  std::vector<Fragment> expected(columns * rows);
  for (int at = 0; at < expected.size(); ++at) expected[at] = cast_ray(soup, at % columns, at / columns);
  ASSERT_GT(std::ranges::count(expected, 0, &Fragment::triangle), 500);

  for_each_instruction_set([&](std::string_view set) {
    const std::vector<Fragment> fragments = draw(soup);
    int disputed = 0;  // Samples within a rounding error of an edge.
    for (int at = 0; at < expected.size(); ++at) {
      disputed += fragments[at].triangle != expected[at].triangle ? 1 : 0;
      if (fragments[at].triangle != expected[at].triangle || expected[at].triangle < 0) continue;
      ASSERT_NEAR(fragments[at].depth, expected[at].depth, 1e-3F) << set;
      ASSERT_LT(distance(fragments[at].barycentric, expected[at].barycentric), 0.01F) << set;
    }
    EXPECT_LT(disputed, columns * rows / 1000) << set;
  });
}

TEST(Raster, SharedEdgesLeaveNoGaps) {
  const float pixel = std::tan(camera.field_of_view / 2) * 2 / rows;
  std::mt19937 random(2);
  std::uniform_real_distribution<float> any(-1, 1);
  // Vertices exactly on samples; then scattered ones, of triangles from many pixels to less than one.
  for (const auto& [cells, scatter] : {std::pair(100, 0.0F), {9, 0.3F}, {80, 0.3F}, {330, 0.3F}}) {
    const Mesh sheet = make_grid(cells, -1, [&, spread = scatter / cells](float u, float v) {
      const Vec2 at{(u - 0.5F + any(random) * spread) * 200 + 0.5F, (v - 0.5F + any(random) * spread) * 200};
      return Vec3{at.x * pixel, at.y * pixel, -1} * (3 + any(random) * 0.1F);
    });
    for_each_instruction_set([&](std::string_view set) {
      EXPECT_EQ(std::ranges::count(draw(sheet), -1, &Fragment::triangle), 0) << set << ' ' << sheet.triangles.size();
    });
  }
}

TEST(Raster, DepthTellsAMillimetreApartAtTwentyMetres) {
  const auto slope = [](float lift, int cells) {
    return make_grid(cells, -1, [=](float u, float v) { return Vec3{80 * u - 40, 60 * v - 30, 8 * u - 24 + lift}; });
  };
  Surface layers = slope(0, 37);
  const int first_outer = static_cast<int>(layers.triangles.size());
  append(layers, slope(0.001F, 50));
  for (const Fragment& fragment : draw(layers)) ASSERT_GE(fragment.triangle, first_outer);
}

}  // namespace
}  // namespace sartor::test
