// The job behind `sartor demo`: the main job on built-in assets.
#pragma once

#include "sartor/jobs/animate.hpp"

namespace sartor {

// The mannequin twirls in the dress, into demo.mp4, demo.glb and demo.png in `folder`.
inline AnimateJob demo_job(const std::filesystem::path& folder) {
  return {.dressing = {"mannequin", {"dress"}},
          .outputs = {folder / "demo.mp4", folder / "demo.glb", folder / "demo.png"},
          .cloth = {.vertices = 25'000},
          .motion = {.motion = "twirl"},
          .substeps = 48,
          .film = {.still = 77, .elevation = 7}};
}

}  // namespace sartor
