// From a visibility buffer to what is seen there, for kernels: interpolates the vertices, then samples the materials.
#pragma once

#include "sartor/render/mipmap_lanes.hpp"
#include "sartor/render/shadow_lanes.hpp"

namespace sartor {

// The corners of a lane of fragments.
template <class Lane>
struct Corners {
  int vertices[3][width<Lane>];
  Lane weights[3];

  SARTOR_INLINE Corners(const Clusters& clusters, Ints<Lane> triangles, Vector2<Lane> barycentric)
      : weights{Lane(1) - barycentric.x - barycentric.y, barycentric.x, barycentric.y} {
    int indices[width<Lane>];
    std::memcpy(indices, &triangles, sizeof indices);
    for (int k = 0; k < 3; ++k) {
      for (int lane = 0; lane < width<Lane>; ++lane) vertices[k][lane] = clusters.corners[k][indices[lane]];
    }
  }

  SARTOR_INLINE Vector4<Lane> at(int corner, const Vec4* values) const {
    return gather<Lane>(values, vertices[corner]);
  }

  SARTOR_INLINE Vector4<Lane> interpolate(const Vec4* values) const {
    float flat[3 * width<Lane>];
    for (int k = 0; k < 3; ++k) put(flat + k * width<Lane>, weights[k]);
    return gather_sum<Lane>(values, vertices[0], flat, 3, width<Lane>);
  }
};

// Directions are unit vectors, and normals are on the side that is seen.
template <class Lane>
struct SeenPoint {
  Vector3<Lane> position;  // Lifted to the curved surface that the normals describe.
  Vector3<Lane> normal, to_eye;
  Vector3<Lane> edges[2];  // Of the triangle, from its first corner, in units of the distance from the eye.
  Lane side;               // 1 on the front and -1 on the back.
  Lane footprint;          // The share of the triangle's parallelogram that the sample stands for.
};

template <class Lane>
SARTOR_INLINE SeenPoint<Lane> interpolate_point(const PosedFigure& figure, const Corners<Lane>& corners,
                                                const View& view) {
  Vector3<Lane> positions[3], normals[3], position, normal;
  for (int k = 0; k < 3; ++k) {
    positions[k] = corners.at(k, figure.clusters.positions).xyz();
    normals[k] = corners.at(k, figure.normals).xyz();
    position += positions[k] * corners.weights[k];
    normal += normals[k] * corners.weights[k];
  }
  SeenPoint<Lane> point;
  const Vector3<Lane> to_eye = broadcast<Lane>(view.origin) - position;
  const Lane nearness = Lane(1) / length(to_eye);
  point.to_eye = to_eye * nearness;
  for (int k = 0; k < 2; ++k) point.edges[k] = (positions[k + 1] - positions[0]) * nearness;
  const Lane solid_angle = dot(cross(point.edges[0], point.edges[1]), point.to_eye);
  point.side = select(solid_angle < Lane(0), Lane(-1), Lane(1));
  point.footprint = Lane(1 / length_squared(view.across)) / (abs(solid_angle) + 1e-20F);
  point.normal = normalize(normal) * point.side;

  // Facets would shadow each other in steps where the light grazes: Hanika, "Hacking the Shadow Terminator", 2021.
  point.position = position;
  for (int k = 0; k < 3; ++k) {
    const Lane below = max(dot(positions[k] - position, normals[k]) * point.side, Lane(0));
    point.position += normals[k] * (below * point.side * corners.weights[k]);
  }
  return point;
}

template <class Lane>
struct SurfaceLook {
  Vector3<Lane> colour, normal;
  Lane alpha{}, roughness{}, metallic{};
};

// The triangles' UV layouts.
template <class Lane>
struct Chart {
  Vector2<Lane> uv, edges[2];

