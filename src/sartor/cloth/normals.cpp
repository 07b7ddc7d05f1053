#include "sartor/cloth/normals.hpp"

namespace sartor {

NormalFinder::NormalFinder(const Surface& surface)
    : vertex_count_(std::ssize(surface.positions)), corners_(surface.triangles), face_normals_(padded(corners_.count)) {
  std::vector<Entry> entries;
  for (int face = 0; face < corners_.count; ++face) {
    for (const int vertex : surface.triangles[face]) entries.push_back({vertex, face, 1});
  }
  faces_of_vertex_ = make_sparse(vertex_count_, entries);
}

void NormalFinder::find(const Buffer<Vec4>& positions, Buffer<Vec4>& normals) {
  normals.resize(padded(vertex_count_));
  launch(FaceNormalKernel{corners_.view(), positions.data(), face_normals_.data()}, corners_.count, 2048);
  launch(VertexNormalKernel{faces_of_vertex_.rows(), face_normals_.data(), normals.data()}, vertex_count_);
}

}  // namespace sartor
