// Writes binary glTF.
#pragma once

#include "sartor/scene/scene.hpp"

namespace sartor {

// A scene that was read from glTF is written as that document with our changes, so the rest survives.
std::string encode_glb(const Scene& scene);

}  // namespace sartor
