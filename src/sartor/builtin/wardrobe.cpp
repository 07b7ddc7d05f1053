// Both garments have six panels round the body, whose seams line up from the neckline to the hem.
#include "sartor/builtin/wardrobe.hpp"

#include "sartor/builtin/builtin.hpp"
#include "sartor/builtin/curve.hpp"
#include "sartor/builtin/dress_form.hpp"
#include "sartor/builtin/prints.hpp"

namespace sartor {
namespace builtin {
namespace {

enum Sector { front, left_front, left_back, back, right_back, right_front, sector_count };
constexpr std::array sector_names{"front", "left front", "left back", "back", "right back", "right front"};

constexpr int band_rows = 3, strap_stitches = 2;

// What the panels of one garment share.
struct Block {
  DressForm form;
  std::array<float, sector_count> seams;  // The angle at which each sector starts.
  float band_bottom, band_top;            // Heights.

  // `across` goes from 0 to 1. Neighbours get the very same angle on their seam.
  float angle(int sector, float across) const {
    const float start = seams[sector], end = seams[(sector + 1) % sector_count];
    return across == 1 ? end : start + across * std::fmod(end - start + 2 * pi, 2 * pi);
  }
  Row level_row(int sector, float height) const {
    return trace([&](float across) { return form.point(angle(sector, across), height); });
  }
  // A height, as a part of the way from the hip joints to the shoulder joints.
  float up_trunk(float part) const { return mix(form.hip(), form.shoulder(), part); }
};

// The angle at which a princess seam passes under the inner edge of a strap, searching from `centre` toward the side.
float princess_angle(const DressForm& form, float centre, float turn) {
  const float height = mix(form.hip(), form.shoulder(), 0.86F);
  float angle = radians(15);
  while (angle < radians(55) &&
         form.radius(centre + turn * angle, height) * std::sin(angle) < 0.54F * form.half_shoulders()) {
    angle += radians(0.5F);
  }
  return angle;
}

Block make_block(const Body& wearer) {
  DressForm form(wearer);
  const float fore = princess_angle(form, 0, 1), aft = princess_angle(form, pi, -1);
  const float bottom = form.waist() - stitch_length, top = bottom + band_rows * stitch_length;
  return {std::move(form), {-fore, fore, pi / 2, pi - aft, pi + aft, 3 * pi / 2}, bottom, top};
}

void add_waistband(std::vector<Panel>& panels, const Block& block) {
  for (int sector = 0; sector < sector_count; ++sector) {
    std::vector<Row> rows;
    for (int row = 0; row <= band_rows; ++row) {
      rows.push_back(block.level_row(sector, mix(block.band_bottom, block.band_top, float(row) / band_rows)));
    }
    panels.push_back(cut_panel(std::string(sector_names[sector]) + " waistband", rows, [](int) { return trim; }));
  }
}

// A cone whose slope rises and falls in soft flutes; a cone through any curve unrolls flat.
struct Flare {
  float length;  // As a part of the height from the knee to the waist.
  float slope;   // From upright, in the troughs. Wide hips make it more.
  float flute;   // More on the ridges.
};

float slope_over_hips(const Block& block) {
  float steepest = 0;
  for (int degrees = 0; degrees < 360; degrees += 10) {
    const auto radius = [&](float drop) { return block.form.radius(radians(degrees), block.band_bottom - drop); };
    for (int row = 2; row < 20; ++row) {
      steepest = std::max(steepest, std::atan2(radius(row * stitch_length) - radius(0), row * stitch_length));
    }
  }
  return steepest;
}

void add_gores(std::vector<Panel>& panels, const Block& block, const Flare& flare) {
  constexpr int flutes = 12;
  const float length = flare.length * (block.band_bottom - block.form.knee());
  const float slope = std::max(flare.slope, slope_over_hips(block));
  const int count = stitches_in(length);
  for (int sector = 0; sector < sector_count; ++sector) {
    std::vector<Row> rows;
    for (int row = count; row >= 0; --row) {
      rows.push_back(trace([&](float across) {
        const float angle = block.angle(sector, across);
        const float tilt = slope + flare.flute * (1 - std::cos(flutes * angle)) / 2;
        const Vec3 fall = heading_at(angle) * std::sin(tilt) - Vec3{0, std::cos(tilt), 0};
        return block.form.point(angle, block.band_bottom) + fall * (length * row / count);
      }));
    }
    const auto border = [](int row) { return row < 2 ? trim : printed; };
    panels.push_back(cut_panel(std::string(sector_names[sector]) + " gore", rows, border));
  }
}

// A sweetheart in front, scoops under the arms and at the back, and level where the straps start; see up_trunk.
float neckline(int sector, float across) {
  constexpr float front_peak = 0.895F, back_peak = 0.85F, underarm = 0.775F;
  const float from_centre = std::abs(2 * across - 1);
  const float from_strap = sector == left_front || sector == right_back ? across : 1 - across;
  const auto scoop = [&](float peak) {
    return curve(from_strap, {{0.2F, peak}, {0.5F, mix(underarm, peak, 0.33F)}, {1, underarm}});
  };
  switch (sector) {
    case front:
      return front_peak - 0.085F * std::pow(1 - from_centre, 2.2F);
    case back:
      return back_peak - 0.085F * (1 - from_centre * from_centre);
    case left_front:
    case right_front:
      return scoop(front_peak);
    default:
      return scoop(back_peak);
  }
}

// Returns each sector's top row.
std::vector<Row> add_bodice(std::vector<Panel>& panels, const Block& block) {
  constexpr float binding = 0.009F;  // m of trim along the top edge.
  const int count = stitches_in(block.up_trunk(0.83F) - block.band_top);
  std::vector<Row> tops;
  for (int sector = 0; sector < sector_count; ++sector) {
    std::vector<Row> rows;
    for (int row = 0; row <= count + 1; ++row) {
      rows.push_back(trace([&](float across) {
        const float top = block.up_trunk(neckline(sector, across));
        const float height = row > count ? top : mix(block.band_top, top - binding, float(row) / count);
        return block.form.point(block.angle(sector, across), height);
      }));
    }
    const auto bound = [&](int row) { return row == count ? trim : printed; };
    panels.push_back(cut_panel(std::string(sector_names[sector]) + " bodice", rows, bound));
    tops.push_back(rows.back());
  }
  return tops;
}

// Runs from the start of one top row, over the shoulder, to the end of another.
Panel cut_strap(const std::string& name, const DressForm& form, const Row& from, const Row& to) {
  std::vector<Row> rows;
  for (int k = 0; k <= std::min<int>({strap_stitches, int(from.size()) - 1, int(to.size()) - 1}); ++k) {
    const std::vector<Vec3> line = form.over_shoulder(from[k], to[to.size() - 1 - k]);
    if (k == 0) rows.resize(stitches_in(length_of(line)) + 1);
    const Row points = divide(line, rows.size() - 1);
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row].push_back(points[row]);
  }
  return cut_panel(name, rows, [](int) { return trim; });
}

Scene make_garment(const std::string& name, const Pattern& pattern, const Print& print) {
  Scene scene{name};
  scene.body.parts.push_back({name, make_mesh(pattern, print_repeat)});
  const auto texture = std::make_shared<const Texture>(Texture{print.image});
  scene.materials = {
      {.name = name + " print",
       .colour = {1, 1, 1, 1},
       .colour_texture = texture,
       .roughness = 0.7F,
       .double_sided = true},
      {.name = name + " trim", .colour = extend(print.trim, 1), .roughness = 0.6F, .double_sided = true}};
  return scene;
}

}  // namespace

Pattern cut_dress(const Body& wearer) {
  const Block block = make_block(wearer);
  std::vector<Panel> panels;
  const std::vector<Row> tops = add_bodice(panels, block);
  panels.push_back(cut_strap("left strap", block.form, tops[left_front], tops[left_back]));
  panels.push_back(cut_strap("right strap", block.form, tops[right_back], tops[right_front]));
  add_waistband(panels, block);
  add_gores(panels, block, {.length = 1.12F, .slope = radians(36), .flute = radians(8.5F)});
  return sew(std::move(panels));
}

Pattern cut_skirt(const Body& wearer) {
  const Block block = make_block(wearer);
  std::vector<Panel> panels;
  add_waistband(panels, block);
  add_gores(panels, block, {.length = 1, .slope = radians(30), .flute = radians(7)});
  return sew(std::move(panels));
}

}  // namespace builtin

Scene make_dress(const Body& wearer) {
  return builtin::make_garment("dress", builtin::cut_dress(wearer), builtin::print_peonies());
}

Scene make_skirt(const Body& wearer) {
  return builtin::make_garment("skirt", builtin::cut_skirt(wearer), builtin::print_ginkgo());
}

}  // namespace sartor
