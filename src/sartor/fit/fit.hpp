// Puts garments on a body. docs/fitting.md describes the method.
#pragma once

#include "sartor/body/shape.hpp"
#include "sartor/core/progress.hpp"
#include "sartor/fit/placement.hpp"
#include "sartor/wardrobe/garment.hpp"

namespace sartor {

enum class FitMethod {
  binding,     // The garment keeps its cut, and is carried along by the skin.
  affixed,     // It follows the copies that it has of the body's vertices.
  shrinkwrap,  // It is too large, and is drawn in.
};

inline constexpr float smallest_size = 0.5F, largest_size = 2;

struct FitOptions {
  Shape shape;                    // Baked into the body before it is dressed.
  std::vector<std::string> skin;  // The body's meshes that clothes rest on. If none are named, they are worked out.
  BoneNames bones;
  PlacementHints placement;       // For the garments' files.
  std::optional<Scene> made_for;  // The body that the garments were modelled on, if it is another.
  FitMethod method = FitMethod::binding;
  float size = 1;  // Scales the garments' rest shapes.
  std::vector<std::string>
      rigid;                 // Meshes, materials or colours (see select_vertices) to keep rigid, besides those found.
  bool follows_keys = true;  // If not, garments get no keys and the body's own weights are baked in, which is faster.
  bool hide = false;         // Whether to set aside the faces of the body and of inner layers that never show.
  bool separate = false;     // Whether each garment is fitted as if worn alone, with what it covers in its binding.
};

// The body with the garments as its last parts, in the order given, which is from the innermost out. Those that it
// already wears stay under them.
Scene fit(Scene body, std::vector<Garment> garments, const FitOptions& options = {}, const Progress& progress = {});

}  // namespace sartor
