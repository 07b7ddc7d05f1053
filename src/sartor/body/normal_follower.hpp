// Keeps an artist's normals true to a mesh whose vertices move.
#pragma once

#include "sartor/body/body.hpp"

namespace sartor {

// Each normal turns as the surface under it does. Vertices that share a place and a normal at rest turn together, so
// UV seams stay smooth and hard edges stay hard.
class NormalFollower {
 public:
  // The mesh has normals.
  explicit NormalFollower(const Mesh& mesh);

  // The geometry's own normal at each vertex, when the vertices are at `positions`.
  std::vector<Vec3> surface_normals(std::span<const Vec3> positions) const;
  // The artist's normal at a vertex where the geometry's has become `surface_normal`.
  Vec3 normal(int vertex, Vec3 surface_normal) const;

 private:
  std::vector<int> leaders_;  // For each vertex, the first that it turns together with.
  std::vector<Triangle> triangles_;
  std::vector<Vec3> artists_, at_rest_;
};

// Moves the vertices, and turns their normals, if any, with them.
void move_vertices(Mesh& mesh, std::vector<Vec3> positions);
// Gives the keys that have no normal offsets those that their positions call for.
void add_key_normals(Part& part);

}  // namespace sartor
