// Bodies for cloth to rest on.
#pragma once

#include "sartor/body/skin_surface.hpp"

namespace sartor::test {

inline Skin skin_of(const Body& body) {
  const Humanoid bones = find_bones(body);
  return make_skin(body, bones, find_skin_parts(body, bones));
}

// With no rig.
inline Skin skin_of(Mesh mesh) { return skin_of(Body{.parts = {{.mesh = std::move(mesh)}}}); }

}  // namespace sartor::test
