// Times fitting and the runtime, and measures poke-through in blends of keys that are drawn at random.
//
//     ./run bench fit [BODY GARMENT...]
#include <random>

#include <fmt/format.h>

#include "sartor/body/part_edits.hpp"
#include "sartor/fit/fit.hpp"
#include "sartor/fit/quality.hpp"
#include "sartor/geometry/remesh.hpp"
#include "sartor/geometry/subdivide.hpp"
#include "sartor/jobs/load.hpp"
#include "sartor/wardrobe/avatar.hpp"
#include "sartor/wardrobe/refit.hpp"
#include "sartor/wardrobe/wobble.hpp"

namespace sartor {
namespace {

// The median, in seconds.
template <class Work>
double time_of(int runs, const Work& work) {
  std::vector<double> times;
  for (int run = 0; run < runs; ++run) {
    const Stopwatch watch;
    work(run);
    times.push_back(watch.seconds());
  }
  std::ranges::sort(times);
  return times[runs / 2];
}

// As a character editor has them: each swells or shrinks a region by up to 4 cm, on both sides of the body.
Scene with_keys(Scene scene, int count) {
  Part& part = scene.body.parts[0];
  const std::vector<Vec3>& positions = part.mesh.positions;
  std::minstd_rand random;
  for (const float height = bounds(positions).size().y; part.keys.size() < count;) {
    const Vec3 centre = positions[random() % positions.size()];
    if (centre.y < 0.2F * height || centre.y > 0.83F * height || std::abs(centre.x) > 0.18F * height) continue;
    const float radius = 0.06F + 0.001F * (random() % 100), swelling = (random() % 3 == 0 ? -0.1F : 0.25F) * radius;
    ShapeKey key{fmt::format("local{}", part.keys.size())};
    for (int vertex = 0; vertex < positions.size(); ++vertex) {
      const Vec3 from = positions[vertex], mirrored{std::copysign(centre.x, from.x), centre.y, centre.z};
      key.positions.push_back(part.mesh.normals[vertex] * (swelling * smoothstep(radius, 0, distance(from, mirrored))));
    }
    part.keys.push_back(std::move(key));
  }
  return scene;
}

// With about so many vertices.
Garment refined(Garment garment, int count) {
  Mesh& mesh = garment.part.mesh;
  const Mesh coarse = mesh;
  for (float edge = 2.5F * even_edge_length(area(coarse), count); mesh.positions.size() < 0.95 * count; edge *= 0.97F)
    mesh = subdivide(coarse, edge);
  return garment;
}

// The share of blends of three to six keys in which at most 0.02% of the cloth is under skin that shows.
float clean_share(const Body& body, bool at_full_strength) {
  constexpr int blends = 100;
  const Humanoid bones = find_bones(body);
  const QualityGauge gauge(body, find_garment_parts(body, bones), make_skin(body, bones, find_skin_parts(body, bones)));
  Refitter refitter(body);
  std::minstd_rand random(7);
  int clean = 0;
  for (int blend = 0; blend < blends; ++blend) {
    std::vector<float> sliders(refitter.sliders().size());
    for (int key = 0; key < std::min<int>(3 + blend % 4, sliders.size()); ++key)
      sliders[key] = at_full_strength ? 1 : (random() % 100) / 100.0F;
    std::ranges::shuffle(sliders, random);
    refitter.set(sliders);
    std::vector<std::vector<Vec3>> parts;
    for (int part = 0; part < body.parts.size(); ++part) parts.push_back(refitter.positions(part));
    clean += gauge.measure(parts).poke_share <= 2.01e-4F ? 1 : 0;
  }
  return 1.0F * clean / blends;
}

void bench_keys(const Scene& body, const Garment& garment) {
  for (const int keys : {0, 100}) {
    const Scene keyed = with_keys(body, keys);
    Scene dressed;
    const double seconds = time_of(1, [&](int) { dressed = fit(keyed, {garment}); });
    fmt::print("{:3} keys: {:.2f} s; clean in {:.0f}% of blends at full strength and {:.0f}% of fractional ones\n",
               keyed.body.parts[0].keys.size(), seconds, 100 * clean_share(dressed.body, true),
               100 * clean_share(dressed.body, false));
  }
}

void bench_sizes(const Scene& body, const Garment& garment) {
  for (const int count : {5000, 20'000, 200'000}) {
    const Garment fine = refined(garment, count);
    Scene dressed;
    const double seconds = time_of(1, [&](int) { dressed = fit(body, {fine}); });
    fmt::print("{:6} vertices: {:.2f} s; clean in {:.0f}% of fractional blends\n", fine.part.mesh.positions.size(),
               seconds, 100 * clean_share(dressed.body, false));
  }
}

void bench_runtime(const Scene& body, std::vector<Garment> garments) {
  garments[0] = refined(garments[0], 5000);
  Garment affixed = garments[0];
  affixed.loose_points = body.body.parts[0].mesh.positions;
  const Scene wardrobe = fit(body, garments, {.separate = true});
  Avatar avatar(body);
  const auto time_equipping = [&](const Garment& garment) {
    const double seconds =
        time_of(9, [&](int) { Avatar(avatar).equip(garment); }) - time_of(9, [&](int) { Avatar{avatar}; });
    fmt::print("equip {} ({} vertices) over {} others: {:.1f} ms\n", garment.part.name,
               garment.part.mesh.positions.size(), avatar.dressed().body.parts.size() - body.body.parts.size(),
               1000 * seconds);
  };
  affixed.part.name += ", affixed";
  time_equipping(affixed);
  for (const Part& part : std::span(wardrobe.body.parts).last(garments.size())) {
    const Garment garment{part.name, part, wardrobe.body.skeleton, wardrobe.materials};
    time_equipping(garment);
    avatar.equip(garment);
  }

  const Body& dressed = avatar.dressed().body;
  const int part = std::ssize(body.body.parts);
  Refitter refitter(dressed);
  const std::vector<float> sliders(refitter.sliders().size(), 0.5F);
  const std::vector<Vec3> scales(dressed.skeleton.size(), {1.1F, 1, 1.1F});
  std::vector<Vec3> rest;
  fmt::print("refit to {} sliders and bone scales: {:.3f} ms\n", sliders.size(), 1000 * time_of(201, [&](int) {
                                                                                   refitter.set(sliders, scales);
                                                                                   rest = refitter.positions(part);
                                                                                 }));
  Wobble wobble(dressed.parts[part]);
  std::vector<Affine> matrices(dressed.skeleton.size());
  fmt::print("wobble: {:.3f} ms a frame\n", 1000 * time_of(201, [&](int frame) {
                                              for (Affine& matrix : matrices)
                                                matrix.translation.x = std::sin(0.2F * frame);
                                              wobble.step(rest, matrices, 1 / 60.0F);
                                            }));
}

}  // namespace
}  // namespace sartor

int main(int count, char** arguments) try {
  using namespace sartor;
  std::vector<std::string> words(arguments + 1, arguments + count);
  if (words.size() < 2) words = {"mannequin", "skirt", "dress"};
  const Scene body = load_body(words[0]);
  std::vector<Garment> garments;
  for (const std::string& name : std::span(words).subspan(1)) garments.push_back(load_garment(name, {}, &body));
  bench_keys(body, garments[0]);
  bench_sizes(body, garments[0]);
  bench_runtime(body, garments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
