#include "sartor/render/framing.hpp"

namespace sartor {
namespace {

// The share of the way from the picture's centre to its edges that the figure may reach.
constexpr float still_fill = 0.88F, video_fill = 0.88F;
// How far ahead and behind the camera looks to decide where to aim, and how much to take in.
constexpr float pan_seconds = 0.7F, zoom_seconds = 1.2F;

// Each gives two extremes: the axes, and the diagonals of a cube and its faces.
constexpr std::array<Vec3, 13> outline_axes{{{1, 0, 0},
                                             {0, 1, 0},
                                             {0, 0, 1},
                                             {1, 1, 0},
                                             {1, -1, 0},
                                             {1, 0, 1},
                                             {1, 0, -1},
                                             {0, 1, 1},
                                             {0, 1, -1},
                                             {1, 1, 1},
                                             {1, 1, -1},
                                             {1, -1, 1},
                                             {1, -1, -1}}};

std::vector<Vec3> extremes_of(std::span<const Vec3> points) {
  std::vector<Vec3> extremes;
  for (const Vec3 axis : outline_axes) {
    Vec3 least = points[0], most = points[0];
    float low = infinity, high = -infinity;
    for (const Vec3 point : points) {
      const float along = dot(point, axis);
      if (along < low) low = along, least = point;
      if (along > high) high = along, most = point;
    }
    extremes.insert(extremes.end(), {least, most});
  }
  return extremes;
}

Camera camera_at(Vec3 target, float distance, const Lens& lens) {
  const Vec3 backward = direction_at(lens.azimuth, lens.elevation);
  return {target + backward * distance, upright_axes(backward)};
}

// How far from `target` a camera that looks at it must be to show every point.
float distance_to_show(std::span<const Vec3> points, Vec3 target, const Lens& lens, float fill) {
  const Camera camera = camera_at(target, 0, lens);
  const Mat3 camera_from_world = transpose(camera.world_from_camera);
  const float slope = std::tan(camera.field_of_view / 2) * fill;
  float distance = 1e-9F;
  for (const Vec3 point : points) {
    const Vec3 p = camera_from_world * (point - target);
    distance = std::max(distance, p.z + std::max(std::abs(p.x) / lens.aspect, std::abs(p.y)) / slope);
  }
  return distance;
}

// Under a raised cosine that reaches `reach` frames each way, with the ends held.
template <class Value>
std::vector<Value> smoothed(const std::vector<Value>& values, int reach) {
  const int count = static_cast<int>(values.size());
  std::vector<Value> result(count);
  for (int offset = -reach; offset <= reach; ++offset) {
    const float weight = (1 + std::cos(pi * offset / (reach + 1))) / (2 * (reach + 1));
    for (int at = 0; at < count; ++at) result[at] += values[std::clamp(at + offset, 0, count - 1)] * weight;
  }
  return result;
}

// A smooth curve that is nowhere below `values`, since each mean is over maxima that include the value at its centre.
std::vector<float> envelope(const std::vector<float>& values, int reach) {
  const int count = static_cast<int>(values.size());
  std::vector<float> peaks(count);
  for (int at = 0; at < count; ++at) {
    peaks[at] =
        *std::max_element(values.begin() + std::max(at - reach, 0), values.begin() + std::min(at + reach + 1, count));
  }
  return smoothed(peaks, reach);
}

}  // namespace

Outliner::Outliner(const Body& body) {
  std::vector<Vec3> rest;
  double total = 0;
  for (int part = 0; part < body.parts.size(); ++part) {
    const Mesh& mesh = body.parts[part].mesh;
    const std::vector<float> areas = vertex_areas(mesh);
    std::vector<bool> drawn(mesh.positions.size());
    for (const Triangle& triangle : mesh.triangles) {
      for (const int vertex : triangle) drawn[vertex] = true;
    }
    for (int vertex = 0; vertex < drawn.size(); ++vertex) {
      if (!drawn[vertex]) continue;
      vertices_.push_back({part, vertex, areas[vertex] + 1e-30F});
      rest.push_back(mesh.positions[vertex]);
      total += vertices_.back().share;
    }
  }
  const Box box = bounds(rest);
  rest_height_ = box.size().y;
  for (int at = 0; at < rest.size(); ++at) {
    vertices_[at].share = static_cast<float>(vertices_[at].share / total);
    vertices_[at].side = rest[at].x >= box.centre().x ? 1 : -1;
  }
}

std::vector<Vec3> Outliner::points(std::span<const std::vector<Vec3>> part_positions) const {
  std::vector<Vec3> drawn;
  drawn.reserve(vertices_.size());
  for (const Vertex& vertex : vertices_) drawn.push_back(part_positions[vertex.part][vertex.index]);
  return drawn;
}

// The way from the right half to the left gives the front, with no need to know any bone.
Outline Outliner::operator()(std::span<const std::vector<Vec3>> part_positions) const {
  const std::vector<Vec3> drawn = points(part_positions);
  Vec3 from_first, left, variance;
  for (int at = 0; at < drawn.size(); ++at) from_first += (drawn[at] - drawn[0]) * vertices_[at].share;
  const Vec3 middle = drawn[0] + from_first;
  for (int at = 0; at < drawn.size(); ++at) {
    const Vec3 offset = drawn[at] - middle;
    left += offset * (vertices_[at].side * vertices_[at].share);
    variance += offset * offset * vertices_[at].share;
  }
  return {extremes_of(drawn), middle, cross(normalize(left), {0, 1, 0}), std::sqrt(variance.x + variance.z)};
}

float prevailing_front(std::span<const Outline> motion) {
  Vec3 sum = motion[0].front * (0.15F * motion.size());
  for (const Outline& outline : motion) sum += outline.front;
  return std::atan2(sum.x, sum.z);
}

float floor_under(std::span<const Outline> motion) {
  std::vector<float> lows;
  for (const Outline& outline : motion) lows.push_back(bounds(outline.extremes).low.y);
  const auto median = lows.begin() + (std::ssize(lows) - 1) / 2;
  std::ranges::nth_element(lows, median);
  const bool moves = std::ranges::min(lows) < std::ranges::max(lows);
  return moves && std::abs(*median) < 0.1F * bounds(motion[0].extremes).size().y ? 0 : *median;
}

// Perspective shifts the middle of what is seen, so the aim is corrected a few times.
Camera frame_points(std::span<const Vec3> points, const Lens& lens) {
  Vec3 target = bounds(points).centre();
  for (int round = 0; round < 3; ++round) {
    const float distance = distance_to_show(points, target, lens, still_fill);
    const Camera camera = camera_at(target, distance, lens);
    Box seen;
    for (const Vec3 point : points) {
      const Vec3 p = transpose(camera.world_from_camera) * (point - camera.position);
      seen.include(Vec3{p.x, p.y, 0} * (distance / std::max(-p.z, 1e-3F * distance)));
    }
    target += camera.world_from_camera * seen.centre();
  }
  return camera_at(target, distance_to_show(points, target, lens, still_fill), lens);
}

std::vector<Camera> follow(std::span<const Outline> motion, const Shot& shot) {
  const int count = static_cast<int>(motion.size());
  const auto frames_in = [&](float seconds) { return static_cast<int>(seconds * shot.fps); };
  const auto lens_at = [&](int frame) {
    Lens lens = shot.lens;
    if (shot.turntable) lens.azimuth += 2 * pi * frame / count;
    return lens;
  };
  std::vector<Vec3> targets;
  std::vector<float> tops;
  for (const Outline& outline : motion) {
    targets.push_back(outline.middle);
    tops.push_back(bounds(outline.extremes).high.y);
  }
  targets = smoothed(targets, frames_in(pan_seconds));
  tops = envelope(tops, frames_in(zoom_seconds));

  std::vector<float> distances;
  for (int frame = 0; frame < count; ++frame) {
    const Vec3 middle = motion[frame].middle;
    const Vec3 aside = camera_at({}, 0, lens_at(frame)).world_from_camera.x * shot.room;
    std::vector<Vec3> points = motion[frame].extremes;
    points.insert(points.end(), {middle - aside, middle + aside, {middle.x, shot.floor_height, middle.z}});
    targets[frame].y = mix(shot.floor_height, tops[frame], 0.48F);
    distances.push_back(distance_to_show(points, targets[frame], lens_at(frame), video_fill));
  }
  if (shot.turntable) distances.assign(count, std::ranges::max(distances));
  distances = envelope(distances, frames_in(zoom_seconds));

  std::vector<Camera> cameras(count);
  for (int frame = 0; frame < count; ++frame)
    cameras[frame] = camera_at(targets[frame], distances[frame], lens_at(frame));
  return cameras;
}

}  // namespace sartor
