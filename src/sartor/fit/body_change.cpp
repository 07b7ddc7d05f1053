#include "sartor/fit/body_change.hpp"

#include "sartor/body/joint_tree.hpp"
#include "sartor/core/error.hpp"
#include "sartor/fit/alignment.hpp"
#include "sartor/fit/stick_figure.hpp"
#include "sartor/geometry/smooth_field.hpp"

namespace sartor {
namespace {

constexpr int steps = 8;
constexpr float first_spread = 0.2F, last_spread = 0.025F;  // m over which the skin moves as one.

// For each vertex of the skin, whether it is on a triangle that is not buried.
std::vector<bool> exposed_vertices(const Wearer& wearer) {
  const Surface& skin = wearer.skin().surface;
  std::vector<bool> exposed(skin.positions.size());
  for (int triangle = 0; triangle < skin.triangles.size(); ++triangle) {
    for (const int vertex : skin.triangles[triangle]) exposed[vertex] = exposed[vertex] || !wearer.is_buried(triangle);
  }
  return exposed;
}

// How far to trust that two points of skin are the same.
float likeness(Vec3 normal, Vec3 other_normal, float apart, float spread) {
  return square(std::max(dot(normal, other_normal) - 0.3F, 0.0F) / 0.7F) / (1 + square(apart / (0.02F + spread / 3)));
}

// Non-rigid iterated closest points (Amberg et al. 2007), matched both ways so that neither skin is left out.
std::vector<Vec3> draw_onto(const Surface& source, const Wearer& target, const Wearer& source_wearer) {
  const Surface& goal = target.skin().surface;
  const std::vector<float> areas = vertex_areas(source), goal_areas = vertex_areas(goal);
  const std::vector<bool> shows = exposed_vertices(source_wearer), goal_shows = exposed_vertices(target);
  SmoothField field(source, {});
  std::vector<Vec3> offsets(areas.size());
  for (int step = 0; step < steps; ++step) {
    const float spread = first_spread * std::pow(last_spread / first_spread, step / (steps - 1.0F));
    Surface moved = source;
    for (int vertex = 0; vertex < offsets.size(); ++vertex) moved.positions[vertex] += offsets[vertex];
    const std::vector<Vec3> normals = vertex_normals(moved.positions, moved.triangles);

    std::vector<float> pulls(areas.size());
    std::vector<Vec3> wishes(areas.size());
    const auto wish = [&](int vertex, Vec3 move, float weight) {
      wishes[vertex] += move * weight, pulls[vertex] += weight;
    };
    const std::vector<SkinSpot> spots = target.locate(moved.positions);
    for (int vertex = 0; vertex < spots.size(); ++vertex) {
      const SkinSpot& spot = spots[vertex];
      wish(vertex, {}, 1e-3F * areas[vertex] + 1e-12F);
      if (shows[vertex] && spot)
        wish(vertex, spot.position - moved.positions[vertex],
             areas[vertex] * likeness(normals[vertex], spot.normal, spot.distance, spread));
    }
    const BlendTree tree(without_keys(moved));
    for (int vertex = 0; vertex < goal_areas.size(); ++vertex) {
      const TreeHit hit = goal_shows[vertex] ? tree.nearest(goal.positions[vertex]) : TreeHit{};
      const float weight =
          hit ? goal_areas[vertex] * likeness(target.normals()[vertex], hit.face_normal, hit.distance, spread) : 0;
      for (int k = 0; k < 3 && weight > 0; ++k)
        wish(moved.triangles[hit.triangle][k], goal.positions[vertex] - hit.position, weight * hit.barycentric[k]);
    }
    for (int vertex = 0; vertex < pulls.size(); ++vertex) {
      wishes[vertex] = offsets[vertex] + wishes[vertex] / pulls[vertex];
      pulls[vertex] /= square(spread);
    }
    offsets = field.solve(pulls, wishes);
  }
  return offsets;
}

// The same at any scale.
float stoutness(const Surface& skin) { return area(skin) / square(bounds(skin.positions).size().y); }

}  // namespace

BodyChange map_body(const Body& from, const Humanoid& from_bones, Skin from_skin, const Body& to,
                    const Humanoid& to_bones, const Wearer& to_skin) {
  // Guessed joints are off by about the same on both bodies, so a guess is matched only with a guess.
  const bool are_rigged = missing_bones(from_bones).empty() && missing_bones(to_bones).empty();
  const auto figure_of = [&](const Body& body, const Humanoid& bones, const Surface& skin) {
    return are_rigged ? StickFigure{body.skeleton, {bones, joint_positions(body.skeleton, rest_pose(body.skeleton))}}
                      : guess_figure(skin);
  };
  const StickFigure source = figure_of(from, from_bones, from_skin.surface),
                    target = figure_of(to, to_bones, to_skin.skin().surface);
  if (!are_rigged) from_skin.influences = guess_weights(from_skin.surface, source);

  BodyChange change{std::make_shared<Wearer>(std::move(from_skin))};
  change.pose = align_bodies(source.skeleton, source.anatomy, *change.from, target.anatomy, to_skin);
  Surface posed = change.from->skin().surface;
  posed.positions = skin(posed.positions, change.from->skin().influences, change.pose);
  if (!(std::abs(std::log(stoutness(posed) / stoutness(change.from->skin().surface))) < std::log(4.0F)))
    throw Error("is too unlike the body to be matched with it; both must be upright human figures");
  change.keys = {{.positions = draw_onto(posed, to_skin, *change.from), .weight = 1}};
  return change;
}

}  // namespace sartor
