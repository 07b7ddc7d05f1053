// Vertex normals of a moving surface, for the body and the cloth alike.
#pragma once

#include "sartor/cloth/sparse.hpp"
#include "sartor/geometry/mesh.hpp"

namespace sartor {

// The corners of many elements, one padded array for each corner. Padding repeats the last element.
template <std::size_t n>
struct Corners {
  int count = 0;
  std::array<Buffer<int>, n> vertices;

  explicit Corners(const std::vector<std::array<int, n>>& elements) : count(static_cast<int>(elements.size())) {
    for (int element = 0; element < padded(count); ++element) {
      for (int k = 0; k < n; ++k) vertices[k].push_back(elements[std::min(element, count - 1)][k]);
    }
  }

  std::array<const int*, n> view() const {
    std::array<const int*, n> pointers;
    for (int k = 0; k < n; ++k) pointers[k] = vertices[k].data();
    return pointers;
  }
};

class NormalFinder {
 public:
  explicit NormalFinder(const Surface& surface);
  void find(const Buffer<Vec4>& positions, Buffer<Vec4>& normals);

 private:
  int vertex_count_;
  Corners<3> corners_;
  Buffer<Vec4> face_normals_;
  SparseMatrix faces_of_vertex_;
};

struct FaceNormalKernel {
  std::array<const int*, 3> corners;
  const Vec4* positions;
  Vec4* face_normals;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

struct VertexNormalKernel {
  SparseRows faces_of_vertex;
  const Vec4* face_normals;
  Vec4* normals;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

}  // namespace sartor
