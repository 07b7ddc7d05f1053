#include "sartor/fit/placement.hpp"

#include <fmt/ranges.h>

#include "sartor/core/error.hpp"

namespace sartor {
namespace {

constexpr int sample_count = 200;

struct Verdict {
  float misfit = infinity;  // m. How far its top floats, and thrice how deep the whole sinks, with outliers capped.
  float worn_share = 0;     // Of the cloth, lying close over the skin.
  float buried_share = 0;
  bool hangs = false;  // Whether its top lies on the skin, however wide it flares below.
};

Verdict judge(std::vector<Vec3> samples, const Placement& placement, const Wearer& wearer, float reach) {
  const Affine map = world_from_file(placement);
  for (Vec3& point : samples) point = map * point;
  // Shrunk far enough, anything lies close to the soles.
  const Box box = bounds(samples), body = bounds(wearer.skin().surface.positions);
  const float size = length(box.size()) / body.size().y;
  if (size < (placement.unit.metres == 1 ? 0.02F : 0.1F) || size > 4) return {};

  std::ranges::sort(samples, std::greater{}, &Vec3::y);
  const std::vector<SkinSpot> spots = wearer.locate(samples);
  const auto is_close = [&](const SkinSpot& spot) { return spot.gap > -0.03F && spot.gap < reach; };
  const std::span top = std::span(spots).first(spots.size() / 10);
  Verdict verdict{.misfit = 0, .hangs = 2 * std::ranges::count_if(top, is_close) > std::ssize(top)};
  for (const SkinSpot& spot : top) verdict.misfit += std::clamp(spot.gap, 0.0F, 0.2F) * (0.05F / reach) / top.size();
  for (const SkinSpot& spot : spots) {
    verdict.misfit += std::clamp(-3 * spot.gap, 0.0F, 0.2F) / samples.size();
    if (is_close(spot)) verdict.worn_share += 1.0F / samples.size();
    if (spot.gap < -0.015F) verdict.buried_share += 1.0F / samples.size();
  }
  return verdict;
}

bool cuts_through(const Verdict& verdict) { return verdict.buried_share > 0.03F; }

// Cloth that only brushes the body, or that a limb merely passes through, has few of its samples there.
bool is_worn(const Verdict& verdict) {
  return cuts_through(verdict) ? verdict.worn_share > 0.5F : verdict.worn_share > 0.15F || verdict.hangs;
}

}  // namespace

Affine world_from_file(const Placement& placement) {
  const Mat3 upright = placement.up == UpAxis::z ? Mat3{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}} : Mat3{};
  const Mat3 turn = placement.backwards ? Mat3{{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}} : Mat3{};
  return {turn * upright * placement.unit.metres, {}};
}

Placement find_placement(const Surface& garment, const Wearer& wearer, const PlacementHints& hints, bool is_oversized) {
  const float reach = is_oversized ? 0.25F : 0.05F;  // m from the skin that cloth still counts as worn.
  if (!std::isnormal(area(garment))) throw Error("has no faces with any area");
  const std::vector<Vec3> samples = sample_evenly(garment, sample_count);
  Placement best{hints.unit.value_or(units[0]), hints.up.value_or(UpAxis::y)};
  const Verdict plain = judge(samples, best, wearer, reach);
  Verdict leading = is_worn(plain) ? plain : Verdict{};
  for (const Unit unit : hints.unit ? std::span(&*hints.unit, 1) : std::span<const Unit>(units)) {
    for (const UpAxis up : {UpAxis::y, UpAxis::z}) {
      for (const bool backwards : {false, true}) {
        if (up != hints.up.value_or(up)) continue;
        const Verdict verdict = judge(samples, {unit, up, backwards}, wearer, reach);
        if (!is_worn(verdict) || verdict.misfit >= 0.6F * leading.misfit) continue;
        best = {unit, up, backwards};
        leading = verdict;
      }
    }
  }
  best.cuts_through = cuts_through(leading);
  if (is_worn(leading)) return best;

  const Box box = bounds(samples);
  throw Error(
      "is nowhere near the body: it is {:.3g} high and centred on ({:.3g}, {:.3g}, {:.3g}), and {} on a body {:.3g} m "
      "tall",
      box.size().y, box.centre().x, box.centre().y, box.centre().z,
      hints.unit || hints.up ? "the units and up axis given do not put it" : "no units or up axis put it",
      bounds(wearer.skin().surface.positions).size().y);
}

void place(Garment& garment, const Wearer& wearer, const PlacementHints& hints, bool is_oversized,
           const Progress& progress) {
  const Placement placement =
      find_placement({morphed_positions(garment.part), garment.part.mesh.triangles}, wearer, hints, is_oversized);
  transform(garment, world_from_file(placement));
  std::vector<std::string> changes;
  if (placement.unit.metres != 1) changes.push_back(fmt::format("in {}", placement.unit.name));
  if (placement.up == UpAxis::z) changes.emplace_back("with Z up");
  if (placement.backwards) changes.emplace_back("facing the other way");
  if (!changes.empty()) progress.note(fmt::format("{}: read {}", garment.origin, fmt::join(changes, ", ")));
  if (placement.cuts_through) {
    progress.note(fmt::format(
        "{}: cuts deep into the body, and may distort; if it was modelled on another, name that with --made-for",
        garment.origin));
  }
}

}  // namespace sartor
