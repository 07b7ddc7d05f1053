// Lets loose cloth hang from what a key pushes out, such as a belly, instead of following the skin back in under it.
#pragma once

#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

// One edge down the cloth, over which a key may draw it in by `loss`.
struct Fall {
  int from, to;
  Vec3 outward;
  float loss;  // m.
};

// From the top down. Sleeves and trousers have none.
std::vector<Fall> find_falls(const Surface& sheet, std::span<const SkinSpot> spots, const Wearer& wearer);

// Moves cloth out until no fall of these offsets loses too much.
void hang(std::vector<Vec3>& offsets, std::span<const Fall> falls);

// Makes each hem that is about level rise and fall as a whole under every key, and raises its pulls to keep it so.
void level_hems(KeyTable& motion, std::span<float> pulls, const Surface& sheet, std::span<const Fall> falls);

}  // namespace sartor
