// For kernels: the Jacobi sweeps that open and close a V-cycle on one level.
#pragma once

#include "sartor/cloth/multigrid.hpp"
#include "sartor/cloth/sparse_lane.hpp"

namespace sartor {

// The l1 diagonal, M + 2 × sum, with its Laplacian part over-relaxed by 1.6.
template <class Lane>
SARTOR_INLINE Lane jacobi_diagonal(const LevelView& level, Lane mass, int first) {
  return mass + load<Lane>(level.sums + first) * Lane(2 / 1.6F);
}

// b - (M + L) guess, and M.
template <class Lane>
SARTOR_INLINE Vector4<Lane> residual(const LevelView& level, Vector3<Lane> guess, int first) {
  const Vector4<Lane> b = load<Lane>(level.loads + first);
  const Vector3<Lane> neighbours = multiply<Lane>(level.coupling, level.guesses, first).xyz();
  return extend(b.xyz() + neighbours - guess * (b.w + load<Lane>(level.sums + first)), b.w);
}

// Stores b and M, and makes the first sweep, from zero.
template <class Lane>
SARTOR_INLINE void begin_solve(const LevelView& level, Vector3<Lane> b, Lane mass, int first) {
  put(level.loads + first, extend(b, mass));
  put(level.guesses + first, extend(b / jacobi_diagonal(level, mass, first)));
}

// Makes the last sweep and returns x.
template <class Lane>
SARTOR_INLINE Vector3<Lane> finish_solve(const LevelView& level, int first) {
  const Vector3<Lane> guess = load<Lane>(level.guesses + first).xyz();
  const Vector4<Lane> left = residual(level, guess, first);
  return guess + left.xyz() / jacobi_diagonal(level, left.w, first);
}

}  // namespace sartor
