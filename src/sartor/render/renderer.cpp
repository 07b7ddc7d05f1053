#include "sartor/render/renderer.hpp"

#include <cassert>

#include "sartor/core/error.hpp"
#include "sartor/render/picture.hpp"

namespace sartor {
namespace {

constexpr int longest_picture_side = 8192;

// Stray vertices are not drawn, so they do not count.
Box rest_bounds(const Scene& scene) {
  Box box;
  for (const Part& part : scene.body.parts) {
    for (const Triangle& triangle : part.mesh.triangles) {
      for (const int vertex : triangle) box.include(part.mesh.positions[vertex]);
    }
  }
  return box;
}

// How far a pass moves its samples, which are a unit apart: Roberts's R2 sequence, from none for the first.
Vec2 jitter(int pass) {
  const auto centred = [](float x) { return x - std::round(x); };
  return {centred(pass * 0.7548777F), centred(pass * 0.5698403F)};
}

}  // namespace

void check_picture_size(int width, int height) {
  if (std::min(width, height) < 1 || std::max(width, height) > longest_picture_side) {
    throw Error("a picture cannot be {}x{}: each side must be from 1 to {} pixels", width, height,
                longest_picture_side);
  }
}

Renderer::Renderer(const Scene& scene, RenderOptions options) : figure_(scene), rest_bounds_(rest_bounds(scene)) {
  set_options(options);
}

void Renderer::set_options(RenderOptions options) {
  assert(options.passes >= 1);
  check_picture_size(options.width, options.height);
  options_ = options;
  sums_.resize(options.passes > 1 ? padded(options.width) * options.height : 0);
}

float Renderer::figure_size() const {
  const Vec3 sides = rest_bounds_.size();
  return std::max({sides.x, sides.y, sides.z, 1e-9F});
}

Image Renderer::render(PartPositions part_positions, const Camera& camera) {
  const auto [width, height, passes, floor_height] = options_;
  const float size = figure_size();
  const Studio studio = make_studio(camera, floor_height.value_or(rest_bounds_.low.y), size);
  const PosedFigure figure = figure_.pose(part_positions);

  Image image = make_image(width, height);
  const int columns = width * samples_across_pixel, rows = height * samples_across_pixel;
  for (int pass = 0; pass < passes; ++pass) {
    const Shade shade = shadows_.cast(figure, studio, static_cast<float>(pass) / passes);
    View view = make_view(camera, columns, rows);
    view.centre = view.centre + jitter(pass);
    launch(PictureKernel{figure, studio, shade, view, 1e-3F * size, width, height, pass, passes, sums_.data(),
                         image.pixels.data()},
           tiles_along(columns) * tiles_along(rows), 2);
  }
  return image;
}

}  // namespace sartor
