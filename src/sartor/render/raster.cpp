#include "sartor/render/raster.hpp"

namespace sartor {

View make_view(const Camera& camera, int columns, int rows) {
  const float focal_length = 0.5F * rows / std::tan(camera.field_of_view / 2);
  const Mat3& axes = camera.world_from_camera;
  return {camera.position, axes.x * focal_length, axes.y * -focal_length, -axes.z, {0.5F * columns, 0.5F * rows}, 1};
}

RasterMesh make_raster_mesh(std::span<const Triangle> triangles, int vertex_count) {
  const int cluster_count = (static_cast<int>(triangles.size()) + cluster_size - 1) / cluster_size;
  RasterMesh mesh;
  mesh.positions.resize(padded(vertex_count));
  mesh.centres.resize(padded(cluster_count));
  mesh.half_sizes.resize(padded(cluster_count));
  for (int corner = 0; corner < 3; ++corner) {
    for (const Triangle& triangle : triangles) mesh.corners[corner].push_back(triangle[corner]);
    if (cluster_count > 0) mesh.corners[corner].resize(cluster_count * cluster_size, triangles.back()[0]);
  }
  return mesh;
}

Clusters bound_clusters(RasterMesh& mesh) {
  Clusters clusters{mesh.positions.data(),
                    {mesh.corners[0].data(), mesh.corners[1].data(), mesh.corners[2].data()},
                    mesh.centres.data(),
                    mesh.half_sizes.data(),
                    static_cast<int>(mesh.corners[0].size()) / cluster_size};
  launch(ClusterBoundsKernel{clusters, mesh.centres.data(), mesh.half_sizes.data()}, clusters.count, 128);
  for (int cluster = 0; cluster < clusters.count; ++cluster) {
    clusters.bounds.include(mesh.centres[cluster].xyz() - mesh.half_sizes[cluster].xyz());
    clusters.bounds.include(mesh.centres[cluster].xyz() + mesh.half_sizes[cluster].xyz());
  }
  return clusters;
}

std::vector<Fragment> rasterize(const Clusters& clusters, const View& view, int columns, int rows, float near) {
  std::vector<Fragment> fragments(static_cast<std::size_t>(columns) * rows);
  launch(VisibilityKernel{clusters, view, columns, rows, near, fragments.data()},
         tiles_along(columns) * tiles_along(rows), 1);
  return fragments;
}

}  // namespace sartor
