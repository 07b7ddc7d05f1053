// Compresses simulated cloth into a few shape keys, which any engine plays on top of skinning.
#pragma once

#include "sartor/body/body.hpp"

namespace sartor {

struct MorphOptions {
  float tolerance = 0.001F;  // m, RMS over the clip; no one frame may be over 1.5 times it. Smaller takes more keys.
  int max_keys = 256;        // Wins over the tolerance.
};

struct BakedMorphs {
  std::vector<ShapeKey> keys;               // Only all together do they mean anything.
  std::vector<std::vector<float>> weights;  // For each frame, one a key, in [0, 1].
  float rms_error = 0;                      // m, in world space, over all vertices and frames.
  float worst_frame_error = 0;              // m, the RMS of the worst frame.
  float worst_error = 0;                    // m, of any vertex in any frame.
};

// The fewest keys with which the skinned garment follows `frames`, the world positions of its vertices, given each
// frame's skinning matrices. Vertices that coincide at rest get identical offsets.
BakedMorphs bake_morphs(const Part& garment, std::span<const std::vector<Vec3>> frames,
                        std::span<const std::vector<Affine>> skinning_matrices, const MorphOptions& options = {});

// Plays the keys on a part of the body, where they follow `earlier_keys` of its own, which are held at 0.
// There must be at least one key.
Channel weights_channel(const BakedMorphs& morphs, int part, float fps, int earlier_keys = 0);

}  // namespace sartor
