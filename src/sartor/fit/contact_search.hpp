// Finds where cloth comes too near the skin, an inner layer or itself, in any blend of the keys.
//
// Blends are far too many to list. But with a contact's normal held, its gap is linear in the sliders, so each probe on
// the cloth can climb key by key to its own worst blends. It keeps those from round to round, and tries a few at
// random.
#pragma once

#include "sartor/fit/obstacle.hpp"

namespace sartor {

// Asks that, in one blend, normal · Σ shares × vertices be at least `least`.
struct KeyContact {
  std::array<int, 4> vertices{};
  std::array<float, 4> shares{};
  Blend blend;
  Vec3 normal;
  float least = 0;
  float stiffness = 0;
  float slack = infinity;  // m by which it was met when it was found.
};

inline Vec3 point_of(const KeyContact& contact, const KeyTable& cloth) {
  Vec3 point;
  for (int k = 0; k < 4; ++k) {
    if (contact.shares[k] != 0) point += cloth.at(contact.vertices[k], contact.blend) * contact.shares[k];
  }
  return point;
}

// A vertex that lies over a triangle of the same garment, and is to stay on its side of it.
struct Overlap {
  int vertex, triangle;
  Vec3 barycentric;
  float gap;  // m along the triangle's normal.
};

class ContactSearch {
 public:
  // `clearances` are in metres, one a vertex, and the rest shape needs only `rest_share` of them.
  // The first obstacle is the skin. They must outlive this.
  ContactSearch(const Surface& sheet, std::span<const float> clearances, std::span<const Overlap> overlaps,
                std::span<const Obstacle> obstacles, float rest_share = 1);
  ~ContactSearch();

  // The contacts that are broken or nearly so, with the sheet's vertices at `cloth`.
  std::vector<KeyContact> find(const KeyTable& cloth);

 private:
  struct Probe;
  class Climber;

  std::span<const Obstacle> obstacles_;
  std::vector<Probe> probes_;  // For each obstacle one at each vertex; then those between vertices, and the overlaps.
  float rest_share_;
  int round_ = 0;
};

}  // namespace sartor
