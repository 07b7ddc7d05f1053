// The per-vertex kernels of one linearly implicit substep of length h. With d = h × velocity, it solves
//
//     (M + W + 0.43 h² L(k)) Δ = h² f(x + d / 4),   then   d += Δ,   x += d
//
// where W is the stiffness of contacts and holds. See docs/cloth.md.
#pragma once

#include "sartor/cloth/contact.hpp"
#include "sartor/cloth/multigrid.hpp"
#include "sartor/garment/fabric.hpp"

namespace sartor {

// 3/8 is the least that is stable with forces probed a quarter of a substep ahead.
inline constexpr float implicit_share = 0.43F;
inline constexpr float probe_lead = 0.25F;

// Adds up every force and starts the solve.
struct LoadKernel {
  SparseRows membrane, bending;
  const Vec4 *membrane_forces, *moments;  // No moments in a substep without bending.
  const Vec4* positions;                  // And each vertex's area.
  const Vec4 *displacements, *normals;
  float* needs;  // The peak sum of the k that a vertex's triangles have asked for.
  ContactView trunk, arms;
  HoldView holds;
  Fabric fabric;
  Vec3 gravity;
  float substep;  // s.
  float elapsed;  // Substeps since the start of the step.
  LevelView system;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

// Finishes the solve and moves the vertices.
struct MoveKernel {
  LevelView system;
  const float* stiffnesses;
  Vec4 *positions, *displacements;
  Vec4 *probes, *bend_probes;  // No bend probes before a substep without bending.
  float bend_lead;             // Substeps.
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

// Sets k from what was asked for, letting it fall only gradually.
struct StiffenKernel {
  const float* triangle_shares;  // One over the number of triangles at each vertex.
  float least, for_bending;
  float *needs, *stiffnesses;
  float* totals;  // With what bending needs added: the k of the matrix.
  Vec4* probes;
  SARTOR_INLINE void run(int vertex) const;
};

}  // namespace sartor
