// Garments for the mannequin, and ways to see how they sit.
#pragma once

#include "sartor/body/shape.hpp"
#include "sartor/builtin/builtin.hpp"
#include "sartor/fit/fit.hpp"
#include "sartor/fit/quality.hpp"
#include "sartor/geometry/weld.hpp"
#include "support/shapes.hpp"
#include "support/wearers.hpp"

namespace sartor::test {

inline Garment garment_of(Mesh mesh, std::string name = "garment") {
  return make_garment(make_scene({std::move(mesh)}), std::move(name));
}

// A coarse tube round the trunk, `gap` (m) off the widest skin at each height and angle.
inline Mesh make_wrap(const Body& body, float bottom, float top, float gap, int cells = 24) {
  const Wearer wearer(skin_of(body));
  return make_grid(cells, -1, [&](float u, float v) {
    const float turn = u < 1 ? 2 * pi * u : 0;
    const Vec3 centre{0, mix(top, bottom, v), 0}, out{std::sin(turn), 0, std::cos(turn)};
    return centre + out * (wearer.cast(centre, out).distance + gap);
  });
}

// Every part's vertices as an engine morphs them.
inline std::vector<std::vector<Vec3>> positions_in(const Body& body, const Shape& shape) {
  std::vector<std::vector<Vec3>> parts;
  for (const Part& part : body.parts) {
    std::vector<float> weights;
    for (const ShapeKey& key : part.keys) {
      const auto set = std::ranges::find(shape, key.name, &Shape::value_type::first);
      weights.push_back(set != shape.end() ? set->second : key.weight);
    }
    parts.push_back(morphed_positions(part, weights));
  }
  return parts;
}

inline Quality quality_of(const Body& dressed, const Shape& shape = {}) {
  return QualityGauge(dressed, find_garment_parts(dressed, find_bones(dressed)), skin_of(dressed))
      .measure(positions_in(dressed, shape));
}

inline std::vector<Shape> some_shapes() {
  return {{},
          {{"heavy", 1}},
          {{"thin", 1}},
          {{"curvy", 1}},
          {{"heavy", 1}, {"short", 1}},
          {{"male", 1}, {"muscular", 1}, {"tall", 1}},
          {{"heavy", 0.6F}, {"curvy", 0.7F}, {"tall", 0.3F}}};
}

}  // namespace sartor::test
