#include "sartor/render/renderer.hpp"

#include "support/files.hpp"
#include "support/shapes.hpp"

namespace sartor::test {
namespace {

using testing::HasSubstr;

constexpr int side = 96;
constexpr Camera front{{0, 0.5F, 3}};
const Material white{.colour = {0.6F, 0.6F, 0.6F, 1}, .roughness = 1};

Image draw(const Scene& scene, const Camera& camera = front, RenderOptions options = {side, side}) {
  return Renderer(scene, options).render(posed_positions(scene.body, {}, 0), camera);
}

Pixel pixel_at(const Image& image, Vec3 point, const Camera& camera = front) {
  const Vec4 place = make_view(camera, image.width, image.height).project(point);
  return image.at(static_cast<int>(place.x / place.w), static_cast<int>(place.y / place.w));
}

// The most that the green channel changes from one pixel to the next, within `reach` of the middle.
int sharpest_step(const Image& image, int reach) {
  int step = 0;
  for (int y = side / 2 - reach; y < side / 2 + reach; ++y) {
    for (int x = side / 2 - reach; x < side / 2 + reach; ++x) {
      const int here = image.at(x, y).g;
      step = std::max({step, std::abs(here - image.at(x + 1, y).g), std::abs(here - image.at(x, y + 1).g)});
    }
  }
  return step;
}

std::shared_ptr<Texture> chequers(int size, Pixel even, Pixel odd) {
  Image image = make_image(size, size);
  for (int at = 0; at < size * size; ++at) image.pixels[at] = (at % size + at / size) % 2 == 0 ? even : odd;
  return std::make_shared<Texture>(Texture{image});
}

Scene card_of(Material material) { return make_scene({make_card({0, 0.5F, 0}, 1, 0)}, {std::move(material)}); }

Scene still_life() {
  const Material print{.colour_texture = chequers(7, {250, 40, 40}, {30, 60, 200}), .roughness = 0.3F};
  const Material veil{.colour = {0, 1, 0, 0.4F}, .alpha_mode = AlphaMode::blend};
  return make_scene({make_ball({0, 0.3F, 0}, 0.3F, 0), make_ball({-0.2F, 0.7F, 0.2F}, 0.15F, -1),
                     make_card({0.2F, 0.5F, 0.4F}, 0.4F, 1)},
                    {print, veil});
}

TEST(Renderer, GivesOnePictureForAnyThreadCountAndHistory) {
  const Scene scene = still_life();
  set_thread_count(1);
  const Image alone = draw(scene, front, {131, 77, 2});
  set_thread_count(3);
  Renderer renderer(scene, {40, 200, 3});
  const auto positions = posed_positions(scene.body, {}, 0);
  renderer.render(positions, look_at({}, {1, 2, -3}));
  renderer.set_options({131, 77, 2});
  EXPECT_EQ(renderer.render(positions, front).pixels, alone.pixels);
  set_thread_count(0);
}

TEST(Renderer, GivesNearlyOnePictureForEveryInstructionSet) {
  const Image widest = draw(still_life());
  for_each_instruction_set(
      [&](std::string_view set) { EXPECT_LT(mean_difference(draw(still_life()), widest), 0.05F) << set; });
}

TEST(Renderer, LightsModelsOfAnySizeAlike) {
  const Image usual = draw(still_life());
  for (const float scale : {1e-3F, 1e4F}) {
    Scene scene = still_life();
    for (Part& part : scene.body.parts) transform(part.mesh, {Mat3{} * scale});
    EXPECT_LT(mean_difference(draw(scene, {front.position * scale}), usual), 0.1F) << scale;
  }
}

TEST(Renderer, ShadesSmoothlyAcrossSeamsWithoutAcne) {
  EXPECT_LE(sharpest_step(draw(make_scene({make_ball({0, 0.5F, 0}, 0.6F, 0)}, {white})), 25), 7);
  for (const float azimuth : {-50.0F, 0.0F, 25.0F, 40.0F}) {
    const Camera camera = look_at({0, 0.5F, 0}, Vec3{0, 0.5F, 0} + direction_at(radians(azimuth), 0) * 3);
    EXPECT_LE(sharpest_step(draw(make_scene({make_card({0, 0.5F, 0}, 1, 0, 30)}, {white}), camera), 20), 1) << azimuth;
  }
}

TEST(Renderer, KeepsTheHardEdgesOfAFilesNormals) {
  const auto leaf = [](float left) {
    return make_grid(1, 0, [=](float u, float v) { return Vec3{left + u, 1 - v, -0.4F * std::abs(left + u)}; });
  };
  Mesh roof = leaf(-1);
  append(roof, leaf(0));
  roof.uvs.clear();
  roof.materials.assign(4, 0);
  roof.normals = vertex_normals(roof.positions, roof.triangles);
  EXPECT_GT(sharpest_step(draw(make_scene({roof}, {white})), 10), 20);
  roof.normals.clear();
  EXPECT_LE(sharpest_step(draw(make_scene({roof}, {white})), 10), 3);
}

TEST(Renderer, LightsBothSidesOfCloth) {
  Scene flipped = card_of(white);
  for (Triangle& triangle : flipped.body.parts[0].mesh.triangles) std::swap(triangle[0], triangle[1]);
  EXPECT_LT(mean_difference(draw(flipped), draw(card_of(white))), 0.05F);
}

TEST(Renderer, CastsShadowsThatVeilsLighten) {
  const Vec3 spot{0.1F, 0.4F, 0}, key = make_studio(front, 0, 1).key.direction;
  const auto behind = [&](float alpha) {
    const Material blind{.colour = {1, 1, 1, alpha}, .alpha_mode = AlphaMode::blend};
    return pixel_at(
               draw(make_scene({make_card({0, 0.5F, 0}, 1, 0), make_card(spot + key * 0.3F, 0.2F, 1)}, {white, blind})),
               spot)
        .g;
  };
  EXPECT_EQ(behind(0), pixel_at(draw(card_of(white)), spot).g);
  EXPECT_LT(behind(0.5F), behind(0) - 10);
  EXPECT_LT(behind(1), behind(0.5F) - 10);
}

TEST(Renderer, DarkensTheFloorUnderAndBehindTheFigure) {
  const Camera above = look_at({}, {0, 2, 4});
  const Image image = draw(make_scene({make_ball({0, 0.3F, 0}, 0.2F, -1)}), above, {200, 200, 1, 0.0F});
  const Vec3 key = make_studio(above, 0, 1).key.direction, shadow = Vec3{0, 0.3F, 0} - key * (0.3F / key.y);
  const int open = pixel_at(image, {-shadow.x, 0, shadow.z}, above).g;
  EXPECT_LT(pixel_at(image, shadow, above).g, open - 15);
  EXPECT_LT(pixel_at(image, {0, 0, 0.05F}, above).g, pixel_at(image, {0, 0, 0.45F}, above).g - 5);
}

TEST(Shadows, CloseInTheDepthOfAFold) {
  const auto pleats = [](float u, float v) { return Vec3{u, v, 0.1F * std::cos(u * 10 * pi)}; };
  const Scene scene = make_scene({make_grid(100, -1, [&](float u, float v) { return pleats(u, 1 - v); })});
  Figure figure(scene);
  const PosedFigure posed = figure.pose(posed_positions(scene.body, {}, 0));
  Shadows shadows;
  const Shade shade = shadows.cast(posed, make_studio(front, 0, 1), 0);
  const auto openness = [&](Vec3 point) {
    const std::span positions(posed.clusters.positions, posed.vertex_count);
    const auto nearest = std::ranges::min_element(positions, {}, [&](Vec4 p) { return distance(p.xyz(), point); });
    return shade.front_open[nearest - positions.begin()].x;
  };
  EXPECT_GT(openness(pleats(0.4F, 0.5F)), 0.9F);
  EXPECT_LT(openness(pleats(0.5F, 0.5F)), 0.65F);
}

TEST(Renderer, FiltersTexturesInLinearLight) {
  const Image plain = draw(card_of({.colour = {0.5F, 0.5F, 0.5F, 1}}));
  const Image fine =
      draw(card_of({.colour = {1, 1, 1, 1}, .colour_texture = chequers(1000, {0, 0, 0}, {255, 255, 255})}));
  EXPECT_LT(mean_difference(fine, plain), 0.5F);
  EXPECT_LE(sharpest_step(fine, 25), 2);
}

TEST(Renderer, PutsTexturesAndVertexColoursTheRightWayUp) {
  const Image corners{2, 2, {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {0, 0, 0}}};
  Scene painted = card_of(white);
  painted.body.parts[0].mesh.colours = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {0, 0, 0, 1}};
  for (const Scene& scene : {card_of({.colour_texture = std::make_shared<Texture>(Texture{corners})}), painted}) {
    const Image image = draw(scene);
    const Pixel red = pixel_at(image, {-0.3F, 0.8F, 0}), green = pixel_at(image, {0.3F, 0.8F, 0});
    EXPECT_GT(red.r, std::max(red.g, red.b) + 50);
    EXPECT_GT(green.g, std::max(green.r, green.b) + 50);
  }
}

TEST(Renderer, BendsNormalsAsGltfDoes) {
  const auto brightness = [](Pixel normal) {
    Material bumpy = white;
    bumpy.normal_texture = chequers(2, normal, normal);
    return pixel_at(draw(card_of(bumpy)), {0, 0.5F, 0}).g;
  };
  // The key light is up and to the left.
  EXPECT_GT(brightness({64, 128, 238}), brightness({192, 128, 238}) + 20);
  EXPECT_GT(brightness({128, 192, 238}), brightness({128, 64, 238}) + 20);
}

TEST(Renderer, CutsOutMasksAndBlendsInDepthOrder) {
  const Material red{.colour = {1, 0, 0, 0.7F}, .alpha_mode = AlphaMode::blend};
  const Material blue{.colour = {0, 0, 1, 0.7F}, .alpha_mode = AlphaMode::blend};
  const Material lace{.colour = {0, 1, 0, 1},
                      .colour_texture = chequers(2, {255, 255, 255, 255}, {255, 255, 255, 0}),
                      .alpha_mode = AlphaMode::mask};
  const auto layer = [](float z, int material) { return make_card({0, 0.5F, z}, 1, material, 5); };
  const Image image = draw(make_scene({layer(0, 1), layer(0.008F, 2), layer(0.004F, 0)}, {red, blue, lace}));
  const Pixel thread = pixel_at(image, {-0.25F, 0.75F, 0}), hole = pixel_at(image, {0.25F, 0.75F, 0});
  EXPECT_GT(thread.g, std::max(thread.r, thread.b) + 100);
  EXPECT_GT(hole.r, hole.b + 30);
  EXPECT_GT(hole.b, hole.g + 20);
}

TEST(Renderer, RefusesWhatItCannotDraw) {
  EXPECT_THAT(error_of([] { draw(make_scene({Mesh{}})); }), HasSubstr("shapes: has no triangles"));
  EXPECT_THAT(error_of([] { draw(card_of(white), front, {0, 10}); }), HasSubstr("0x10"));
  const Scene scene = card_of(white);
  auto positions = posed_positions(scene.body, {}, 0);
  positions[0][1].x = std::nanf("");
  EXPECT_THAT(error_of([&] { Renderer(scene, {side, side}).render(positions, front); }), HasSubstr("finite"));
}

}  // namespace
}  // namespace sartor::test
