// A line of text on a picture.
#pragma once

#include <string_view>

#include "sartor/core/image.hpp"

namespace sartor {

// In white capitals 10 pixels high, cut off at `width`. Anything but ASCII letters, digits and a few signs is a dot.
void draw_caption(std::string_view text, int left, int top, int width, Image& image);

}  // namespace sartor
