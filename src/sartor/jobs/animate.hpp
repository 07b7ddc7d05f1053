// The main job, behind `sartor animate`: dress a body, move it, simulate the cloth, and write the result.
#pragma once

#include "sartor/bake/morphs.hpp"
#include "sartor/cloth/stretch.hpp"
#include "sartor/jobs/dress.hpp"
#include "sartor/jobs/film.hpp"
#include "sartor/jobs/fit.hpp"
#include "sartor/jobs/motion.hpp"

namespace sartor {

enum class Solver {
  cloth,   // Simulated fabric.
  wobble,  // A lag that grows with the distance from the body.
  skin,    // Skinning alone.
};

struct AnimateJob {
  Dressing dressing;
  std::vector<std::filesystem::path> outputs;  // .glb, .png, .mp4 and .gif.
  Solver solver = Solver::cloth;
  ClothOptions cloth;
  MotionChoice motion;
  std::optional<int> substeps;                 // In each frame, at least. If not given, 480 a second.
  float tolerance = MorphOptions{}.tolerance;  // m RMS between a .glb and the simulation.
  FilmOptions film;
};

struct AnimateReport {
  int frames = 0;
  int cloth_vertices = 0, garment_vertices = 0;
  double cloth_seconds = 0;  // In the solver and all collision, for each frame shown.
  Stretch stretch;
  int morph_targets = 0;  // In a .glb, for the cloth.
  float morph_error = 0;  // m RMS, of the worst garment.
};

// Either all outputs appear or none does.
AnimateReport animate(AnimateJob job, const Progress& progress = {});

}  // namespace sartor
