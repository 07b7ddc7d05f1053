// Each motif is painted from its signed distance, which gives it a smooth edge. Lengths are in millimetres of cloth.
#include "sartor/builtin/prints.hpp"

#include <array>
#include <random>
#include <tuple>

namespace sartor::builtin {
namespace {

constexpr int resolution = 1024;
constexpr float tile = print_repeat * 1000, texel = tile / resolution;

using Ink = Vec3;  // sRGB, from 0 to 255.

// A motif at one point.
struct Mark {
  float distance;  // Negative inside.
  Ink ink;
};

// Where a motif starts, and the way that it grows.
struct Place {
  Vec2 at;
  float angle = 0;

  Vec2 direction() const { return {std::cos(angle), std::sin(angle)}; }
  Place turned(float by) const { return {at, angle + by}; }
  Place ahead(float by) const { return {at + direction() * by, angle}; }
};

class Cloth {
 public:
  explicit Cloth(Ink ground) : ground_(ground), inks_(resolution * resolution, ground) {}

  Ink ground() const { return ground_; }
  // The standard fixes mt19937's numbers but not its distributions', and the print should be the same everywhere.
  float random(float low, float high) { return mix(low, high, float(random_()) / float(std::mt19937::max())); }

  // `motif` takes a point in the place's axes, and lies within `length` ahead of it and `breadth` to either side.
  template <class Motif>
  void paint(Place place, float length, float breadth, const Motif& motif) {
    const Vec2 along = place.direction(), centre = place.ahead(length / 2).at / texel;
    const float half_length = length / 2 + 2 * texel, half_breadth = breadth + 2 * texel;
    const int reach = int(std::hypot(half_length, half_breadth) / texel) + 1;
    for (int y = int(centre.y) - reach; y <= int(centre.y) + reach; ++y) {
      for (int x = int(centre.x) - reach; x <= int(centre.x) + reach; ++x) {
        const Vec2 offset = Vec2{float(x), float(y)} * texel - place.at;
        const Vec2 local{dot(along, offset), cross(along, offset)};
        if (std::abs(local.x - length / 2) > half_length || std::abs(local.y) > half_breadth) continue;
        const Mark mark = motif(local);
        Ink& ink = inks_[(y & (resolution - 1)) * resolution + (x & (resolution - 1))];
        ink = mix(ink, mark.ink, coverage(mark.distance));
      }
    }
  }

  // Finds room for up to `count` more motifs of that radius, each in the widest gap of many that are tried.
  std::vector<Place> scatter(int count, float radius) {
    std::vector<Place> places;
    while (places.size() < count) {
      Vec2 best;
      float widest = -infinity;
      for (int attempt = 0; attempt < 200; ++attempt) {
        const Vec2 at{random(0, tile), random(0, tile)};
        if (const float gap = room_at(at); gap > widest) std::tie(best, widest) = std::pair(at, gap);
      }
      if (widest < radius) break;
      reserve(best, radius);
      places.push_back({best, random(0, 2 * pi)});
    }
    return places;
  }

  void reserve(Vec2 at, float radius) { taken_.push_back({at.x, at.y, radius}); }

  Image image() const {
    Image image{resolution, resolution};
    const auto byte = [](float value) { return std::uint8_t(std::lround(value)); };
    for (const Ink ink : inks_) image.pixels.push_back({byte(ink.x), byte(ink.y), byte(ink.z)});
    return image;
  }

  static float coverage(float distance) { return smoothstep(texel, -texel, distance); }

 private:
  float room_at(Vec2 at) const {
    const auto wrapped = [](float d) { return d - tile * std::floor(d / tile + 0.5F); };
    float room = tile;
    for (const Vec3 disc : taken_)
      room = std::min(room, length(Vec2{wrapped(at.x - disc.x), wrapped(at.y - disc.y)}) - disc.z);
    return room;
  }

