// The rasterizer: which triangle each sample sees, where on it, and how far away.
//
// There are no bins. Triangles come in clusters, whose boxes serve every view of a frame, and each tile finds the
// clusters that touch it, so a tile needs no memory but its own and its result cannot depend on any other.
#pragma once

#include "sartor/core/launch.hpp"
#include "sartor/geometry/mesh.hpp"
#include "sartor/scene/camera.hpp"

namespace sartor {

inline constexpr int cluster_size = 32;  // Triangles.
inline constexpr int tile_side = 64;     // Samples.

constexpr int tiles_along(int samples) { return (samples + tile_side - 1) / tile_side; }

// Maps a point p to the place (centre + (x, y) / w) among the samples, and the depth z, where
// (x, y, z) = (dot(across, p - origin), dot(down, p - origin), dot(ahead, p - origin)).
struct View {
  Vec3 origin, across, down, ahead;
  Vec2 centre;
  float perspective = 0;  // 1 makes w = z; 0, for a parallel projection, makes w = 1.

  template <class Lane>
  SARTOR_INLINE Vector4<Lane> project(Vector3<Lane> point) const {
    const Vector3<Lane> p{point.x - origin.x, point.y - origin.y, point.z - origin.z};
    const Lane z = p.x * ahead.x + p.y * ahead.y + p.z * ahead.z;
    const Lane w = z * perspective + (1 - perspective);
    return {p.x * across.x + p.y * across.y + p.z * across.z + w * centre.x,
            p.x * down.x + p.y * down.y + p.z * down.z + w * centre.y, z, w};
  }
};

// Depths are metres along the camera's axis.
View make_view(const Camera& camera, int columns, int rows);

// What kernels see of a RasterMesh.
struct Clusters {
  const Vec4* positions;
  const int* corners[3];
  const Vec4 *centres, *half_sizes;
  int count;
  Box bounds;
};

// It is fastest when triangles that follow each other lie near each other.
struct RasterMesh {
  Buffer<Vec4> positions;
  std::array<Buffer<int>, 3> corners;  // Of each triangle; padded to whole clusters with triangles of no area.
  Buffer<Vec4> centres, half_sizes;    // Of each cluster's box.
};

// Its positions are left for the caller to fill in.
RasterMesh make_raster_mesh(std::span<const Triangle> triangles, int vertex_count);
// Call this whenever the positions have changed.
Clusters bound_clusters(RasterMesh& mesh);

// What one sample sees.
struct Fragment {
  int triangle = -1;
  Vec2 barycentric;  // The weights of the second and third corners, correct in perspective.
  float depth = infinity;
};

// The visibility buffer of a whole picture: by rows, with a sample in the middle of each pixel.
// Both sides of a triangle show, and whatever is nearer than `near` is cut away.
std::vector<Fragment> rasterize(const Clusters& clusters, const View& view, int columns, int rows, float near);

struct ClusterBoundsKernel {
  Clusters clusters;
  Vec4 *centres, *half_sizes;

  SARTOR_INLINE void run(int cluster) const;
};

struct VisibilityKernel {
  Clusters clusters;
  View view;
  int columns, rows;
  float near;
  Fragment* fragments;

  template <class Lane>
  SARTOR_INLINE void run_one(int tile) const;
};

}  // namespace sartor
