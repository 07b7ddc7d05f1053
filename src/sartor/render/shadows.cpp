#include "sartor/render/shadows.hpp"

namespace sartor {
namespace {

constexpr int key_side = 1024, sky_side = 192, floor_side = 384;
constexpr int directions = 24;   // Of the even light.
constexpr int widest_blur = 32;  // Texels of a floor map.
// Blurs read past a floor map's ends, into rows of zeros.
constexpr int floor_texels = floor_side * floor_side, floor_border = 2 * widest_blur * floor_side;

// The width of the maps round the figure. It holds still while the figure fits, and so do the texels' edges.
float span_round(const PosedFigure& figure, float figure_size) {
  const Clusters& clusters = figure.clusters;
  float radius = 0;
  for (int cluster = 0; cluster < clusters.count; ++cluster) {
    const Vec3 centre = clusters.centres[cluster].xyz() - clusters.bounds.centre();
    const Vec3 half_size = clusters.half_sizes[cluster].xyz();
    radius = std::max(radius, length(highest(centre + half_size, half_size - centre)));
  }
  return std::max(1.25F * figure_size, 2.06F * radius);
}

// Centres a view on `point` to within a texel, keeping its texels where they were in the world.
View centred(View view, Vec3 point, int side) {
  const auto fraction = [](float x) { return x - std::floor(x); };
  view.origin = point;
  view.centre = {0.5F * side + fraction(dot(view.across, point)), 0.5F * side + fraction(dot(view.down, point))};
  return view;
}

Map map_from(Vec3 light, const PosedFigure& figure, float span, int side, float* depths) {
  const Mat3 axes = upright_axes(light) * (side / span);
  return {centred({{}, axes.x, -axes.y, -axes.z}, figure.clusters.bounds.centre(), side), side, depths};
}

void draw_depths(const PosedFigure& figure, std::span<const Map> maps) {
  const int tiles = tiles_along(maps[0].side);
  launch(DepthKernel{figure, maps.data()}, static_cast<int>(maps.size()) * tiles * tiles, 1);
}

// A Fibonacci spiral, from overhead to well below the horizon, whence the floor throws light back.
Shadows::Skylight skylight(int index, float turn, const Studio& studio) {
  const float golden_angle = pi * (3 - std::sqrt(5.0F));
  const float height = 1 - 1.6F * (index + 0.5F) / directions;
  const float key_azimuth = std::atan2(studio.key.direction.x, studio.key.direction.z);
  const Vec3 direction = direction_at(key_azimuth + index * golden_angle + 2 * pi * turn, std::asin(height));
  const auto share = [&](const SoftBox& box) { return std::exp(5 * (dot(direction, box.direction) - 1)); };
  return {direction, {1 + 0.5F * height, share(studio.fill), share(studio.rim)}};
}

}  // namespace

Shade Shadows::cast(const PosedFigure& figure, const Studio& studio, float turn) {
  const float span = span_round(figure, studio.figure_size);
  key_depths_.resize(key_side * key_side);
  const Map key = map_from(studio.key.direction, figure, span, key_side, key_depths_.data());
  draw_depths(figure, {&key, 1});
  find_openness(figure, studio, span, turn);
  return {
      .key = key,
      .key_texel = span / key_side,
      .floor_key = shade_floor(figure, studio, 2 * span, studio.key.direction, 0.6F * studio.key_spread, floor_key_),
      .floor_contact = shade_floor(figure, studio, 2 * span, {0, 1, 0}, 0.55F, floor_contact_),
      .front_open = open_[0].data(),
      .back_open = open_[1].data()};
}

void Shadows::find_openness(const PosedFigure& figure, const Studio& studio, float span, float turn) {
  constexpr int texels = sky_side * sky_side;
  sky_depths_.resize(static_cast<std::size_t>(directions) * texels);
  sky_maps_.clear();
  skylights_.clear();
  for (int index = 0; index < directions; ++index) {
    skylights_.push_back(skylight(index, turn, studio));
    sky_maps_.push_back(map_from(skylights_.back().direction, figure, span, sky_side, &sky_depths_[index * texels]));
  }
  draw_depths(figure, sky_maps_);

  for (int side = 0; side < 2; ++side) {
    rough_open_[side].resize(padded(figure.vertex_count));
    open_[side].resize(padded(figure.vertex_count));
  }
  Vec4 *front = rough_open_[0].data(), *back = rough_open_[1].data();
  launch(OpennessKernel{figure, sky_maps_.data(), skylights_.data(), directions, front, back}, figure.vertex_count);
  launch(SmoothOpennessKernel{figure, 2.5F * span / sky_side, front, back, open_[0].data(), open_[1].data()},
         figure.vertex_count);
}

// Each blocker spreads its shadow in proportion to its height. The widest go in first, and so pass through every blur.
Map Shadows::shade_floor(const PosedFigure& figure, const Studio& studio, float span, Vec3 light, float spread,
                         Buffer<float>& shadow) {
  const float scale = floor_side / span;
  const Vec3 centre = figure.clusters.bounds.centre();
  const Vec3 on_floor = centre - light * ((centre.y - studio.floor_height) / light.y);
  const View along_light{{}, Vec3{1, -light.x / light.y, 0} * scale, Vec3{0, -light.z / light.y, 1} * scale, {0, 1, 0}};
  heights_.resize(floor_texels);
  const Map heights{centred(along_light, on_floor, floor_side), floor_side, heights_.data()};
  draw_depths(figure, {&heights, 1});

  shadow.assign(floor_texels + 2 * floor_border, 0);
  half_blurred_.resize(shadow.size());
  float *blurred = &shadow[floor_border], *half_blurred = &half_blurred_[floor_border];
  constexpr int grain = 48 * floor_side;
  for (int width = widest_blur; width >= 1; width /= 2) {
    launch(PenumbraKernel{heights.values, spread * scale / light.y, static_cast<float>(width), blurred}, floor_texels,
           grain);
    launch(BlurKernel{blurred, width, half_blurred}, floor_texels, grain);
    launch(BlurKernel{half_blurred, width * floor_side, blurred}, floor_texels, grain);
  }
  return {heights.view, floor_side, blurred};
}

}  // namespace sartor
