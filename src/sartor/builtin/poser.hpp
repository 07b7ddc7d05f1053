// Poses the mannequin as an animator does: feet are placed, and the legs follow. Angles are in degrees.
#pragma once

#include <functional>

#include "sartor/builtin/rig.hpp"
#include "sartor/scene/scene.hpp"

namespace sartor::builtin {

struct Footing {
  Vec3 ball;      // Where the ball of the foot would be if the sole were level; y is its height off the floor.
  float heading;  // To the left of +Z.
  float pitch;    // Positive rolls up onto the ball, negative back onto the heel.
};

// The same numbers give mirror images on the two sides.
struct Gesture {
  Vec3 upper;  // Lift from hanging, swing forward, twist inward.
  Vec3 lower;  // Bend of the elbow, twist of the forearm inward, bend of the wrist toward the palm.
};

template <class Value>
struct Pair {
  Value left, right;

  const Value& operator[](Side side) const { return side == Side::left ? left : right; }
};

struct Attitude {
  float heading = 0;
  Vec3 centre;  // Of the pelvis; y is how far it sinks (negative) below where the legs are straight.
  // Each is a nod forward, a turn to the left and a lean to the right, all from upright and facing the heading.
  Vec3 pelvis, chest, head;
  Pair<Gesture> arms;
  Pair<Footing> feet;
};

inline Quat turn(float heading) { return rotation_about({0, 1, 0}, radians(heading)); }

// The mannequin's skeleton with one clip. `attitude_at` is also asked for times a little outside the clip.
Scene perform(const std::string& name, float seconds, const std::function<Attitude(float time)>& attitude_at);

}  // namespace sartor::builtin
