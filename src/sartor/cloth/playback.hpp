// Runs the simulator through a clip, frame by frame.
#pragma once

#include "sartor/cloth/simulator.hpp"

namespace sartor {

struct PlaybackOptions {
  float start = 0;  // s into the clip of the first frame.
  float fps = 30;
  float substep_rate = 480;  // Substeps a second, at least.
  float lead_in = 1.5F;      // s in which the cloth drapes and the body eases from its rest pose into the first frame.
};

// The body, skin and clip must outlive it.
class Playback {
 public:
  Playback(const Cloth& cloth, const Body& body, const Skin& skin, const Clip& clip,
           const PlaybackOptions& options = {});

  // The frame that the cloth has reached. It starts below zero, in the lead-in, which is not meant to be shown.
  int frame() const { return frame_; }
  // Simulates one more frame and returns the cloth's vertices.
  std::vector<Vec3> advance();

 private:
  Pose pose_at(float time) const;
  Affine glide_at(float time) const;
  void reshape_skin(float time);
  int steps_between(const Pose& from, const Pose& to) const;
  void step(const Pose& pose, float time);

  const Body& body_;
  const Skin& skin_;
  const Clip& clip_;
  PlaybackOptions options_;
  int steps_a_frame_, frame_;
  float lead_in_;
  int pelvis_;
  Vec3 pelvis_at_rest_;
  Pose first_pose_, opening_pose_;
  Vec3 opening_velocity_;
  Simulator simulator_;
};

}  // namespace sartor
