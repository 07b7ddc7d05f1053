// Where the camera stands: round one pose, or following a motion that is known ahead.
#pragma once

#include "sartor/body/body.hpp"
#include "sartor/scene/camera.hpp"

namespace sartor {

// What a camera needs to know of a figure at one moment.
struct Outline {
  std::vector<Vec3> extremes;  // Its farthest points in many directions.
  Vec3 middle;                 // Of its surface.
  Vec3 front;                  // Level, and shorter than a unit while the figure lies on its side.
  float spread = 0;            // m. The root mean square distance of its surface from the upright through its middle.
};

// Outlines the poses of a body that faces +Z at rest, and has at least one triangle.
class Outliner {
 public:
  explicit Outliner(const Body& body);

  Outline operator()(std::span<const std::vector<Vec3>> part_positions) const;
  // The vertices that are drawn, without any strays.
  std::vector<Vec3> points(std::span<const std::vector<Vec3>> part_positions) const;
  float rest_height() const { return rest_height_; }

 private:
  struct Vertex {
    int part, index;
    float share;  // Of the surface's area.
    float side;   // 1 in the left half of the rest pose, and -1 in the right.
  };

  std::vector<Vertex> vertices_;
  float rest_height_ = 0;
};

// The azimuth, from +Z towards +X, that the figure faces most; or that it starts with, if it only spins.
float prevailing_front(std::span<const Outline> motion);
// The height on which the figure mostly stands; or zero, where cloth meets the floor, if a motion comes near that.
float floor_under(std::span<const Outline> motion);

struct Lens {
  float azimuth = 0;  // Of the camera, seen from the figure.
  float elevation = radians(9);
  float aspect = 16.0F / 9;  // Width over height.
};

// As close as shows all of `points`, with a narrow margin.
Camera frame_points(std::span<const Vec3> points, const Lens& lens);

struct Shot {
  Lens lens;
  float fps = 30;
  float floor_height = 0;  // m
  float room = 0;          // m to either side of the figure's middle, for cloth to fly in.
  bool turntable = false;  // Whether the camera goes once round the figure.
};

// A smooth path with a camera for each outline, which shows all of it, the room beside it and the floor beneath it.
std::vector<Camera> follow(std::span<const Outline> motion, const Shot& shot);

}  // namespace sartor
