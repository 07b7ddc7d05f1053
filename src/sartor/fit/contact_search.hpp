// Finds where cloth comes too near the skin, an inner layer or itself, in any blend of the keys.
//
// Blends are far too many to list. But with a contact's normal held, its gap is linear in the sliders, so each probe on
// the cloth can climb key by key to its own worst blends. It keeps those from round to round, and tries a few at
// random.
#pragma once

#include "sartor/fit/obstacle.hpp"
#include "sartor/fit/probe.hpp"

namespace sartor {

class ContactSearch {
 public:
  // `clearances` are in metres, one a vertex, and the rest shape needs only `rest_share` of them.
  // The first obstacle is the skin. They must outlive this.
  ContactSearch(const Surface& sheet, std::span<const float> clearances, std::span<const Overlap> overlaps,
                std::span<const Obstacle> obstacles, float rest_share = 1);

  // The contacts that are broken or nearly so, with the sheet's vertices at `cloth`.
  std::vector<KeyContact> find(const KeyTable& cloth);

 private:
  std::span<const Obstacle> obstacles_;
  std::vector<ClothProbe> probes_;
  float rest_share_;
  int round_ = 0;
};

}  // namespace sartor
