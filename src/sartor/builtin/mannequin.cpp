// Sculpts the figure, once for the mannequin and once more for each of its shape keys.
#include "sartor/builtin/builtin.hpp"
#include "sartor/builtin/figure.hpp"
#include "sartor/builtin/rig.hpp"

namespace sartor {
namespace {

using namespace builtin;

// How one body differs from another, as factors.
struct Build {
  float stature = 1;
  float shoulders = 1, chest = 1, waist = 1, hips = 1;        // Widths.
  float neck = 1, arms = 1, legs = 1;                         // Girths.
  float bust = 1, seat = 1, belly = 1, muscle = 1, bone = 1;  // Depths of the strokes below.
};

struct NamedBuild {
  const char* name;
  Build build;
};

// clang-format off
constexpr auto keys = std::to_array<NamedBuild>({
    {"heavy", {.shoulders = 1.07F, .chest = 1.17F, .waist = 1.42F, .hips = 1.19F, .neck = 1.14F, .arms = 1.3F, .legs = 1.22F, .bust = 1.3F, .seat = 1.3F, .belly = 7, .bone = 0.2F}},
    {"thin", {.shoulders = 0.97F, .chest = 0.94F, .waist = 0.92F, .hips = 0.92F, .neck = 0.94F, .arms = 0.87F, .legs = 0.88F, .bust = 0.6F, .seat = 0.6F, .belly = 0, .bone = 1.5F}},
    {"tall", {.stature = 1.1F}},
    {"short", {.stature = 0.88F}},
    {"curvy", {.chest = 1.03F, .waist = 0.98F, .hips = 1.13F, .legs = 1.11F, .bust = 1.6F, .seat = 1.8F}},
    {"male", {.stature = 1.04F, .shoulders = 1.14F, .chest = 1.16F, .waist = 1.27F, .hips = 0.98F, .neck = 1.25F, .arms = 1.22F, .legs = 1.02F, .bust = 0.1F, .seat = 0.6F, .muscle = 2.5F}},
    {"muscular", {.shoulders = 1.07F, .chest = 1.08F, .waist = 1.06F, .hips = 1.02F, .neck = 1.12F, .arms = 1.17F, .legs = 1.1F, .bust = 0.8F, .seat = 1.3F, .muscle = 4.5F}},
});

// A soft push on the left side, and its mirror image, that fades with distance from a line. In millimetres.
struct Stroke {
  Vec3 from, to;
  Vec3 reach;  // Along each axis.
  Vec3 push;
  float Build::* depth;
};

constexpr auto strokes = std::to_array<Stroke>({
    {{ 64, 1262,   85}, { 76, 1262,   80}, { 86,  84, 110}, { 7, -4,  25}, &Build::bust},
    {{ 66, 1285,   75}, { 66, 1295,   75}, {105, 110, 110}, { 0,  0,  12}, &Build::bust},
    {{ 68,  890, -100}, { 68,  915, -100}, {108, 138, 108}, { 0, -4, -15}, &Build::seat},
    {{  0, 1010,   85}, {  0, 1040,   85}, {155, 155, 108}, { 0,  0,   2}, &Build::belly},
    {{ 28, 1421,   30}, {130, 1433,    5}, { 32,  23,  32}, { 0,  2,   3}, &Build::bone},    // Collarbone.
    {{ 58, 1446,    8}, { 98, 1445,    0}, { 38,  24,  30}, { 0, -2,  -2}, &Build::bone},    // The hollow above it.
    {{  0, 1436,   26}, {  0, 1436,   26}, { 28,  32,  30}, { 0,  0,  -1}, &Build::bone},    // The pit of the throat.
    {{  0, 1060,  -62}, {  0, 1370,  -98}, { 42,  85,  60}, { 0,  0,   3}, &Build::bone},    // The spine's furrow.
    {{ 72, 1325,  -92}, { 80, 1375,  -90}, { 66,  72,  50}, { 0,  0,  -5}, &Build::bone},    // Shoulder blade.
    {{ 87,  505,   46}, { 87,  512,   46}, { 40,  48,  36}, { 0,  0,   4}, &Build::bone},    // Kneecap.
    {{ 70,   80,  -22}, { 70,   80,  -22}, { 20,  28,  28}, {-2,  0,   0}, &Build::bone},    // Ankle bones.
    {{117,   72,  -30}, {117,   72,  -30}, { 20,  28,  28}, { 2,  0,   0}, &Build::bone},
    {{ 20, 1445,   20}, { 42, 1545,  -12}, { 24,  30,  26}, { 1,  0,   1}, &Build::muscle},  // The cord of the neck.
    {{ 62, 1325,   78}, { 85, 1335,   65}, { 90,  90,  72}, { 0,  0,   3}, &Build::muscle},  // Chest.
    {{200, 1400,  -20}, {220, 1375,  -20}, { 72,  72,  84}, { 2,  1,   0}, &Build::muscle},  // Deltoid.
    {{ 95,  640,   68}, {100,  740,   80}, { 84, 130,  72}, { 0,  0,   2}, &Build::muscle},  // Thigh.
    {{ 72,  360,  -72}, { 72,  380,  -72}, { 60, 100,  60}, {-1,  0,  -2}, &Build::muscle},  // Calf.
});
// clang-format on

// `point` may be on either side; this is the push of the stroke on the left alone.
Vec3 push_of(const Stroke& stroke, Vec3 point) {
  const Vec3 scale{1 / stroke.reach.x, 1 / stroke.reach.y, 1 / stroke.reach.z};
  const Vec3 offset = (point * 1000 - stroke.from) * scale, line = (stroke.to - stroke.from) * scale;
  const float along = std::clamp(dot(offset, line) / (length_squared(line) + 1e-9F), 0.0F, 1.0F);
  const float inside = std::max(1 - length_squared(offset - line * along), 0.0F);
  return stroke.push * (inside * inside * inside / 1000);
}

Vec3 sculpt(Vec3 point, const Build& build) {
  constexpr Vec3 flip{-1, 1, 1};
  Vec3 sum = point;
  for (const Stroke& stroke : strokes) {
    sum += (push_of(stroke, point) + push_of(stroke, point * flip) * flip) * (build.*stroke.depth);
  }
  return sum;
}

// The three below take and give points on the left side.
Vec3 resize_trunk(Vec3 p, const Build& build) {
  float width = mix(build.hips, build.waist, smoothstep(0.92F, 1.11F, p.y));
  width = mix(width, build.chest, smoothstep(1.09F, 1.29F, p.y));
  width = mix(width, build.shoulders, smoothstep(1.29F, 1.40F, p.y));
  width = mix(width, build.neck, smoothstep(1.43F, 1.49F, p.y));
  width = mix(width, std::sqrt(std::sqrt(build.neck)), smoothstep(1.50F, 1.60F, p.y));
  return {p.x * width, p.y, p.z * width};
}

Vec3 resize_arm(Vec3 p, const Build& build) {
  const Affine world_from_local = world_from_arm();
  const Vec3 local = transpose(world_from_local.linear) * (p - world_from_local.translation);
  const float girth = mix(build.arms, std::sqrt(build.arms), smoothstep(0.3F, 0.52F, local.x));
  return world_from_local * (local * Vec3{1, girth, girth}) +
         Vec3{rest_position(upper_arm).x * (build.shoulders - 1), 0, 0};
}

Vec3 resize_leg(Vec3 p, const Build& build) {
  const float girth = mix(1.0F, build.legs, smoothstep(-0.1F, 0.8F, p.y));
  const float axis = rest_position(upper_leg).x;
  // The legs part as they thicken, so that the thighs never cross.
  return {axis * std::max(build.hips, build.legs) + (p.x - axis) * girth, p.y, p.z * girth};
}

std::vector<Vec3> shape(const Cage& figure, const Build& build) {
  std::vector<Vec3> positions;
  for (std::size_t v = 0; v < figure.positions.size(); ++v) {
    const Vec3 sculpted = sculpt(figure.positions[v], build), shares = figure.tags[v];
    const Vec3 p{std::abs(sculpted.x), std::max(sculpted.y, 0.0F), sculpted.z};
    Vec3 resized =
        resize_trunk(p, build) * shares.x + resize_arm(p, build) * shares.y + resize_leg(p, build) * shares.z;
    resized.x = std::copysign(mix(p.x, resized.x, smoothstep(0, 0.01F, p.x)), sculpted.x);
    // Height goes more to length than to breadth.
    const float breadth = std::sqrt(build.stature);
    positions.push_back(resized * Vec3{breadth, build.stature, breadth});
  }
  return positions;
}

ShapeKey make_key(const NamedBuild& named, const Cage& figure, const Mesh& base) {
  ShapeKey key{named.name, shape(figure, named.build)};
  key.normals = vertex_normals(key.positions, base.triangles);
  for (std::size_t v = 0; v < base.positions.size(); ++v) {
    key.positions[v] -= base.positions[v];
    key.normals[v] -= base.normals[v];
  }
  return key;
}

}  // namespace

Scene make_mannequin() {
  const Cage figure = make_figure();
  Part part{"mannequin", {triangulate({shape(figure, {}), {}, figure.quads})}};
  Mesh& mesh = part.mesh;
  mesh.normals = vertex_normals(mesh.positions, mesh.triangles);
  mesh.materials.assign(mesh.triangles.size(), 0);
  for (std::size_t v = 0; v < mesh.positions.size(); ++v)
    part.influences.push_back(weigh(mesh.positions[v], figure.tags[v]));
  for (const NamedBuild& named : keys) part.keys.push_back(make_key(named, figure, mesh));

  Scene scene{"mannequin", make_rig(), {{.name = "satin", .colour = {0.76F, 0.69F, 0.60F, 1}, .roughness = 0.36F}}};
  scene.body.parts.push_back(std::move(part));
  return scene;
}

}  // namespace sartor
