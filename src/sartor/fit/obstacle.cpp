#include "sartor/fit/obstacle.hpp"

#include "sartor/body/part_edits.hpp"
#include "sartor/core/parallel.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

// The triangles that `keeps` allows within reach of a garment, with the keys that are named.
template <class Filter>
KeyedSurface crop(const Surface& whole, std::span<const ShapeKey> keys, std::span<const std::string> names,
                  std::span<const Vec3> garment, const Filter& keeps) {
  constexpr Vec3 reach{0.2F, 0.15F, 0.2F};
  const Box box = bounds(garment);
  const auto is_near = [&](int vertex) {
    return highest(box.low - reach, lowest(box.high + reach, whole.positions[vertex])) == whole.positions[vertex];
  };
  Surface near{whole.positions};
  for (int triangle = 0; triangle < whole.triangles.size(); ++triangle) {
    if (std::ranges::any_of(whole.triangles[triangle], is_near) && keeps(triangle))
      near.triangles.push_back(whole.triangles[triangle]);
  }
  const std::vector<int> kept = compact(near);
  KeyedSurface cropped{KeyTable(near.positions, std::ssize(names)), std::move(near.triangles)};
  for (int index = 0; index < names.size(); ++index) {
    if (const ShapeKey* key = find_key(keys, names[index]))
      cropped.points.set_column(index + 1, pick(key->positions, kept));
  }
  return cropped;
}

}  // namespace

KeyedSurface skin_near(const Wearer& wearer, std::span<const ShapeKey> keys, std::span<const std::string> names,
                       std::span<const Vec3> garment) {
  return crop(wearer.skin().surface, keys, names, garment,
              [&](int triangle) { return !wearer.is_inside_another_piece(triangle); });
}

KeyedSurface layer_near(const Part& layer, const Wearer& wearer, std::span<const std::string> names,
                        std::span<const Vec3> garment) {
  Welded welded = weld(layer.mesh);
  Surface& surface = welded.surface;
  std::vector<float> facings(surface.triangles.size());
  parallel_for(std::ssize(facings), 256, [&](int face) {
    Triangle& t = surface.triangles[face];
    facings[face] =
        dot(normalize(area_normal(surface.positions, t)), wearer.locate(centroid(surface.positions, t)).normal);
    if (facings[face] < 0) std::swap(t[1], t[2]);
  });
  return crop(surface, pick_keys(layer.keys, welded.original), names, garment,
              [&](int face) { return std::abs(facings[face]) > 0.3F; });
}

}  // namespace sartor
