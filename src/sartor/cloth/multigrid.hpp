// One V-cycle of smoothed-aggregation multigrid (Vaněk, Mandel and Brezina 1996) for (M + L(k)) x = b, where M is
// diagonal and changes with every solve, and L(k) is a graph Laplacian scaled by a stiffness that changes now and then.
#pragma once

#include "sartor/cloth/sparse.hpp"
#include "sartor/geometry/laplacian.hpp"

namespace sartor {

// What kernels see of one level. The three axes share one matrix, so M rides in the fourth component of `loads`,
// and restricting the residual lumps it for the next level at no cost.
struct LevelView {
  SparseRows coupling;  // The off-diagonal part of -L(k).
  const float* sums;    // Its row sums, which are the diagonal of L(k).
  Vec4* loads;          // b, and M.
  Vec4* guesses;
  Vec4* results;  // The residual on the way down, and this level's solution on the way up.
};

class Multigrid {
 public:
  Multigrid(int vertex_count, std::vector<Link> links);

  // Each link is scaled by `scale` times the larger stiffness of its ends.
  void set_stiffness(const Buffer<float>& stiffness, float scale);

  // A solve is three steps, so that the caller's own kernels can do the first and the last:
  // begin_solve on each vertex of finest(), then cycle(), then finish_solve. See multigrid_lane.hpp.
  LevelView finest() { return levels_.front().view(); }
  void cycle();

 private:
  struct Level {
    int size = 0;
    SparseMatrix links;
    Buffer<float> coupling, sums, stiffness;
    Buffer<Vec4> loads, guesses, results;
    SparseMatrix restriction, prolongation;  // From and to the next finer level.

    LevelView view();
  };
  std::vector<Level> levels_;
};

// Loads of a coarser level from the residuals of a finer.
struct RestrictKernel {
  SparseRows restriction;
  const Vec4* residuals;
  LevelView coarse;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

struct ResidualKernel {
  LevelView level;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

struct ProlongKernel {
  SparseRows prolongation;
  const Vec4* corrections;
  Vec4* guesses;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

struct SmoothKernel {
  LevelView level;
  template <class Lane>
  SARTOR_INLINE void run(int first) const;
};

// The mean stiffness of the finer vertices that each coarse one stands for.
struct CoarsenStiffnessKernel {
  SparseRows restriction;
  const float* fine;
  float* coarse;
  SARTOR_INLINE void run(int row) const;
};

struct CoupleKernel {
  SparseRows links;
  const float* stiffness;
  float scale;
  float *coupling, *sums;
  SARTOR_INLINE void run(int row) const;
};

}  // namespace sartor
