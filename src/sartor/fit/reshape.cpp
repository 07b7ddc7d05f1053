#include "sartor/fit/reshape.hpp"

#include "sartor/core/parallel.hpp"
#include "sartor/geometry/affine_fit.hpp"
#include "sartor/geometry/smooth_field.hpp"

namespace sartor {
namespace {

float square(float x) { return x * x; }

// The mean motion of the skin that faces each point, over a patch that widens with the point's distance.
std::vector<Vec3> average_skin_motion(std::span<const Vec3> points, std::span<const SkinSpot> spots,
                                      const Wearer& wearer, std::span<const Vec3> moved) {
  const std::vector<Vec3>& skin = wearer.skin().surface.positions;
  const std::vector<float> areas = vertex_areas(wearer.skin().surface);
  std::vector<Vec3> motions(points.size());
  parallel_for(std::ssize(points), 64, [&](int index) {
    const SkinSpot& spot = spots[index];
    const float radius_squared = square(1.5F * spot.distance + 0.04F);
    const Vec3 viewpoint = spot.gap > 0 ? points[index] : spot.position;

    // The nearest spot always has a say, since a coarse body may have no vertex within the radius.
    const Triangle& t = wearer.skin().surface.triangles[spot.triangle];
    float total = 0.01F;
    Vec3 sum = (moved[t[0]] * spot.barycentric.x + moved[t[1]] * spot.barycentric.y + moved[t[2]] * spot.barycentric.z -
                spot.position) *
               total;
    for (int vertex = 0; vertex < skin.size(); ++vertex) {
      const float away = length_squared(viewpoint - skin[vertex]);
      if (away >= radius_squared) continue;
      const float facing = dot(wearer.normals()[vertex], normalize(viewpoint + spot.normal * 0.01F - skin[vertex]));
      const float weight =
          areas[vertex] * std::max(facing, 0.0F) * square((1 - away / radius_squared) / (away + square(0.02F)));
      sum += (moved[vertex] - skin[vertex]) * weight;
      total += weight;
    }
    motions[index] = sum / total;
  });
  return motions;
}

}  // namespace

std::vector<Vec3> reshape(const Surface& sheet, std::span<const Link> ties, const Wearer& made_on,
                          std::span<const Vec3> skin_positions) {
  const std::vector<SkinSpot> spots = made_on.locate(sheet.positions);
  std::vector<Vec3> motions = average_skin_motion(sheet.positions, spots, made_on, skin_positions);
  std::vector<float> pulls = vertex_areas(sheet);
  for (int vertex = 0; vertex < pulls.size(); ++vertex) {
    pulls[vertex] = (pulls[vertex] + 1e-9F) / square(0.04F) / (1 + square(spots[vertex].distance / 0.03F));
  }

  // Only what an affine map leaves over is smoothed, or a garment that grows would shrink back at its borders.
  const Affine broad = fit_affine(sheet.positions, motions, pulls);
  for (int vertex = 0; vertex < motions.size(); ++vertex) motions[vertex] -= broad * sheet.positions[vertex];
  std::vector<Vec3> positions = SmoothField(sheet, {0.3F, square(0.03F)}, ties).solve(pulls, motions);
  for (int vertex = 0; vertex < positions.size(); ++vertex)
    positions[vertex] += sheet.positions[vertex] + broad * sheet.positions[vertex];
  return positions;
}

}  // namespace sartor
