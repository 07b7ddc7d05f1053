// The first half of the main job: garments put on a body, and made ready to simulate.
#pragma once

#include "sartor/body/shape.hpp"
#include "sartor/body/skin_surface.hpp"
#include "sartor/core/progress.hpp"
#include "sartor/fit/placement.hpp"
#include "sartor/garment/anchor.hpp"
#include "sartor/garment/cloth.hpp"
#include "sartor/scene/scene.hpp"

namespace sartor {

inline constexpr int fewest_cloth_vertices = 100, most_cloth_vertices = 500'000;

struct DressOptions {
  Shape shape;
  std::vector<std::string> skin;  // The body's meshes that clothes rest on. If none are named, they are worked out.
  BoneNames bones;
  PlacementHints placement;     // For the garments' files.
  int cloth_vertices = 10'000;  // In all. More gives finer folds, at a cost in proportion.
  bool keep_mesh = false;       // Whether garments keep their own faces instead of being subdivided to show folds.
};

// A part of the scene that cloth drives.
struct Worn {
  int part = 0;
  std::vector<Anchor> anchors;  // On the outfit's cloth.
};

struct Outfit {
  Scene scene;  // The shaped body, and after its own parts the garments, fitted and skinned.
  Skin skin;
  Cloth cloth;  // Of all the garments.
  std::vector<Worn> garments;
};

// `garments` are files or built-in names, from the innermost out.
Outfit dress(Scene body, std::span<const std::string> garments, const DressOptions& options = {},
             const Progress& progress = {});

// The outfit's scene without its garments.
Scene undressed(const Outfit& outfit);

}  // namespace sartor
