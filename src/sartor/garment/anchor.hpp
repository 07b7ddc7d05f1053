// How an artist's vertices ride on the sheet that is simulated for them.
#pragma once

#include "sartor/geometry/mesh.hpp"

namespace sartor {

// A point on the sheet, and an offset in the sheet's frame there: along the triangle's first edge, across, and out.
struct Anchor {
  Triangle corners;
  Vec3 barycentric;
  Vec3 offset;
};

// The rigid frame at an anchor. Its origin lies on the sheet rounded by Phong tessellation (Boubekeur and Alexa 2008),
// so that the sheet's facets do not show in the mesh that it drives.
SARTOR_INLINE Affine frame_at(const Anchor& anchor, const Vec3* positions, const Vec3* normals) {
  Vec3 flat, normal, bulge;
  for (int k = 0; k < 3; ++k) {
    flat += positions[anchor.corners[k]] * anchor.barycentric[k];
    normal += normals[anchor.corners[k]] * anchor.barycentric[k];
  }
  for (int k = 0; k < 3; ++k) {
    const Vec3 n = normals[anchor.corners[k]];
    bulge += n * (dot(positions[anchor.corners[k]] - flat, n) * anchor.barycentric[k]);
  }
  const Vec3 edge = positions[anchor.corners[1]] - positions[anchor.corners[0]];
  const Vec3 face = normalize(cross(edge, positions[anchor.corners[2]] - positions[anchor.corners[0]]));
  // In a sharp crease the vertex normals say little, and the face's own takes over.
  const Vec3 out = normalize(normal + face * std::max(0.0F, 0.5F - dot(normal, face)));
  const Vec3 across = normalize(cross(out, edge));
  return {{cross(across, out), across, out}, flat + bulge * 0.5F};
}

// Where the anchored vertices are when the sheet's are at `positions`.
std::vector<Vec3> follow(std::span<const Anchor> anchors, std::span<const Vec3> positions,
                         std::span<const Triangle> triangles);

struct FollowKernel {
  const Anchor* anchors;
  const Vec3 *positions, *normals;
  Vec3* followers;

  SARTOR_INLINE void run(int vertex) const {
    followers[vertex] = frame_at(anchors[vertex], positions, normals) * anchors[vertex].offset;
  }
};

}  // namespace sartor
