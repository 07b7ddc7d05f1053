#include "sartor/cloth/normals.hpp"
#include "sartor/cloth/sparse_lane.hpp"

namespace sartor {

template <class Lane>
SARTOR_INLINE void FaceNormalKernel::run(int first) const {
  const Vector3<Lane> a = gather<Lane>(positions, corners[0] + first).xyz();
  const Vector3<Lane> b = gather<Lane>(positions, corners[1] + first).xyz();
  const Vector3<Lane> c = gather<Lane>(positions, corners[2] + first).xyz();
  put(face_normals + first, extend(cross(b - a, c - a)));
}
SARTOR_KERNEL(FaceNormalKernel);

template <class Lane>
SARTOR_INLINE void VertexNormalKernel::run(int first) const {
  put(normals + first, extend(normalize(multiply<Lane>(faces_of_vertex, face_normals, first).xyz())));
}
SARTOR_KERNEL(VertexNormalKernel);

}  // namespace sartor
