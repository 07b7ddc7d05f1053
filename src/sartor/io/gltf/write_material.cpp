#include "sartor/io/gltf/write_material.hpp"

#include "sartor/io/gltf/material.hpp"
#include "sartor/io/image.hpp"

namespace sartor::gltf {
namespace {

class MaterialWriter {
 public:
  // The source's images keep their places, since extensions refer to them. One that was missing becomes a white dot.
  explicit MaterialWriter(Output& output) : output_(output) {
    const Texture white{make_image(1, 1, {255, 255, 255, 255}), ""};
    for (int index = 0; index < output.source.images.size(); ++index) {
      const Texture* texture = output.source.images[index].get();
      const Json stored = store(texture != nullptr ? *texture : white);
      output.json["images"][index].erase("uri");
      output.json["images"][index].update(stored);
      images_[texture] = index;
    }
  }

  Json write(const Material& material) {
    Json json = Json::object();
    const SourceDocument& origin = material.document ? *material.document : output_.source;
    if (material.document) json = element(origin.json, "materials", material.source);
    const bool same_colour = material.colour_texture == texture_of(origin, colour_reference(json));
    const bool same_normals = material.normal_texture == texture_of(origin, find(json, {"normalTexture"}));
    if (&origin != &output_.source) adopt(json, origin);

    write_factors(material, json);
    if (!same_colour) refer(json["pbrMetallicRoughness"], "baseColorTexture", material.colour_texture.get());
    if (!same_normals) refer(json, "normalTexture", material.normal_texture.get());
    return json;
  }

 private:
  Json store(const Texture& texture) {
    const std::string made = texture.encoded.empty() ? encode_png(texture.image) : "";
    const std::string_view bytes = texture.encoded.empty() ? made : texture.encoded;
    return {{"bufferView", output_.add_view(bytes)}, {"mimeType", image_media_type(bytes)}};
  }

  int image(const Texture& texture) {
    const auto [entry, is_new] = images_.try_emplace(&texture);
    if (is_new) entry->second = push(output_.json, "images", store(texture));
    return entry->second;
  }

  void refer(Json& owner, const char* key, const Texture* texture) {
    if (texture == nullptr) {
      owner.erase(key);
    } else {
      owner[key]["index"] = push_once(output_.json, "textures", {{"source", image(*texture)}});
    }
  }

  // Brings over what a material from another document refers to. Its mesh has only one set of UVs, so textures that
  // need another are left behind.
  void adopt(Json& material, const SourceDocument& origin) {
    const int set = uv_mapping(main_reference(material)).set;
    filter_references(material, [&](Json& reference) {
      const std::shared_ptr<const Texture> texture = texture_of(origin, reference);
      if (!texture || uv_mapping(reference).set != set) return false;
      Json copy{{"source", image(*texture)}};
      const Json sampler = find(element(origin.json, "textures", reference["index"]), {"sampler"});
      if (!sampler.is_null())
        copy["sampler"] = push_once(output_.json, "samplers", element(origin.json, "samplers", sampler));
      reference["index"] = push_once(output_.json, "textures", copy);
      return true;
    });
    const std::string text = material.dump();
    for (const Json& extension : find(origin.json, {"extensionsUsed"})) {
      if (text.find(extension.dump()) != std::string::npos) push_once(output_.json, "extensionsUsed", extension);
    }
  }

  static void write_factors(const Material& material, Json& json) {
    const auto unit = [](float value) { return std::clamp(value, 0.0F, 1.0F); };
    const Vec4 colour = material.colour;
    if (!material.name.empty()) json["name"] = material.name;
    Json& metal = json["pbrMetallicRoughness"];
    metal["baseColorFactor"] = {unit(colour.x), unit(colour.y), unit(colour.z), unit(colour.w)};
    metal["roughnessFactor"] = unit(material.roughness);
    metal["metallicFactor"] = unit(material.metallic);
    json["doubleSided"] = material.double_sided;
    json["alphaMode"] = alpha_mode_names[static_cast<int>(material.alpha_mode)];
    json.erase("alphaCutoff");
    if (material.alpha_mode == AlphaMode::mask) json["alphaCutoff"] = std::max(material.alpha_cutoff, 0.0F);
  }

  Output& output_;
  std::map<const Texture*, int> images_;
};

// VRM 0.x lists every material a second time, in the same order.
void list_for_vrm(Json& root) {
  if (!find(root, {"extensions", "VRM", "materialProperties"}).is_array()) return;
  Json& listed = root["extensions"]["VRM"]["materialProperties"];
  while (listed.size() < find(root, {"materials"}).size()) {
    Json entry{{"name", root["materials"][listed.size()].value("name", "")}, {"shader", "VRM_USE_GLTFSHADER"}};
    for (const char* key : {"floatProperties", "vectorProperties", "textureProperties", "keywordMap", "tagMap"}) {
      entry[key] = Json::object();
    }
    listed.push_back(std::move(entry));
  }
}

}  // namespace

std::vector<int> write_materials(Output& output, std::span<const Material> materials) {
  MaterialWriter writer(output);
  std::vector<int> indices;
  for (const Material& material : materials) {
    Json json = writer.write(material);
    const bool in_place =
        material.document.get() == &output.source && std::ranges::count(indices, material.source) == 0;
    indices.push_back(in_place ? material.source : push(output.json, "materials", nullptr));
    output.json["materials"][indices.back()] = std::move(json);
  }
  list_for_vrm(output.json);
  return indices;
}

}  // namespace sartor::gltf