  SARTOR_INLINE Chart(const Vec4* uvs, const Corners<Lane>& corners) {
    const Vector4<Lane> first = corners.at(0, uvs);
    uv = {first.x, first.y};
    for (int k = 0; k < 2; ++k) {
      const Vector4<Lane> other = corners.at(k + 1, uvs);
      edges[k] = {other.x - first.x, other.y - first.y};
      uv = uv + edges[k] * corners.weights[k + 1];
    }
  }
};

// A normal map's red runs along u, and its green up the picture, against v.
template <class Lane>
SARTOR_INLINE Vector3<Lane> bend_normal(const SeenPoint<Lane>& point, const Chart<Lane>& chart, Vector3<Lane> texel) {
  const Lane flip = select(cross(chart.edges[0], chart.edges[1]) < Lane(0), -point.side, point.side);
  const auto tangent = [&](Lane first, Lane second) {
    const Vector3<Lane> along = point.edges[0] * second - point.edges[1] * first;
    return normalize(along - point.normal * dot(along, point.normal)) * flip;
  };
  const Vector3<Lane> bent = texel * Lane(2) - broadcast<Lane>({1, 1, 1});
  return normalize(tangent(chart.edges[0].y, chart.edges[1].y) * bent.x +
                   tangent(chart.edges[0].x, chart.edges[1].x) * bent.y + point.normal * max(bent.z, Lane(0.05F)));
}

template <class Lane>
SARTOR_INLINE SurfaceLook<Lane> sample_finish(const Finish& finish, const PosedFigure& figure,
                                              const Corners<Lane>& corners, const SeenPoint<Lane>& point) {
  SurfaceLook<Lane> look{broadcast<Lane>(finish.colour.xyz()), point.normal, Lane(finish.colour.w),
                         Lane(finish.roughness), Lane(finish.metallic)};
  const auto tint = [&](const Vector4<Lane>& by) { look.colour = look.colour * by.xyz(), look.alpha *= by.w; };
  if (figure.colours != nullptr) tint(corners.interpolate(figure.colours));
  if (finish.colour_map.rgba != nullptr || finish.normal_map.rgba != nullptr) {
    const Chart<Lane> chart(figure.uvs, corners);
    const Lane footprint = abs(cross(chart.edges[0], chart.edges[1])) * point.footprint;
    if (finish.colour_map.rgba != nullptr) {
      tint(sample_texture<TextureUse::colour>(finish.colour_map, chart.uv, footprint));
    }
    if (finish.normal_map.rgba != nullptr) {
      const auto texel = sample_texture<TextureUse::data>(finish.normal_map, chart.uv, footprint * 2.0F);
      look.normal = bend_normal(point, chart, texel.xyz());
    }
  }
  if (finish.alpha_mode == AlphaMode::opaque) look.alpha = Lane(1);
  if (finish.alpha_mode == AlphaMode::mask)
    look.alpha = select(look.alpha >= Lane(finish.alpha_cutoff), Lane(1), Lane(0));
  return look;
}

// Samples each material that the lanes have among them; nearly always one. Lanes that see nothing are transparent.
template <class Lane, class Mask>
SARTOR_INLINE SurfaceLook<Lane> sample_finishes(const PosedFigure& figure, Ints<Lane> triangles, Mask seen,
                                                const Corners<Lane>& corners, const SeenPoint<Lane>& point) {
  SurfaceLook<Lane> look{{}, point.normal, Lane(0), Lane(1), Lane(0)};
  Lane waiting = select(seen, to_floats<Lane>(look_up<Lane>(figure.finish_of, triangles)), Lane(-1));
  while (any(waiting >= Lane(0))) {
    float finishes[width<Lane>];
    put(finishes, waiting);
    float finish = 0;
    for (const float other : finishes) finish = max(finish, other);
    const auto own = waiting == Lane(finish);
    const SurfaceLook<Lane> its = sample_finish(figure.finishes[static_cast<int>(finish)], figure, corners, point);
    look = {select(own, its.colour, look.colour), select(own, its.normal, look.normal),
            select(own, its.alpha, look.alpha), select(own, its.roughness, look.roughness),
            select(own, its.metallic, look.metallic)};
    waiting = select(own, Lane(-1), waiting);
  }
  return look;
}

}  // namespace sartor
