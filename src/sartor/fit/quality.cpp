#include "sartor/fit/quality.hpp"

#include <set>

#include "sartor/body/puppet.hpp"
#include "sartor/core/parallel.hpp"
#include "sartor/geometry/blend_tree.hpp"
#include "sartor/geometry/weld.hpp"

namespace sartor {
namespace {

constexpr int sample_count = 30'000;
constexpr float tolerance = 0.0005F;  // m.

float percentile(std::vector<float> values, float share) {
  if (values.empty()) return 0;
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * (values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

bool share_a_vertex(const Triangle& a, const Triangle& b) { return std::ranges::find_first_of(a, b) != a.end(); }

}  // namespace

struct QualityGauge::Sight {
  BlendTree cloth, skin;
  std::vector<Vec3> lines = spread_directions(26);

  bool is_inside(Vec3 point) const {
    constexpr std::array<Vec3, 3> rays{{{0.8F, 0.48F, 0.36F}, {-0.36F, 0.8F, -0.48F}, {-0.48F, -0.36F, 0.8F}}};
    return std::ranges::count_if(rays, [&](Vec3 ray) { return dot(skin.cast(point, ray).face_normal, ray) > 0; }) >= 2;
  }

  // From outside, and not too far askew.
  bool sees(Vec3 point, Vec3 normal) const {
    return std::ranges::any_of(lines, [&](Vec3 line) {
      return dot(line, normal) > 0.3F && !cloth.cast(point, line) && !skin.cast(point, line);
    });
  }
};

QualityGauge::QualityGauge(const Body& body, std::vector<int> garments, Skin skin)
    : garments_(std::move(garments)), skin_(std::move(skin)) {
  for (const int part : garments_) {
    const Welded welded = weld({morphed_positions(body.parts[part]), body.parts[part].mesh.triangles});
    append(rest_, welded.surface);
    for (const int vertex : welded.original) sources_.push_back({part, vertex});
  }
  edges_ = find_edges(rest_.triangles);

  std::set<Triangle> hidden;
  for (int part = 0; part < skin_.vertices.size(); ++part) {
    const std::vector<int>& welded = skin_.vertices[part];
    for (const auto [a, b, c] : body.parts[part].hidden.triangles) {
      if (!welded.empty()) hidden.insert(sorted({welded[a], welded[b], welded[c]}));
    }
  }
  for (const Triangle& t : skin_.surface.triangles) is_shown_.push_back(!hidden.contains(sorted(t)));
}

Quality QualityGauge::measure(std::span<const std::vector<Vec3>> parts) const {
  Surface cloth{{}, rest_.triangles};
  for (const auto [part, vertex] : sources_) cloth.positions.push_back(parts[part][vertex]);
  const Sight sight{BlendTree(without_keys(cloth)),
                    BlendTree(without_keys({skin_positions(skin_, parts), skin_.surface.triangles}))};
  Quality quality{.skew = measure_skew(cloth)};
  measure_poke(cloth, sight, quality);
  measure_crossings(cloth, sight, quality);
  return quality;
}

void QualityGauge::measure_poke(const Surface& cloth, const Sight& sight, Quality& quality) const {
  const std::vector<Vec3> samples = sample_evenly(cloth, sample_count);
  std::vector<float> gaps(samples.size());
  std::vector<char> pokes(samples.size());
  std::vector<Vec3> spots(samples.size());
  parallel_for(std::ssize(samples), 256, [&](int index) {
    const TreeHit spot = sight.skin.nearest(samples[index]);
    gaps[index] = spot.distance;
    spots[index] = spot.position;
    pokes[index] = static_cast<char>(spot && spot.distance > tolerance && is_shown_[spot.triangle] &&
                                     dot(samples[index] - spot.position, spot.face_normal) < 0 &&
                                     sight.is_inside(samples[index]) &&
                                     sight.sees(spot.position + spot.face_normal * 1e-4F, spot.face_normal));
  });
  for (int index = 0; index < samples.size(); ++index) {
    if (pokes[index] == 0) continue;
    quality.poke_share += 1.0F / samples.size();
    if (gaps[index] > quality.poke_depth) quality.poke_place = spots[index];
    quality.poke_depth = std::max(quality.poke_depth, gaps[index]);
    quality.faults.push_back(spots[index]);
  }
  quality.gap = percentile(gaps, 0.5F);
  quality.near_gap = percentile(gaps, 0.25F);
}

// Two triangles that cross do so between the two points where an edge of one pierces the other.
void QualityGauge::measure_crossings(const Surface& cloth, const Sight& sight, Quality& quality) const {
  std::vector<std::vector<TreeHit>> piercings(edges_.size());
  parallel_for(edges_.size(), 256, [&](int edge) {
    const auto [a, b] = edges_.ends[edge];
    const Vec3 along = normalize(cloth.positions[b] - cloth.positions[a]);
    const float end = distance(cloth.positions[a], cloth.positions[b]) - 1e-5F;
    for (float from = 1e-5F; from < end;) {
      const TreeHit hit = sight.cloth.cast(cloth.positions[a] + along * from, along, {}, end - from);
      const bool is_own = hit && share_a_vertex(cloth.triangles[hit.triangle], {a, b, b});
      if (hit && !is_own && std::abs(dot(hit.face_normal, along)) > 1e-3F) piercings[edge].push_back(hit);
      from += hit.distance + (is_own ? end / 50 : 1e-5F);
    }
  });
  std::map<std::array<int, 2>, Vec3> first_ends;
  for (int edge = 0; edge < edges_.size(); ++edge) {
    for (const TreeHit& hit : piercings[edge]) {
      const bool is_layers = sources_[edges_.ends[edge][0]][0] != sources_[cloth.triangles[hit.triangle][0]][0];
      const auto shows_on = [&](float side) {
        return sight.sees(hit.position + hit.face_normal * (0.001F * side), hit.face_normal * side);
      };
      if (is_layers && !shows_on(1) && !shows_on(-1)) continue;
      if (is_layers) quality.faults.push_back(hit.position);
      for (const int side : edges_.sides_on(edge)) {
        if (share_a_vertex(cloth.triangles[side / 3], cloth.triangles[hit.triangle])) continue;
        const auto [entry, is_first] =
            first_ends.try_emplace({std::min(side / 3, hit.triangle), std::max(side / 3, hit.triangle)}, hit.position);
        if (!is_first)
          (is_layers ? quality.layer_crossing : quality.self_crossing) += distance(entry->second, hit.position);
      }
    }
  }
}

float QualityGauge::measure_skew(const Surface& cloth) const {
  std::vector<std::pair<float, float>> skews;  // With their areas.
  float total = 0;
  for (const Triangle& t : cloth.triangles) {
    const Vec3 a = rest_.positions[t[1]] - rest_.positions[t[0]], b = rest_.positions[t[2]] - rest_.positions[t[0]];
    const Vec3 u = cloth.positions[t[1]] - cloth.positions[t[0]], v = cloth.positions[t[2]] - cloth.positions[t[0]];
    const float area = length(cross(a, b));
    if (area < 2e-9F) continue;
    // s / t + t / s, for the singular values s and t.
    const float sum = (dot(b, b) * dot(u, u) - 2 * dot(a, b) * dot(u, v) + dot(a, a) * dot(v, v)) /
                      (area * length(cross(u, v)) + 1e-20F);
    skews.emplace_back(sum / 2 + std::sqrt(std::max(square(sum / 2) - 1, 0.0F)), area);
    total += area;
  }
  std::ranges::sort(skews);
  for (float passed = 0; const auto& [skew, area] : skews) {
    passed += area;
    if (passed >= 0.95F * total) return skew;
  }
  return 1;
}

}  // namespace sartor
