#include "sartor/io/scene_file.hpp"

#include "sartor/core/error.hpp"
#include "sartor/io/assimp.hpp"
#include "sartor/io/bvh.hpp"
#include "sartor/io/file.hpp"
#include "sartor/io/gltf/read.hpp"
#include "sartor/io/words.hpp"

namespace sartor {
namespace {

Scene decode(std::string_view bytes, const std::filesystem::path& path, const Progress& progress) {
  if (bytes.empty()) throw Error("the file is empty");
  const std::string extension = extension_of(path);
  if (extension == ".glb" || extension == ".gltf" || extension == ".vrm") return read_gltf(bytes, path, progress);
  if (extension == ".fbx" || extension == ".obj" || extension == ".ply") return read_with_assimp(bytes, path, progress);
  if (extension == ".bvh") return read_bvh(bytes, path.stem().string());
  throw Error("unknown kind of file; expected .glb, .gltf, .vrm, .fbx, .obj, .ply or .bvh");
}

}  // namespace

Scene load_scene(const std::filesystem::path& path, const Progress& progress) {
  const std::string bytes = read_file(path);
  Progress naming_file = progress;
  naming_file.note = [&](std::string_view line) { progress.note(fmt::format("{}: {}", path.string(), line)); };
  Scene scene = blame(path.string(), [&] { return decode(without_byte_order_mark(bytes), path, naming_file); });
  scene.origin = path.string();
  return scene;
}

void save_scene(const std::filesystem::path& path, const Scene& scene) {
  if (extension_of(path) != ".glb") throw Error("{}: models are written only as .glb", path.string());
  write_file(path, encode_glb(scene));
}

}  // namespace sartor