  Ink ground_;
  std::vector<Ink> inks_;
  std::vector<Vec3> taken_;  // Centres and radii.
  std::mt19937 random_{7};
};

// Draws a line of that width in `line` where `distance` is zero.
Ink lined(Ink ink, Ink line, float distance, float width) {
  return mix(ink, line, Cloth::coverage(std::abs(distance) - width / 2));
}

// The distance to the nearest of a row of lines.
float to_stripe(float at, float spacing) { return at - spacing * std::floor(at / spacing + 0.5F); }

void paint_dot(Cloth& cloth, Vec2 at, float radius, Ink ink) {
  cloth.paint(Place{at}.ahead(-radius), 2 * radius, radius,
              [&](Vec2 p) { return Mark{distance(p, Vec2{radius, 0}) - radius, ink}; });
}

// `bend` is how far its tip curves aside, as a part of its length. Returns the tip.
Place paint_stem(Cloth& cloth, Place place, float length, float bend, float width, Ink ink) {
  cloth.paint(place, length, std::abs(bend) * length + width, [&](Vec2 p) {
    const float x = std::clamp(p.x, 0.0F, length);
    return Mark{distance(p, Vec2{x, bend * x * x / length}) - width / 2, ink};
  });
  return place.ahead(length).turned(pi / 2).ahead(bend * length).turned(std::atan(2 * bend) - pi / 2);
}

// Pointed, with one half in shade and veins that let the ground through.
void paint_leaf(Cloth& cloth, Place place, float length, float half_width, Ink ink) {
  const float bend = cloth.random(-0.16F, 0.16F);
  cloth.paint(place, length, half_width + std::abs(bend) * length, [&](Vec2 p) {
    const float t = std::clamp(p.x / length, 0.0F, 1.0F), aside = p.y - bend * length * t * t;
    const float edge = std::abs(aside) - half_width * std::sin(pi * t) * (1.2F - 0.5F * t);
    Ink shaded = mix(ink, cloth.ground(), 0.3F * Cloth::coverage(aside) + 0.25F * (1 - t));
    if (half_width > 8)
      shaded = lined(shaded, mix(ink, cloth.ground(), 0.6F), to_stripe(p.x - 1.2F * std::abs(aside), 10), 0.7F);
    return Mark{std::max({edge + texel / 2, -p.x, p.x - length}),
                lined(shaded, cloth.ground(), aside, 0.08F * half_width)};
  });
}

// A curving stem with pairs of small leaves.
void paint_sprig(Cloth& cloth, Place place, int pairs, Ink ink) {
  const float bend = cloth.random(-0.09F, 0.09F);
  for (int pair = 0; pair < pairs; ++pair) {
    place = paint_stem(cloth, place, 13, bend, 1.3F, ink);
    cloth.reserve(place.ahead(6).at, 11);
    for (const float side : {-0.75F, 0.75F}) paint_leaf(cloth, place.turned(side), 21 - 1.2F * pair, 4.6F, ink);
  }
  paint_leaf(cloth, place, 19, 4.4F, ink);
}

struct Hue {
  Ink deep, pale;
};

// A fan with a ruffled rim, shading from deep at its root to pale at the rim, and finely veined.
void paint_petal(Cloth& cloth, Place place, float size, float half_angle, const Hue& hue) {
  const float phase = cloth.random(0, 2 * pi), vein_spacing = 4.5F / size;
  cloth.paint(place, 1.05F * size, size * std::sin(half_angle), [&](Vec2 p) {
    const float radius = length(p), angle = std::atan2(p.y, p.x), aside = angle / half_angle;
    const float rim = size * (1 - 0.42F * aside * aside * aside * aside + 0.035F * std::sin(7 * aside + phase));
    const float edge = std::max((radius - rim) / std::hypot(1.0F, 1.7F * aside * aside * aside / half_angle),
                                (std::abs(angle) - half_angle) * radius);
    const float out = radius / size;
    Ink ink = mix(hue.deep, hue.pale, smoothstep(0.35F, 1, out));
    ink = lined(ink, mix(hue.deep, ink, smoothstep(0.5F, 0.9F, out)), to_stripe(angle + phase, vein_spacing) * radius,
                0.7F);
    return Mark{edge, lined(ink, hue.deep, edge, 1.2F)};
  });
}

constexpr Ink ivory{250, 242, 224}, gold{240, 186, 74};

void paint_peony(Cloth& cloth, Place place, float size, const Hue& hue) {
  struct Whorl {
    int petals;
    float size;
  };
  for (const Whorl whorl : {Whorl{7, 1}, {6, 0.76F}, {5, 0.52F}}) {
    for (int k = 0; k < whorl.petals; ++k) {
      const Place petal = place.turned(2 * pi * (k + cloth.random(-0.12F, 0.12F)) / whorl.petals);
      paint_petal(cloth, petal, size * whorl.size * cloth.random(0.9F, 1.05F), 1.35F * pi / whorl.petals, hue);
    }
    place = place.ahead(0.05F * size).turned(0.5F);  // Off centre, as if the bloom were tilted.
  }
  paint_dot(cloth, place.at, 0.17F * size, mix(hue.deep, cloth.ground(), 0.6F));
  for (int k = 0; k < 26; ++k) {  // Stamens, at the golden angle.
    paint_dot(cloth, place.turned(2.4F * k).ahead(0.04F * size * std::sqrt(k + 0.5F)).at, 0.027F * size, gold);
  }
}

void paint_blossom(Cloth& cloth, Place place, float size, const Hue& hue) {
  for (int k = 0; k < 5; ++k) paint_petal(cloth, place.turned(2 * pi * k / 5), size, 0.62F, hue);
  paint_dot(cloth, place.at, 0.22F * size, gold);
}

// A notched fan on a stalk, centred on the place.
void paint_ginkgo(Cloth& cloth, Place centre, float size, const Hue& hue) {
  const Place root = centre.ahead(-0.42F * size);
  const float phase = cloth.random(0, 2 * pi);
  paint_stem(cloth, root.ahead(3).turned(pi), 0.62F * size, cloth.random(-0.3F, 0.3F), 1.8F, hue.deep);
  cloth.paint(root, 1.05F * size, size, [&](Vec2 p) {
    const float radius = length(p), half_angle = 0.25F + 0.85F * std::sqrt(radius / size);
    const float aside = std::atan2(p.y, p.x) / half_angle, notch = 0.3F * std::exp(-14 * std::abs(aside));
    const float rim = size * (1 - notch - 0.16F * aside * aside + 0.018F * std::sin(19 * aside + phase));
    const Ink ink = mix(hue.deep, hue.pale, smoothstep(0.1F, 0.9F, radius / size));
    return Mark{std::max((radius - rim) / (1 + 6 * notch), (std::abs(aside) - 1) * half_angle * radius),
                lined(ink, mix(ink, cloth.ground(), 0.45F), to_stripe(aside, 0.11F) * half_angle * radius, 0.5F)};
  });
}

Vec3 linear(Ink ink) {
  const auto decode = [](float value) { return std::pow(value / 255, 2.2F); };
  return {decode(ink.x), decode(ink.y), decode(ink.z)};
}

}  // namespace

Print print_peonies() {
  constexpr Hue coral{{186, 28, 48}, {252, 112, 92}}, blush{{226, 92, 104}, {255, 208, 196}};
  constexpr Hue cream{{226, 164, 132}, ivory}, white{{206, 208, 220}, ivory};
  constexpr Ink jade{70, 158, 132}, sage{160, 200, 168}, sky{112, 156, 208};
  Cloth cloth({24, 46, 104});
  // A half-drop grid, shaken so that it does not show.
  std::vector<Place> blooms;
  for (int k = 0; k < 8; ++k) {
    const int row = k / 4 * 2 + k % 2;
    const Vec2 at = Vec2{float(k % 4), float(row)} * (tile / 4);
    blooms.push_back({at + Vec2{cloth.random(-20, 20), cloth.random(-20, 20)}, cloth.random(0, 2 * pi)});
    cloth.reserve(blooms.back().at, 46);
  }
  for (const Place bloom : blooms) {
    for (const float angle : {0.9F, 2.9F, 4.9F})
      paint_sprig(cloth, bloom.turned(angle).ahead(36), 3, angle < 2 ? sky : sage);
    for (const float angle : {-0.3F, 0.25F, 1.95F, 3.9F}) {
      const Place leaf = bloom.turned(angle + cloth.random(-0.1F, 0.1F)).ahead(28);
      paint_leaf(cloth, leaf, cloth.random(50, 62), 13, jade);
      cloth.reserve(leaf.ahead(34).at, 16);
    }
  }
  constexpr std::array hues{coral, blush, cream, coral, blush, coral, blush, cream};
  for (std::size_t k = 0; k < blooms.size(); ++k) paint_peony(cloth, blooms[k], cloth.random(43, 55), hues[k]);
  for (const Place place : cloth.scatter(22, 14)) paint_blossom(cloth, place, cloth.random(10, 14), white);
  for (const Place place : cloth.scatter(60, 8)) paint_dot(cloth, place.at, cloth.random(1.8F, 3), gold);
  return {cloth.image(), linear({226, 68, 64})};
}

Print print_ginkgo() {
  constexpr std::array<Hue, 3> hues{
      {{{214, 138, 44}, {248, 204, 98}}, {{232, 196, 150}, ivory}, {{206, 88, 58}, {244, 150, 108}}}};
  Cloth cloth({142, 30, 40});
  int painted = 0;
  for (const auto& [count, size] : {std::pair{26, 56.0F}, {30, 32.0F}}) {
    for (const Place place : cloth.scatter(count, 0.6F * size)) {
      paint_ginkgo(cloth, place, size * cloth.random(0.9F, 1.1F), hues[painted++ % hues.size()]);
    }
  }
  for (const Place place : cloth.scatter(90, 8)) paint_dot(cloth, place.at, cloth.random(1.5F, 2.6F), ivory);
  return {cloth.image(), linear({34, 40, 66})};
}

}  // namespace sartor::builtin
