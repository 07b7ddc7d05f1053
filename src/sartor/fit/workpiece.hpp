// One garment on its way onto a body: the sheet that is solved, and the artist's mesh that rides on it.
#pragma once

#include "sartor/fit/body_change.hpp"
#include "sartor/fit/key_solver.hpp"
#include "sartor/garment/proxy.hpp"

namespace sartor {

class Workpiece {
 public:
  // The part lies on `made_on`, with its own keys at their weights.
  Workpiece(Part part, const Wearer& made_on);

  // Carries the rest shape from the body that it is on to one that has changed, and scales it about its top.
  void carry(const BodyChange& change, const Wearer& to, float size, const Progress& progress);
  void shrink_onto(const Wearer& wearer, const Progress& progress);
  // Lets it out until it is at least `clearance` (m) off the skin.
  void ease(const Wearer& wearer, float clearance, const Progress& progress);
  // Where it stands outside a garment that is worn over it.
  void press_under(const KeyedSurface& outer, const Wearer& wearer);

  // The part with its rest shape and those of `keys` that move it, clear of the skin and of `layers`, which are fitted.
  // A key that it has of its own changes only as far as contact needs.
  Part solve(const Wearer& wearer, std::span<const ShapeKey> keys, std::span<const Part* const> layers,
             const Progress& progress);
  // For the part that `solve` gave. `poses` are skinning matrices in which it should stay outside the skin.
  std::vector<Influences> find_weights(const Wearer& wearer, std::span<const std::vector<Affine>> poses) const;

  const Surface& sheet() const { return proxy_.sheet; }

 private:
  KeyProblem pose_problem(std::span<const SkinSpot> spots, int keys) const;
  std::vector<Vec3> on_sheet(const std::vector<Vec3>& values) const;
  void settle(KeyProblem problem, const Wearer& wearer, const Progress& progress);

  Part part_;
  Proxy proxy_;
  std::vector<Link> ties_;
  std::vector<float> clearances_, holds_;
  std::vector<std::pair<Triangle, Vec3>> sources_;  // For each vertex of the sheet, its place on the artist's mesh.
  std::vector<int> locks_;                          // Empty unless it was shrunk.
  bool is_clear_ = false;                           // Of the skin, at rest.
};

}  // namespace sartor
