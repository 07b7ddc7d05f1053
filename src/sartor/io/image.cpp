#include "sartor/io/image.hpp"

#include <memory>

#include <png.h>
#include <turbojpeg.h>

#include "sartor/core/error.hpp"
#include "sartor/io/file.hpp"

namespace sartor {
namespace {

Image make_checked_image(std::uint32_t width, std::uint32_t height) {
  constexpr std::uint32_t largest_side = 16384;  // What graphics cards take. A header alone could ask for any size.
  if (width > largest_side || height > largest_side) throw Error("the picture is too large: {} by {}", width, height);
  return make_image(static_cast<int>(width), static_cast<int>(height));
}

Image decode_png(std::string_view bytes) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, void (*)(png_image*)> release(&png, png_image_free);
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) != 0) {
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    Image image = make_checked_image(png.width, png.height);
    if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) != 0) return image;
  }
  throw Error("the PNG is damaged or truncated ({})", png.message);
}

Image decode_jpeg(std::string_view bytes) {
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  int width = 0, height = 0, sampling = 0, space = 0;
  if (tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &sampling, &space) == 0) {
    Image image = make_checked_image(width, height);
    auto* pixels = reinterpret_cast<unsigned char*>(image.pixels.data());
    if (tjDecompress2(decoder.get(), data, bytes.size(), pixels, width, 0, height, TJPF_RGBA, 0) == 0) return image;
  }
  throw Error("the JPEG is damaged or truncated ({})", tjGetErrorStr2(decoder.get()));
}

}  // namespace

std::string_view image_media_type(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return "image/png";
  if (bytes.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  if (bytes.starts_with("RIFF") && bytes.size() > 12 && bytes.substr(8, 4) == "WEBP") return "image/webp";
  if (bytes.starts_with("\xABKTX 20")) return "image/ktx2";
  return "";
}

Image decode_image(std::string_view bytes) {
  const std::string_view type = image_media_type(bytes);
  if (type == "image/png") return decode_png(bytes);
  if (type == "image/jpeg") return decode_jpeg(bytes);
  throw Error("not a PNG or JPEG picture");
}

std::string encode_png(const Image& image) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.width),
                .height = static_cast<png_uint_32>(image.height),
                .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0) {
    throw Error("cannot encode the picture ({})", png.message);
  }
  bytes.resize(size);
  return bytes;
}

Image load_image(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  return blame(path.string(), [&] { return decode_image(bytes); });
}

void save_png(const std::filesystem::path& path, const Image& image) { write_file(path, encode_png(image)); }

}  // namespace sartor
