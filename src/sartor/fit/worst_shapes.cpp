#include "sartor/fit/worst_shapes.hpp"

#include "sartor/body/part_edits.hpp"
#include "sartor/fit/contact_search.hpp"
#include "sartor/geometry/topology.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {

std::vector<Shape> find_worst_shapes(const Part& garment, const Wearer& wearer, int count) {
  constexpr int rounds = 4;
  std::vector<std::string> names;
  for (const ShapeKey& key : wearer.skin().keys) names.push_back(key.name);
  if (names.size() < 2) return {};

  const Welded welded = weld(garment.mesh);
  const KeyTable cloth = make_table(welded.surface.positions, pick_keys(garment.keys, welded.original), names);
  const Obstacle skin{skin_near(wearer, wearer.skin().keys, names, welded.surface.positions)};
  const std::vector<float> clearances(cloth.points());
  ContactSearch search(welded.surface, clearances, {}, {&skin, 1});
  for (int round = 1; round < rounds; ++round) search.find(cloth);

  std::map<Shape, float> scores;
  for (const KeyContact& contact : search.find(cloth)) {
    if (contact.slack > -0.0005F || contact.blend.size < 2) continue;
    Shape shape;
    for (int k = 0; k < contact.blend.size; ++k)
      shape.emplace_back(names[contact.blend.columns[k] - 1], contact.blend.weights[k]);
    scores[shape] += contact.stiffness;
  }
  std::vector<Shape> shapes;
  for (const auto& [shape, score] : scores) shapes.push_back(shape);
  std::ranges::stable_sort(shapes, std::greater{}, [&](const Shape& shape) { return scores[shape]; });
  shapes.resize(std::min<std::size_t>(shapes.size(), count));
  return shapes;
}

}  // namespace sartor
