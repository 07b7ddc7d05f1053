// Writes .mp4 and .gif through ffmpeg, a frame at a time.
#pragma once

#include <filesystem>
#include <memory>

#include "sartor/core/image.hpp"

namespace sartor {

struct VideoOptions {
  int width = 1280, height = 720;  // Of the frames. H.264 stretches an odd side by one pixel.
  float fps = 30;
  int gif_side = 640;  // Pixels. A GIF is shrunk until neither side is longer, as its bytes grow with its area.
};

// Whether the extension is .mp4 or .gif.
bool is_video(const std::filesystem::path& path);

// The first ffmpeg on PATH, or else the one that was there when Sartor was built. Empty if there is none.
std::filesystem::path find_ffmpeg();

// Nothing is at `path` until commit(), and nothing is left behind without it. Memory does not grow with the frames.
class VideoWriter {
 public:
  VideoWriter(const std::filesystem::path& path, const VideoOptions& options,
              const std::filesystem::path& ffmpeg = find_ffmpeg());
  ~VideoWriter();
  VideoWriter(VideoWriter&&) noexcept;
  VideoWriter& operator=(VideoWriter&&) noexcept;

  void add(const Image& frame);
  // Completes the file, still under its temporary name. This is the step that can fail.
  void finish();
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sartor
