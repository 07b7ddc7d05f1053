#include "sartor/io/gltf/material.hpp"

#include "sartor/core/parallel.hpp"
#include "sartor/io/image.hpp"

namespace sartor::gltf {
namespace {

// An older way to state a material, which wins where it is present.
const Json& glossy(const Json& material) {
  return find(material, {"extensions", "KHR_materials_pbrSpecularGlossiness"});
}

// -1 if there is none, or none but in an extension's format.
int image_of(const Json& root, const Json& reference) {
  if (reference.is_null()) return -1;
  const Json& source = find(element(root, "textures", reference.at("index")), {"source"});
  return source.is_null() ? -1 : index_into(root, "images", source);
}

Texture read_image(const SourceDocument& document, const Json& image, bool shown, const std::filesystem::path& path) {
  Texture texture;
  texture.encoded = image.contains("uri") ? fetch(image.at("uri"), path) : view_bytes(document, image.at("bufferView"));
  if (shown || image_media_type(texture.encoded).empty()) texture.image = decode_image(texture.encoded);
  return texture;
}

Material read_material(const SourceDocument& document, const Json& json) {
  const Json &metal = find(json, {"pbrMetallicRoughness"}), &gloss = glossy(json);
  const bool is_metal = gloss.is_null();
  const std::vector<float> colour =
      numbers_or(is_metal ? find(metal, {"baseColorFactor"}) : find(gloss, {"diffuseFactor"}), {1, 1, 1, 1});
  const auto mode = std::ranges::find(alpha_mode_names, text_or(find(json, {"alphaMode"}), "OPAQUE"));
  if (mode == alpha_mode_names.end()) throw Error("{} is not an alpha mode", json.at("alphaMode").dump());
  return {.name = text_or(find(json, {"name"})),
          .colour = {colour[0], colour[1], colour[2], colour[3]},
          .colour_texture = texture_of(document, colour_reference(json)),
          .normal_texture = texture_of(document, find(json, {"normalTexture"})),
          .roughness = is_metal ? number_or(find(metal, {"roughnessFactor"}), 1)
                                : 1 - number_or(find(gloss, {"glossinessFactor"}), 1),
          .metallic = is_metal ? number_or(find(metal, {"metallicFactor"}), 1) : 0,
          .alpha_mode = static_cast<AlphaMode>(mode - alpha_mode_names.begin()),
          .alpha_cutoff = number_or(find(json, {"alphaCutoff"}), 0.5F),
          .transmits = number_or(find(json, {"extensions", "KHR_materials_transmission", "transmissionFactor"}), 0) > 0,
          .double_sided = json.value("doubleSided", false)};
}

}  // namespace

const Json& colour_reference(const Json& material) {
  return glossy(material).is_null() ? find(material, {"pbrMetallicRoughness", "baseColorTexture"})
                                    : find(glossy(material), {"diffuseTexture"});
}

const Json& main_reference(const Json& material) {
  return colour_reference(material).is_null() ? find(material, {"normalTexture"}) : colour_reference(material);
}

UvMapping uv_mapping(const Json& reference) {
  const Json& transform = find(reference, {"extensions", "KHR_texture_transform"});
  const float set = number_or(find(transform, {"texCoord"}), number_or(find(reference, {"texCoord"}), 0));
  if (set < 0 || set > 31) throw Error("a texture uses UV set {}", set);
  const std::vector<float> offset = numbers_or(find(transform, {"offset"}), {0, 0});
  const std::vector<float> scale = numbers_or(find(transform, {"scale"}), {1, 1});
  const Quat turn = rotation_about({0, 0, -1}, number_or(find(transform, {"rotation"}), 0));  // V runs down.
  return {static_cast<int>(set), to_affine({{offset[0], offset[1], 0}, turn, {scale[0], scale[1], 1}})};
}

std::shared_ptr<const Texture> texture_of(const SourceDocument& document, const Json& reference) {
  const int image = image_of(document.json, reference);
  return image < 0 ? nullptr : document.images[image];
}

void filter_references(Json& material, const std::function<bool(Json&)>& keep) {
  if (!material.is_object()) return;
  for (auto item = material.begin(); item != material.end();) {
    const bool is_reference = item.key().ends_with("Texture") && item->contains("index");
    if (!is_reference && item.key() != "extras") filter_references(*item, keep);
    item = is_reference && !keep(*item) ? material.erase(item) : std::next(item);
  }
}

void read_images(SourceDocument& document, const std::filesystem::path& path, const Progress& progress) {
  Json& root = document.json;
  const Json& images = find(root, {"images"});
  std::vector<bool> shown(images.size());
  for (const Json& material : find(root, {"materials"})) {
    for (const int image :
         {image_of(root, colour_reference(material)), image_of(root, find(material, {"normalTexture"}))}) {
      if (image >= 0) shown[image] = true;
    }
  }

  document.images.resize(images.size());
  std::vector<std::string> failures(images.size());
  parallel_for(static_cast<int>(images.size()), 1, [&](int index) {
    try {
      document.images[index] = std::make_shared<Texture>(read_image(document, images.at(index), shown[index], path));
    } catch (const Error& error) {
      failures[index] = fmt::format("going without image {}: {}", index, error.what());
    }
  });
  for (const std::string& failure : failures) {
    if (!failure.empty()) progress.note(failure);
  }

  if (!root.contains("materials")) return;
  for (Json& material : root["materials"]) {
    filter_references(material, [&](const Json& reference) {
      return image_of(root, reference) < 0 || texture_of(document, reference) != nullptr;
    });
  }
}

std::vector<Material> read_materials(const std::shared_ptr<const SourceDocument>& document) {
  std::vector<Material> materials;
  for (const Json& json : find(document->json, {"materials"})) {
    Material material = read_material(*document, json);
    material.document = document;
    material.source = static_cast<int>(materials.size());
    materials.push_back(std::move(material));
  }
  return materials;
}

}  // namespace sartor::gltf
