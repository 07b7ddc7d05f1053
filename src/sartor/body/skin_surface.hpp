// The part of a body that clothes rest on, as one welded surface.
#pragma once

#include "sartor/body/humanoid.hpp"

namespace sartor {

struct Skin {
  Surface surface;                          // In the rest pose, wound outward.
  std::vector<Influences> influences;       // One a vertex; all on joint 0 if the body has no rig.
  std::vector<bool> on_arm;                 // One a vertex. Hands count.
  std::vector<bool> on_head;                // One a vertex.
  std::vector<std::array<int, 2>> sources;  // For each vertex, the part and the vertex of it that it came from.
  std::vector<std::vector<int>> vertices;   // For each vertex of each part that is skin, the one that it became, or -1.
  std::vector<ShapeKey> keys;               // Those of its parts, without normals.
};

// The parts named, or if none are, all but garments, hair, eyes, teeth and props.
std::vector<int> find_skin_parts(const Body& body, const Humanoid& humanoid, std::span<const std::string> names = {});

// The parts that Sartor has fitted. In a file that it has not dressed: those that are not named as skin, or if none
// are, that are neither sewn to the main part nor hair or eyes.
std::vector<int> find_garment_parts(const Body& body, const Humanoid& humanoid, std::span<const std::string> skin = {});

// Hidden faces count.
Skin make_skin(const Body& body, const Humanoid& humanoid, std::span<const int> parts);

// The skin's vertices, given those of all the body's parts in some other shape or pose.
std::vector<Vec3> skin_positions(const Skin& skin, std::span<const std::vector<Vec3>> part_positions);

}  // namespace sartor
