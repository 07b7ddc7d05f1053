#include "sartor/builtin/wardrobe.hpp"

#include "crossings.hpp"
#include "sartor/body/shape.hpp"
#include "sartor/builtin/builtin.hpp"
#include "sartor/builtin/prints.hpp"
#include "sartor/geometry/weld.hpp"
#include "sartor/io/scene_file.hpp"
#include "support/files.hpp"

namespace sartor::builtin {
namespace {

void expect_lies_flat(const Panel& panel) {
  SCOPED_TRACE(panel.name);
  float strain = 0;
  for (const auto& [a, b, c] : panel.wrapped.triangles) {
    ASSERT_LT(cross(panel.flat[b] - panel.flat[a], panel.flat[c] - panel.flat[a]), 0) << "folded over";
    strain += std::abs(
        distance(panel.wrapped.positions[a], panel.wrapped.positions[b]) / distance(panel.flat[a], panel.flat[b]) - 1);
  }
  EXPECT_LT(strain / panel.wrapped.triangles.size(), 0.04F);
}

void expect_seam_closes(const Pattern& pattern, const Seam& seam) {
  std::array<float, 2> lengths{};
  std::array<std::vector<Vec3>, 2> wrapped;
  for (int side = 0; side < 2; ++side) {
    const Panel& panel = pattern.panels[seam.panels[side]];
    const std::vector<Vec2> flat = pick(panel.flat, seam.vertices[side]);
    for (std::size_t k = 1; k < flat.size(); ++k) lengths[side] += distance(flat[k - 1], flat[k]);
    wrapped[side] = pick(panel.wrapped.positions, seam.vertices[side]);
  }
  EXPECT_EQ(wrapped[0], wrapped[1]);
  // A princess seam is eased over the bust.
  EXPECT_NEAR(lengths[0], lengths[1], 0.08F * lengths[0]) << pattern.panels[seam.panels[0]].name;
}

// A connected sheet with no handles has Euler characteristic 2, less one for each opening.
void expect_one_sheet(const Mesh& mesh, int openings) {
  const Surface sewn = weld(mesh).surface;
  EXPECT_EQ(label_count(find_pieces(sewn)), 1);
  EXPECT_EQ(int(sewn.positions.size() + sewn.triangles.size()) - find_edges(sewn.triangles).size(), 2 - openings);
}

void expect_fits(const Pattern& pattern, const Mesh& mesh, const Body& wearer, int grazes) {
  Surface skin;
  for (const Part& part : wearer.parts) append(skin, {morphed_positions(part), part.mesh.triangles});
  const SurfaceIndex index(skin);
  // An arm that rests close to the chest may graze the armhole, which fitting then clears.
  EXPECT_LE(test::count_crossings(mesh, index), grazes);
  for (const Panel& panel : pattern.panels) {
    if (panel.name.ends_with("gore")) continue;
    std::vector<float> gaps;
    for (const Vec3 p : panel.wrapped.positions) gaps.push_back(index.nearest(p).distance);
    std::ranges::sort(gaps);
    EXPECT_NEAR(gaps[gaps.size() / 4], 0.0075F, 0.004F) << panel.name;
  }
}

void expect_well_cut(const Body& wearer, int grazes = 0) {
  // The dress opens at the hem, the neck and two armholes.
  for (const auto& [pattern, openings] : {std::pair{cut_dress(wearer), 4}, {cut_skirt(wearer), 2}}) {
    for (const Panel& panel : pattern.panels) expect_lies_flat(panel);
    for (const Seam& seam : pattern.seams) expect_seam_closes(pattern, seam);
    const Mesh mesh = make_mesh(pattern, print_repeat);
    expect_one_sheet(mesh, openings);
    expect_fits(pattern, mesh, wearer, grazes);
  }
}

TEST(Wardrobe, FitsTheMannequinInEveryShape) {
  const Body wearer = make_mannequin().body;
  expect_well_cut(wearer);
  for (const ShapeKey& key : wearer.parts.front().keys) {
    SCOPED_TRACE(key.name);
    expect_well_cut(apply_shape(wearer, {{key.name, 1}}));
  }
}

TEST(Wardrobe, FitsRealBodies) {
  SKIP_WITHOUT_REAL_DATA();
  for (const std::string name :
       {"mh_body.glb", "mh_lowpoly_game.fbx", "mh_male_mixamo_names.glb", "quaternius_male.glb"}) {
    SCOPED_TRACE(name);
    expect_well_cut(load_scene(test::real_data("bodies/" + name)).body, 50);
  }
}

TEST(Wardrobe, FacesOutwardWithItsPrintAtTrueScale) {
  const Mesh mesh = make_skirt(make_mannequin().body).body.parts.front().mesh;
  float flat_area = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    flat_area += cross(mesh.uvs[c] - mesh.uvs[a], mesh.uvs[b] - mesh.uvs[a]) / 2;
  EXPECT_NEAR(flat_area * print_repeat * print_repeat / area(mesh), 1, 0.01F);
  for (std::size_t v = 0; v < mesh.positions.size(); ++v)
    ASSERT_GT(dot(mesh.normals[v], mesh.positions[v] * Vec3{1, 0, 1}), 0);
}

TEST(Wardrobe, RefusesWearersThatCannotBeMeasured) {
  EXPECT_THAT(test::error_of([] { make_dress(make_walk().body); }), testing::HasSubstr("no skinned mesh"));
  Body fallen = make_mannequin().body;
  EXPECT_THROW(make_dress({.parts = fallen.parts}), Error);
  fallen.skeleton.front().rest.rotation = rotation_about({1, 0, 0}, pi);
  EXPECT_THAT(test::error_of([&] { make_skirt(fallen); }), testing::HasSubstr("upright"));
}

TEST(Prints, TileWithoutAnEdge) {
  for (const Print& print : {print_peonies(), print_ginkgo()}) {
    const Image& image = print.image;
    const int size = image.width;
    // How much each column and row differs from the next.
    std::vector<int> steps(size);
    for (int a = 0; a < size; ++a) {
      for (int b = 0; b < size; ++b) {
        const int next = (a + 1) % size;
        steps[a] += std::abs(image.at(a, b).g - image.at(next, b).g) + std::abs(image.at(b, a).g - image.at(b, next).g);
      }
    }
    EXPECT_LT(steps.back(), std::ranges::max(steps));
  }
}

}  // namespace
}  // namespace sartor::builtin
