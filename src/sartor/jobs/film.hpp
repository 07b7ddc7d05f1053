// Turns a stream of posed frames into videos and stills.
#pragma once

#include "sartor/io/file.hpp"
#include "sartor/io/video.hpp"
#include "sartor/jobs/frames.hpp"
#include "sartor/render/framing.hpp"
#include "sartor/render/renderer.hpp"

namespace sartor {

struct FilmOptions {
  int width = 1280, height = 720;
  int gif_side = VideoOptions{}.gif_side;  // Pixels. A GIF is shrunk until neither side is longer.
  // The frame that a .png shows. If not given, the one in which the figure and its cloth spread widest.
  std::optional<int> still;
  // If not zero, a .png is a contact sheet of this many evenly spaced frames, as wide as `width`.
  int sheet = 0;
  // Degrees from +Z towards +X at which the camera stands. If not given, a three-quarter view of the figure's front.
  std::optional<float> azimuth;
  float elevation = 9;     // Degrees above the horizon.
  bool turntable = false;  // Whether a video's camera goes once round the figure.
};

// Whether the extension is .png, .mp4 or .gif.
bool is_film(const std::filesystem::path& path);

class Film {
 public:
  // Plans the camera by playing the clip on the scene, which must outlive this. Throws at once for bad options or
  // outputs. Without finish(), no output appears.
  Film(const Scene& scene, const Clip& clip, const Frames& frames, const FilmOptions& options,
       std::span<const std::filesystem::path> outputs);

  // Frames that are not wanted need not be added.
  bool wants(int frame) const;
  // Takes frames in order.
  void add(int frame, PartPositions part_positions);
  void finish();

 private:
  void plan(const Clip& clip);
  Lens lens_for(float front, int width, int height) const;
  bool wants_for_still(int frame) const;
  void add_to_sheet(int cell, PartPositions part_positions);
  void consider_for_still(PartPositions part_positions);
  Image draw_still();

  const Scene& scene_;
  Frames frames_;
  FilmOptions options_;
  Renderer renderer_;
  Outliner outliner_;
  std::vector<VideoWriter> videos_;
  std::vector<OutputFile> stills_;

  float front_ = 0, floor_height_ = 0;
  std::vector<Camera> cameras_;  // Of the videos.

  std::vector<int> sheet_frames_;
  Image sheet_;
  std::vector<std::vector<Vec3>> still_positions_;
  float still_spread_ = -1;
};

}  // namespace sartor
