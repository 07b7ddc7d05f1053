// The job behind `sartor check`: finds where a dressed model fails, for a studio's CI.
#pragma once

#include <filesystem>

#include "sartor/body/shape.hpp"
#include "sartor/core/progress.hpp"
#include "sartor/fit/quality.hpp"

namespace sartor {

struct CheckLimits {
  float poke_percent = 0.25F;  // In any shape.
  float pose_poke_percent = 5;
  float crossing_cm = 30;  // Between layers, in any shape.
  float skew = 3;          // Under any one key.
};

struct CheckJob {
  std::string model;
  std::vector<std::filesystem::path> outputs;  // .png.
  std::vector<std::string> skin;               // The body's meshes. If none are named, they are worked out.
  std::vector<Shape> shapes;                   // If none are given: each key, and the sums that a search finds worst.
  bool poses = true;                           // Frames of the model's clips, or else ordinary poses.
  CheckLimits limits;
};

struct CheckReport {
  struct Case {
    std::string name;
    bool is_pose = false;
    Quality quality;
    std::vector<std::string> faults;  // The limits that it is past.
  };
  std::vector<Case> cases;

  int failures() const {
    return static_cast<int>(std::ranges::count_if(cases, [](const Case& each) { return !each.faults.empty(); }));
  }
};

CheckReport check(const CheckJob& job, const Progress& progress = {});

}  // namespace sartor
