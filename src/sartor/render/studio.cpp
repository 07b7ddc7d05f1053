#include "sartor/render/studio.hpp"

namespace sartor {

Studio make_studio(const Camera& camera, float floor_height, float figure_size) {
  const Vec3 right = camera.world_from_camera.x;
  const auto from = [azimuth = std::atan2(-right.z, right.x)](float round, float up) {
    return direction_at(azimuth + radians(round), radians(up));
  };
  return {.key = {from(-56, 38), {0.92F, 0.86F, 0.78F}, 0.030F},
          .fill = {from(58, 10), {0.13F, 0.15F, 0.19F}, 0.045F},
          .rim = {from(138, 26), {0.70F, 0.70F, 0.74F}, 0.030F},
          .sky = {0.27F, 0.28F, 0.31F},
          .bounce = {0.20F, 0.19F, 0.185F},
          .backdrop = {0.40F, 0.47F, 0.56F},
          .far_backdrop = {0.15F, 0.20F, 0.29F},
          .floor = {0.60F, 0.60F, 0.61F},
          .floor_shadow = {0.42F, 0.46F, 0.52F},
          .key_spread = 0.11F,
          .floor_height = floor_height,
          .figure_size = figure_size};
}

}  // namespace sartor
