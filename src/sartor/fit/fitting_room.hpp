// A body made ready to be dressed: its skin in each shape that fitting passes through, and the ways between them.
#pragma once

#include "sartor/fit/body_change.hpp"
#include "sartor/fit/fit.hpp"

namespace sartor {

struct FittingRoom {
  Scene scene;  // In the shape that is asked for, with no faces hidden.
  bool had_hidden_faces = false;

  // Garments are modelled on the body as its file shows it. Their keys, like its own, count from its base mesh.
  std::shared_ptr<const Wearer> shown, base;
  std::optional<BodyChange> from_other;  // From the body that they were made for, to `shown`.
  BodyChange to_base;                    // From `shown`.

  // For affixing: the body as it came, and its skin with no key set.
  Body original;
  std::shared_ptr<const Wearer> unkeyed;

  std::vector<std::vector<Affine>> poses;  // Skinning matrices to rehearse weights in.
};

FittingRoom make_fitting_room(Scene body, const FitOptions& options, const Progress& progress);

}  // namespace sartor
