// Draws a scene in a photographer's studio.
#pragma once

#include <optional>

#include "sartor/render/shadows.hpp"

namespace sartor {

struct RenderOptions {
  int width = 1280, height = 720;
  // Each pass takes four samples a pixel and a new set of light directions. One suits video, and eight a poster.
  int passes = 1;
  std::optional<float> floor_height;  // m. Under the lowest point of the rest pose, if not given.
};

// Throws if there can be no picture of this size.
void check_picture_size(int width, int height);

class Renderer {
 public:
  // Keeps no reference to the scene. Throws if it has no triangles.
  Renderer(const Scene& scene, RenderOptions options);

  // Takes the vertices of each of the scene's parts. The picture does not depend on earlier ones or on the threads.
  Image render(PartPositions part_positions, const Camera& camera);

  // For pictures of another size or quality, without preparing the scene again.
  void set_options(RenderOptions options);

  // The longest side of the rest pose, in metres.
  float figure_size() const;

 private:
  Figure figure_;
  Box rest_bounds_;
  RenderOptions options_;
  Shadows shadows_;
  Buffer<Vec4> sums_;
};

}  // namespace sartor
