// What a game does with the files of `sartor fit --separate`. It links only Sartor::runtime.
//
//     wardrobe_example BODY.glb GARMENT.glb...
#include <fmt/format.h>

#include "sartor/io/file.hpp"
#include "sartor/io/gltf/read.hpp"
#include "sartor/wardrobe/avatar.hpp"
#include "sartor/wardrobe/refit.hpp"
#include "sartor/wardrobe/wobble.hpp"

int main(int count, char** arguments) try {
  using namespace sartor;
  if (count < 3) return fmt::print(stderr, "usage: wardrobe_example BODY.glb GARMENT.glb...\n"), 2;
  const auto load = [](const std::filesystem::path& path) { return read_gltf(read_file(path), path); };

  Avatar avatar(load(arguments[1]));
  for (const std::filesystem::path path : std::span(arguments + 2, count - 2))
    avatar.equip(make_garment(load(path), path.stem().string()));
  const Body& body = avatar.dressed().body;

  // In a character editor, whenever a slider moves.
  Refitter refitter(body);
  refitter.set(std::vector(refitter.sliders().size(), 0.5F));
  const std::vector<Vec3> rest = refitter.positions(std::ssize(body.parts) - 1);

  // In each frame, with the engine's own skinning matrices.
  Wobble wobble(body.parts.back());
  const std::vector<Vec3> posed = wobble.step(rest, std::vector<Affine>(body.skeleton.size()), 1 / 60.0F);

  for (const Part& part : body.parts)
    fmt::print("{}: {} faces shown, {} hidden\n", part.name, part.mesh.triangles.size(), part.hidden.triangles.size());
  fmt::print("the outer garment is {:.2f} m long\n", bounds(posed).size().y);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
