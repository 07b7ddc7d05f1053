#include "sartor/cloth/elements.hpp"

#include "sartor/geometry/topology.hpp"

namespace sartor {
namespace {

using Quad = std::array<int, 4>;

// The warp runs down the body.
Vec4 grain_of(const Surface& rest, const Triangle& t) {
  const Vec3 e1 = rest.positions[t[1]] - rest.positions[t[0]], e2 = rest.positions[t[2]] - rest.positions[t[0]];
  const Vec3 normal = normalize(cross(e1, e2));
  const Vec3 weft = normalize(cross(normal, std::abs(normal.y) < 0.99F ? Vec3{0, 1, 0} : Vec3{0, 0, 1}));
  const Vec3 warp = cross(weft, normal);
  const Vec2 a{dot(e1, warp), dot(e1, weft)}, b{dot(e2, warp), dot(e2, weft)};
  return Vec4{b.y, -a.y, -b.x, a.x} * (1 / cross(a, b));
}

// The matrix cannot bound a sliver's stiffness, and its neighbours hold the cloth together without it.
bool is_sliver(const Surface& rest, const Triangle& t) {
  float sides = 0;
  for (int k = 0; k < 3; ++k) sides += length_squared(rest.positions[t[k]] - rest.positions[t[(k + 1) % 3]]);
  return length(area_normal(rest.positions, t)) <= 0.005F * sides;
}

std::vector<Quad> tack_corners(const Cloth& cloth) {
  std::vector<Quad> corners;
  for (const Tack& tack : cloth.tacks) {
    const auto [a, b, c] = cloth.rest.triangles[tack.triangle];
    corners.push_back({tack.vertex, a, b, c});
  }
  return corners;
}

std::vector<Quad> hinge_corners(const Surface& rest) {
  const Edges edges = find_edges(rest.triangles);
  std::vector<Quad> corners;
  for (int edge = 0; edge < edges.size(); ++edge) {
    const auto sides = edges.sides_on(edge);
    for (int k = 1; k < sides.size(); ++k) {
      if (is_sliver(rest, rest.triangles[sides[0] / 3]) || is_sliver(rest, rest.triangles[sides[k] / 3])) continue;
      const auto [a, b] = edges.ends[edge];
      corners.push_back({a, b, corner(rest.triangles, sides[0], 2), corner(rest.triangles, sides[k], 2)});
    }
  }
  return corners;
}

}  // namespace

Membrane::Membrane(const Cloth& cloth)
    : fabric_(cloth.fabric), triangles_(cloth.rest.triangles), tacks_(tack_corners(cloth)) {
  const Surface& rest = cloth.rest;
  const int stride = padded(triangles_.count);
  grains_.resize(stride);
  areas_.resize(stride);
  tack_places_.resize(padded(tacks_.count));
  forces_.resize(3 * stride + tack_places_.size());

  std::vector<Entry> entries;
  for (int triangle = 0; triangle < triangles_.count; ++triangle) {
    const Triangle& t = rest.triangles[triangle];
    if (is_sliver(rest, t)) continue;
    grains_[triangle] = grain_of(rest, t);
    areas_[triangle] = length(area_normal(rest.positions, t)) / 2;
    for (int k = 0; k < 3; ++k) entries.push_back({t[k], k * stride + triangle, 1});
  }
  for (int index = 0; index < tacks_.count; ++index) {
    const Tack& tack = cloth.tacks[index];
    const Triangle& t = rest.triangles[tack.triangle];
    const Vec3 offset = rest.positions[tack.vertex] - interpolate(rest.positions, t, tack.barycentric);
    tack_places_[index] = extend(tack.barycentric, dot(offset, normalize(area_normal(rest.positions, t))));
    entries.push_back({tack.vertex, 3 * stride + index, 1});
    for (int k = 0; k < 3; ++k) entries.push_back({t[k], 3 * stride + index, -tack.barycentric[k]});
  }
  gatherer_ = make_sparse(std::ssize(rest.positions), entries);
}

void Membrane::find_forces(const Buffer<Vec4>& probes) {
  Vec4* out = forces_.data();
  const std::size_t stride = areas_.size();
  launch(StretchKernel{triangles_.view(),
                       grains_.data(),
                       areas_.data(),
                       fabric_,
                       probes.data(),
                       {out, out + stride, out + 2 * stride}},
         triangles_.count);
  launch(TackKernel{tacks_.view(), tack_places_.data(), probes.data(), out + 3 * stride}, tacks_.count);
}

std::vector<Link> membrane_links(const Cloth& cloth) {
  std::vector<Link> links = cotangent_links(cloth.rest);
  for (const Tack& tack : cloth.tacks) {
    for (int k = 0; k < 3; ++k) {
      links.push_back(
          {tack.vertex, cloth.rest.triangles[tack.triangle][k], 2 * tack_share * std::max(tack.barycentric[k], 0.0F)});
    }
  }
  return links;
}

Hinges::Hinges(const Cloth& cloth, float substep) : corners_(hinge_corners(cloth.rest)) {
  stencils_ = moments_ = Buffer<Vec4>(padded(corners_.count));
  stiffnesses_ = limits_ = Buffer<float>(padded(corners_.count));
  std::vector<Entry> entries;
  std::vector<float> needs;
  for (int hinge = 0; hinge < corners_.count; ++hinge) {
    const auto from_start = [&](int k) {
      return cloth.rest.positions[corners_.vertices[k][hinge]] - cloth.rest.positions[corners_.vertices[0][hinge]];
    };
    // The fold is the sum of the unit vectors from the edge to each wing: 2 sin(angle / 2) long, and zero when flat.
    const Vec3 edge = from_start(1), left = from_start(2), right = from_start(3);
    const float left_area = length(cross(edge, left)), right_area = length(cross(edge, right));
    const float to_left = length(edge) / left_area, to_right = length(edge) / right_area;
    const float to_end = -(dot(edge, left) * to_left + dot(edge, right) * to_right) / length_squared(edge);
    const std::array weights{-to_end - to_left - to_right, to_end, to_left, to_right};
    const Vec3 fold = edge * to_end + left * to_left + right * to_right;
    const float rest_fold = dot(fold, normalize(cross(edge, left * to_left - right * to_right)));
    stencils_[hinge] = {to_end, to_left, to_right, std::clamp(rest_fold, -1.5F, 1.5F)};

    float spread = 0;
    for (int k = 0; k < 4; ++k) {
      entries.push_back({corners_.vertices[k][hinge], hinge, -2 * weights[k]});
      spread += std::abs(weights[k]);
    }
    stiffnesses_[hinge] = cloth.fabric.bending * 2 * length_squared(edge) / (left_area + right_area);
    // From the stiffest mode of an equilateral mesh, kicked every second substep and probed one viscosity ahead.
    limits_[hinge] = 1 / (spread * spread * (1 + cloth.fabric.bending_viscosity / substep));
    needs.push_back(stiffnesses_[hinge] / limits_[hinge]);
  }
  gatherer_ = make_sparse(std::ssize(cloth.rest.positions), entries);
  if (needs.empty()) return;
  const auto ordinary = needs.begin() + std::ssize(needs) * 9 / 10;
  std::ranges::nth_element(needs, ordinary);
  needed_stiffness_ = *ordinary;
}

void Hinges::find_moments(const Buffer<Vec4>& probes) {
  launch(BendKernel{corners_.view(), stencils_.data(), stiffnesses_.data(), limits_.data(), probes.data(),
                    moments_.data()},
         corners_.count, 1536);
}

}  // namespace sartor
