#include "sartor/render/studio.hpp"

namespace sartor {

Studio make_studio(const Camera& camera, float floor_height, float figure_size) {
  const Vec3 right = camera.world_from_camera.x;
  const auto from = [azimuth = std::atan2(-right.z, right.x)](float round, float up) {
    return direction_at(azimuth + radians(round), radians(up));
  };
  return {.key = {from(-46, 40), {0.98F, 0.92F, 0.84F}, 0.030F},
          .fill = {from(58, 10), {0.17F, 0.19F, 0.23F}, 0.045F},
          .rim = {from(138, 26), {0.70F, 0.70F, 0.74F}, 0.030F},
          .sky = {0.36F, 0.37F, 0.40F},
          .bounce = {0.26F, 0.24F, 0.23F},
          .backdrop = {0.36F, 0.40F, 0.43F},
          .far_backdrop = {0.15F, 0.18F, 0.215F},
          .floor = {0.47F, 0.49F, 0.50F},
          .floor_shadow = {0.52F, 0.55F, 0.60F},
          .key_spread = 0.11F,
          .floor_height = floor_height,
          .figure_size = figure_size};
}

}  // namespace sartor
