// PNG and JPEG pictures.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "sartor/core/image.hpp"

namespace sartor {

// "image/png", "image/jpeg", "image/webp" or "image/ktx2", by the first bytes; empty for anything else.
std::string_view image_media_type(std::string_view bytes);

// PNG or JPEG.
Image decode_image(std::string_view bytes);
std::string encode_png(const Image& image);

Image load_image(const std::filesystem::path& path);
void save_png(const std::filesystem::path& path, const Image& image);

}  // namespace sartor
