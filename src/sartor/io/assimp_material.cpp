#include "sartor/io/assimp_material.hpp"

#include <assimp/scene.h>

#include "sartor/core/error.hpp"
#include "sartor/io/file.hpp"
#include "sartor/io/image.hpp"

namespace sartor {
namespace {

// Reads each picture once, from inside the model or beside it.
class Textures {
 public:
  Textures(const aiScene& source, const std::filesystem::path& path, const Progress& progress)
      : source_(source), path_(path), progress_(progress) {}

  // The first of those kinds that the material has; null, with a note, if it cannot be read.
  std::shared_ptr<const Texture> of(const aiMaterial& material, std::initializer_list<aiTextureType> kinds) {
    aiString name;
    if (std::ranges::none_of(kinds, [&](auto kind) { return material.GetTexture(kind, 0, &name) == AI_SUCCESS; }))
      return {};
    const auto [entry, is_new] = known_.try_emplace(name.C_Str());
    try {
      if (is_new) entry->second = read(entry->first);
    } catch (const Error& error) {
      progress_.note(fmt::format("going without texture '{}': {}", entry->first, error.what()));
    }
    return entry->second;
  }

 private:
  std::shared_ptr<const Texture> read(std::string name) const {
    std::string bytes;
    if (const aiTexture* embedded = source_.GetEmbeddedTexture(name.c_str())) {
      bytes.assign(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth);
    } else {
      std::erase(name, '"');
      const auto file = find_companion(path_, name);
      if (!file) throw Error("it is not in the model's folder");
      bytes = read_file(*file);
    }
    return std::make_shared<Texture>(Texture{decode_image(bytes), std::move(bytes)});
  }

  const aiScene& source_;
  const std::filesystem::path& path_;
  const Progress& progress_;
  std::map<std::string, std::shared_ptr<const Texture>> known_;
};

bool has_alpha(const Image& image) {
  return std::ranges::any_of(image.pixels, [](Pixel pixel) { return pixel.a < 255; });
}

// glTF has no opacity map, so its alpha, or failing that its grey, becomes the colour texture's alpha.
std::shared_ptr<const Texture> with_opacity(const Texture* colour, const Image& opacity) {
  Image image = colour != nullptr ? colour->image : make_image(opacity.width, opacity.height, {255, 255, 255, 255});
  const auto channel = has_alpha(opacity) ? &Pixel::a : &Pixel::g;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      image.at(x, y).a = opacity.at(x * opacity.width / image.width, y * opacity.height / image.height).*channel;
    }
  }
  return std::make_shared<Texture>(Texture{std::move(image), ""});
}

float number_or(const aiMaterial& material, const char* key, unsigned type, unsigned index, float fallback) {
  float number = 0;
  return material.Get(key, type, index, number) == AI_SUCCESS && std::isfinite(number) ? number : fallback;
}

Material read_material(const aiMaterial& source, Textures& textures) {
  Material material{.name = source.GetName().C_Str(), .double_sided = true};  // None of these formats culls faces.
  material.colour_texture = textures.of(source, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
  material.normal_texture = textures.of(source, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA});

  // A texture replaces the colour, which exporters leave at anything from black to white.
  aiColor3D colour(1, 1, 1);
  if (!material.colour_texture) source.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
  const float opacity = number_or(source, AI_MATKEY_OPACITY, 1);
  material.colour = {colour.r, colour.g, colour.b, opacity > 0 ? opacity : 1};  // Some write 0 for opaque.
  if (material.colour.w < 1) material.alpha_mode = AlphaMode::blend;
  if (const auto map = textures.of(source, {aiTextureType_OPACITY})) {
    if (map != material.colour_texture)
      material.colour_texture = with_opacity(material.colour_texture.get(), map->image);
    if (has_alpha(material.colour_texture->image)) material.alpha_mode = AlphaMode::blend;
  }

  // The inverse of how Blender writes roughness as a Phong exponent.
  const float exponent = number_or(source, AI_MATKEY_SHININESS, 0);
  if (exponent > 0) material.roughness = std::max(1 - std::sqrt(exponent / 1000), 0.2F);
  const float roughness = number_or(source, AI_MATKEY_ROUGHNESS_FACTOR, 0);
  if (roughness > 0 && roughness < 1) material.roughness = roughness;
  material.metallic = number_or(source, AI_MATKEY_METALLIC_FACTOR, 0);
  return material;
}

// assimp makes one up for faces that have none.
bool is_made_up(const aiMaterial& material) {
  const std::string name = material.GetName().C_Str();
  return (name.empty() || name == AI_DEFAULT_MATERIAL_NAME) && material.GetTextureCount(aiTextureType_DIFFUSE) == 0;
}

}  // namespace

void read_assimp_materials(const aiScene& source, const std::filesystem::path& path, const Progress& progress,
                           Scene& scene) {
  Textures textures(source, path, progress);
  std::map<int, int> ours;
  for (Part& part : scene.body.parts) {
    for (int& material : part.mesh.materials) {
      const auto [entry, is_new] = ours.try_emplace(material, -1);
      if (is_new && material < source.mNumMaterials && !is_made_up(*source.mMaterials[material])) {
        entry->second = static_cast<int>(scene.materials.size());
        scene.materials.push_back(read_material(*source.mMaterials[material], textures));
      }
      material = entry->second;
    }
  }
}

}  // namespace sartor
