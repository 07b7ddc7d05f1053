// Biovision motion capture files.
#pragma once

#include <string_view>

#include "sartor/scene/scene.hpp"

namespace sartor {

// A skeleton at zero rotation, with each End Site as a leaf named "<parent>_end", and one clip of every frame.
Scene read_bvh(std::string_view text, std::string clip_name);

}  // namespace sartor
