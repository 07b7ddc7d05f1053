// glTF's materials and images.
#pragma once

#include <functional>

#include "sartor/io/gltf/document.hpp"

namespace sartor::gltf {

// In the order of AlphaMode.
inline constexpr std::array<std::string_view, 3> alpha_mode_names{"OPAQUE", "MASK", "BLEND"};

// Which UVs a texture uses, and KHR_texture_transform's map of (u, v, 0). A Mesh's UVs have that map applied.
struct UvMapping {
  int set = 0;
  Affine map;

  Vec2 operator()(Vec2 uv) const {
    const Vec3 mapped = map * Vec3{uv.x, uv.y, 0};
    return {mapped.x, mapped.y};
  }
};

// A material's reference to its colour texture, or null.
const Json& colour_reference(const Json& material);
// That to its colour texture, or failing that to its normal texture: the one whose UVs a Mesh holds.
const Json& main_reference(const Json& material);
UvMapping uv_mapping(const Json& reference);
// Null unless we have its pixels.
std::shared_ptr<const Texture> texture_of(const SourceDocument& document, const Json& reference);

// Visits every texture reference in a material, its extensions' too, and erases those for which `keep` is false.
void filter_references(Json& material, const std::function<bool(Json& reference)>& keep);

// Fills `document.images`. One that cannot be read is noted, and the materials go without it.
void read_images(SourceDocument& document, const std::filesystem::path& path, const Progress& progress);
std::vector<Material> read_materials(const std::shared_ptr<const SourceDocument>& document);

}  // namespace sartor::gltf
