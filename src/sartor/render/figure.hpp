// Every part of a scene as one mesh, laid out for kernels.
#pragma once

#include <map>

#include "sartor/render/mipmap.hpp"
#include "sartor/render/raster.hpp"
#include "sartor/scene/scene.hpp"

namespace sartor {

// The vertices of each part of a scene at one moment.
using PartPositions = std::span<const std::vector<Vec3>>;

// A material as kernels see it.
struct Finish {
  Vec4 colour;
  Texels colour_map, normal_map;
  float roughness, metallic, alpha_cutoff;
  AlphaMode alpha_mode;
};

// What kernels see of a posed Figure.
struct PosedFigure {
  Clusters clusters;
  int vertex_count;
  const Vec4 *normals, *uvs, *colours;  // `colours` is null if no part has any.
  const int* finish_of;                 // Each triangle.
  const Finish* finishes;
  int first_see_through;  // No earlier triangle lets light through.
  // A fan is the triangles that are shaded smoothly with each other round a point, whichever side of a seam they are.
  const int *fan_of, *fan_starts, *fan_triangles;
};

class Figure {
 public:
  explicit Figure(const Scene& scene);

  // The result holds until the next call. Throws if a position is not finite.
  PosedFigure pose(PartPositions positions);

 private:
  struct Source {
    int part, vertex;
  };

  void add_finishes(const Scene& scene);
  void add_part(const Mesh& mesh, int part, std::vector<Triangle>& triangles, std::vector<int>& finishes);
  void arrange(std::span<const Triangle> triangles, std::span<const int> finishes, const Scene& scene);
  void link_fans(std::span<const Triangle> triangles);

  std::string origin_;
  std::vector<Source> sources_;  // Of each vertex.
  RasterMesh mesh_;
  Buffer<Vec4> normals_, uvs_, colours_;
  Buffer<int> finish_of_, fan_of_, fan_starts_{0}, fan_triangles_;
  Buffer<Finish> finishes_;  // The scene's materials, then the default one.
  std::map<std::pair<const Texture*, TextureUse>, Mipmap> mipmaps_;
  int first_see_through_ = 0;
};

// Weighted by area, over each vertex's fan.
struct NormalKernel {
  PosedFigure figure;
  Vec4* normals;

  SARTOR_INLINE void run(int vertex) const;
};

}  // namespace sartor
