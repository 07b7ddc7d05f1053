// Points on a sheet at which its contacts are looked for.
#pragma once

#include "sartor/geometry/key_table.hpp"

namespace sartor {

inline constexpr float contact_margin = 0.003F;  // m. Contacts with more slack than this are of no interest.

// Sums of many keys may be impossible to clear, and must not spoil the plainer blends.
inline float importance(const Blend& blend) { return blend.size < 2 ? 1 : blend.size < 4 ? 0.5F : 0.25F; }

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

// A contact, with where it was found.
struct Touch {
  KeyContact contact;
  Vec3 point;         // Of the cloth.
  int triangle = -1;  // Of the obstacle.
  Vec3 barycentric;
};

struct ClothProbe {
  enum class Kind { vertex, edge, face, overlap } kind;
  int obstacle;
  Triangle corners;
  Vec3 barycentric;
  float clearance;  // For an overlap, negative behind the triangle.
  float stiffness;
  float sag = 0;        // How much nearer than all its corners it may be.
  float diligence = 1;  // The share of rounds in which it looks for new blends. Less where its neighbours are close.
  int vertex = 0;       // Of an overlap.

  std::vector<Touch> touches;  // The tightest first.
  bool is_in_crevice = false;  // In any blend so far.
  bool was_surprised = true;   // Whether a new blend was found broken in the last round.

  float slack() const { return touches.empty() ? infinity : touches[0].contact.slack; }
};

// For each obstacle one at each vertex, in order; then those between vertices, and the overlaps.
// `clearances` are from the first obstacle, which is the skin.
std::vector<ClothProbe> place_probes(const Surface& sheet, std::span<const float> clearances,
                                     std::span<const Overlap> overlaps, int obstacles);

}  // namespace sartor
