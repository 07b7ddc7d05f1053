#include "sartor/cloth/membrane.hpp"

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

std::vector<Quad> tack_corners(const Cloth& cloth) {
  std::vector<Quad> corners;
  for (const Tack& tack : cloth.tacks) {
    const auto [a, b, c] = cloth.rest.triangles[tack.triangle];
    corners.push_back({tack.vertex, a, b, c});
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
  const int tack_stride = padded(tacks_.count), nothing = 3 * stride + 4 * tack_stride;
  forces_.resize(nothing + 1);

  std::vector<Entry> entries;
  for (int triangle = 0; triangle < triangles_.count; ++triangle) {
    const Triangle& t = rest.triangles[triangle];
    // The matrix cannot bound a sliver's stiffness, and its neighbours hold the cloth together without it.
    if (is_sliver(rest.positions, t)) continue;
    grains_[triangle] = grain_of(rest, t);
    areas_[triangle] = length(area_normal(rest.positions, t)) / 2;
    for (int k = 0; k < 3; ++k) entries.push_back({t[k], k * stride + triangle, 1});
  }
  for (int index = 0; index < tacks_.count; ++index) {
    const Tack& tack = cloth.tacks[index];
    const Triangle& t = rest.triangles[tack.triangle];
    const Vec3 offset = rest.positions[tack.vertex] - interpolate(rest.positions, t, tack.barycentric);
    tack_places_[index] = extend(tack.barycentric, dot(offset, normalize(area_normal(rest.positions, t))));
    for (int k = 0; k < 4; ++k)
      entries.push_back({tacks_.vertices[k][index].index(), 3 * stride + k * tack_stride + index, 1});
  }
  gatherer_ = make_sparse(std::ssize(rest.positions), entries, nothing);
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
  out += 3 * stride;
  const std::size_t apart = tack_places_.size();
  launch(
      TackKernel{
          tacks_.view(), tack_places_.data(), probes.data(), {out, out + apart, out + 2 * apart, out + 3 * apart}},
      tacks_.count);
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

}  // namespace sartor
