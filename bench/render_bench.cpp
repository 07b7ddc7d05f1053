// Prints how many 1280×720 frames a second the renderer draws of the dressed mannequin, for each instruction set.
#include <ctime>

#include <fmt/format.h>

#include "sartor/core/progress.hpp"
#include "sartor/jobs/dress.hpp"
#include "sartor/jobs/fit.hpp"
#include "sartor/jobs/load.hpp"
#include "sartor/render/framing.hpp"
#include "sartor/render/renderer.hpp"

namespace sartor {
namespace {

void measure(const Scene& scene) {
  constexpr int frames = 30;
  const auto positions = posed_positions(scene.body, {}, 0);
  const std::vector<Outline> motion(frames, Outliner(scene.body)(positions));
  const std::vector<Camera> cameras = follow(motion, {.turntable = true});
  Renderer renderer(scene, {});
  renderer.render(positions, cameras[0]);

  const Stopwatch watch;
  const std::clock_t began = std::clock();
  for (const Camera& camera : cameras) renderer.render(positions, camera);
  fmt::print("{:8} {} threads {:6.1f} frames a second {:6.1f} ms of processor time each\n", name_of(instruction_set()),
             thread_count(), frames / watch.seconds(), 1e3 * (std::clock() - began) / CLOCKS_PER_SEC / frames);
}

}  // namespace
}  // namespace sartor

int main() {
  using namespace sartor;
  Dressing dressing{"mannequin", {"dress"}, {}, {}, {.follows_keys = false}};
  Outfit outfit = make_outfit(fit(dressing));
  add_cloth(outfit);
  const Scene& scene = outfit.scene;
  for (const Part& part : scene.body.parts) fmt::print("{}: {} triangles\n", part.name, part.mesh.triangles.size());
  for (const InstructionSet set : supported_instruction_sets()) {
    set_instruction_set(set);
    measure(scene);
  }
  set_thread_count(1);
  measure(scene);
}
