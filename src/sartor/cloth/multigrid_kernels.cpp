#include "sartor/cloth/multigrid_lane.hpp"

namespace sartor {

template <class Lane>
SARTOR_INLINE void ResidualKernel::run(int first) const {
  put(level.results + first, residual(level, load<Lane>(level.guesses + first).xyz(), first));
}
SARTOR_KERNEL(ResidualKernel);

template <class Lane>
SARTOR_INLINE void RestrictKernel::run(int first) const {
  const Vector4<Lane> sum = multiply<Lane>(restriction, residuals, first);
  begin_solve(coarse, sum.xyz(), max(sum.w, Lane(1e-20F)), first);  // Padding has no mass.
}
SARTOR_KERNEL(RestrictKernel);

template <class Lane>
SARTOR_INLINE void ProlongKernel::run(int first) const {
  put(guesses + first, load<Lane>(guesses + first) + multiply<Lane>(prolongation, corrections, first));
}
SARTOR_KERNEL(ProlongKernel);

template <class Lane>
SARTOR_INLINE void SmoothKernel::run(int first) const {
  put(level.results + first, extend(finish_solve<Lane>(level, first)));
}
SARTOR_KERNEL(SmoothKernel);

SARTOR_INLINE void CoarsenStiffnessKernel::run(int row) const {
  const int* start = restriction.starts + row / block_size;
  float sum = 0, weight = 1e-20F;
  for (int at = start[0] + row % block_size; at < start[1]; at += block_size) {
    sum += restriction.weights[at] * fine[restriction.columns[at].index()];
    weight += restriction.weights[at];
  }
  coarse[row] = sum / weight;
}
SARTOR_KERNEL(CoarsenStiffnessKernel);

SARTOR_INLINE void CoupleKernel::run(int row) const {
  const int* start = links.starts + row / block_size;
  float sum = 0;
  for (int at = start[0] + row % block_size; at < start[1]; at += block_size) {
    sum += coupling[at] = links.weights[at] * scale * max(stiffness[row], stiffness[links.columns[at].index()]);
  }
  sums[row] = sum;
}
SARTOR_KERNEL(CoupleKernel);

}  // namespace sartor
