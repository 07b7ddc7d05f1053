// The motion that a user asks for, as a clip on their body.
#pragma once

#include "sartor/body/humanoid.hpp"
#include "sartor/core/progress.hpp"
#include "sartor/jobs/frames.hpp"

namespace sartor {

struct MotionChoice {
  std::optional<std::string> motion;  // A file or built-in to retarget. If not given, the body's own clips serve.
  std::optional<std::string> clip;    // Which of them. If not given, the first.
  Trim trim;
};

struct Motion {
  Clip clip;
  Frames frames;
};

// One of the source's clips, retargeted to the body.
Motion borrow_motion(const Scene& body, const Scene& source, const MotionChoice& choice, const BoneNames& bones = {},
                     const Progress& progress = {});
// One of the body's own clips. If it has none, it stands still.
Motion own_motion(const Scene& body, const MotionChoice& choice, const Progress& progress = {});

// The motion's frames alone, as a clip that starts at zero.
Clip resample(const Motion& motion, const Skeleton& skeleton);

}  // namespace sartor
