// What each cloth vertex may touch during one step, found before the step's substeps run.
#pragma once

#include "sartor/cloth/collider.hpp"

namespace sartor {

// One surface near each vertex, as a plane that moves evenly through the step.
struct ContactView {
  Vec4* planes;   // Normal, and offset along it at the start of the step, clearance included.
  Vec4* motions;  // The surface's displacement in one substep, and the most depth that it pushes back against.
  Vec4* slips;    // How far friction's spring is drawn out.
  Vec4* tracks;   // The nearest point at the end of the step, and its triangle: where the next search starts.
  float* gaps;  // What will be left of the gap if the vertex keeps its speed, less a margin. If above zero, no contact.
};

// A leash from each held vertex to its seat on the skin.
struct HoldView {
  const Vec4* seats;         // Triangle, two barycentric coordinates, and the leash's length.
  const float* stiffnesses;  // Pa/m; zero where the cloth is free.
  Vec4 *starts, *motions;    // The leash's fixed end, with its length; and that end's displacement in one substep.
};

struct ContactKernel {
  ColliderView skin;
  const Vec4 *positions, *displacements;
  const float* clearances;  // m.
  const float* sleeves;     // 1 for a vertex that is worn on an arm, otherwise 0.
  float floor_height;
  float substep_share;      // Of the whole step.
  ContactView trunk, arms;  // The floor shares the arms' place.
  HoldView holds;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

}  // namespace sartor
