// Turns what a user names, a file or a built-in, into a body, a garment or a motion.
#pragma once

#include "sartor/core/progress.hpp"
#include "sartor/wardrobe/garment.hpp"

namespace sartor {

// A built-in garment is cut for `wearer`, or else for the mannequin.
Scene load(const std::string& name, const Progress& progress = {}, const Scene* wearer = nullptr);

// As load, but it must have a mesh. One whose height makes no sense in metres is converted.
Scene load_body(const std::string& name, const Progress& progress = {});

// As load, with all the file's meshes as one part that is named after the file.
Garment load_garment(const std::string& name, const Progress& progress = {}, const Scene* wearer = nullptr);

}  // namespace sartor
