// The first half of the main job: a dressed body, made ready to simulate.
#pragma once

#include "sartor/fit/fit.hpp"
#include "sartor/garment/anchor.hpp"
#include "sartor/garment/cloth.hpp"

namespace sartor {

inline constexpr int fewest_cloth_vertices = 100, most_cloth_vertices = 500'000;

struct ClothOptions {
  int vertices = 10'000;   // In all. More gives finer folds, at a cost in proportion.
  bool keep_mesh = false;  // Whether garments keep their own faces instead of being subdivided to show folds.
};

// A part of the scene that cloth drives.
struct Worn {
  int part = 0;
  std::vector<Anchor> anchors;  // On the outfit's cloth.
};

struct Outfit {
  Scene scene;  // The shaped body and its garments, fitted and skinned.
  Skin skin;
  Cloth cloth;  // Of all the garments.
  std::vector<Worn> garments;
};

// Finds the garments that can move, and takes away their keys. `options` are those that they were fitted with.
Outfit make_outfit(Scene dressed, const FitOptions& options = {});
// Gives the outfit its cloth.
void add_cloth(Outfit& outfit, const ClothOptions& options = {}, const Progress& progress = {});

// The outfit's scene with no faces on its garments.
Scene undressed(const Outfit& outfit);

}  // namespace sartor
