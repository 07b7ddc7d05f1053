#include "sartor/io/video.hpp"

#include <cassert>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <sstream>

#include <unistd.h>

#include "sartor/core/error.hpp"
#include "sartor/io/file.hpp"
#include "sartor/io/process.hpp"

namespace sartor {
namespace {

using Arguments = std::vector<std::string>;

// A GIF's delays are hundredths of a second, and browsers stretch any below two.
constexpr float most_gif_fps = 50;

// `options` are split at spaces. Files never pass through here, and their prefix keeps any name from being taken for
// an option or a protocol.
void append(Arguments& arguments, const std::string& options, const OutputFile* file = nullptr) {
  std::istringstream words(options);
  for (std::string word; words >> word;) arguments.push_back(word);
  if (file != nullptr) arguments.push_back("file:" + file->temporary_path().string());
}

Arguments quietly() { return {"-nostdin", "-loglevel", "error", "-y"}; }

Arguments from_raw_frames(const VideoOptions& options) {
  Arguments arguments = quietly();
  append(arguments, fmt::format("-f rawvideo -pixel_format rgb0 -video_size {}x{} -framerate {} -i pipe:0",
                                options.width, options.height, options.fps));
  return arguments;
}

// A fixed number of threads gives the same bytes on any machine, and leaves the other cores to the renderer.
Arguments encode_mp4(const VideoOptions& options, const OutputFile& file) {
  Arguments arguments = from_raw_frames(options);
  append(arguments,
         "-vf scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,"
         "format=yuv420p,setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
         "-c:v libx264 -preset veryfast -crf 16 -aq-mode 3 -threads 3 -movflags +faststart -f mp4",
         &file);
  return arguments;
}

// The palette is known only after the last frame, so the frames wait on disk, without loss, rather than in memory.
Arguments collect_for_gif(const VideoOptions& options, const OutputFile& frames, const OutputFile& palette) {
  const float scale = std::min(1.0F, static_cast<float>(options.gif_side) / std::max(options.width, options.height));
  const auto scaled = [&](int side) { return std::max(1L, std::lround(side * scale)); };
  const float fps = options.fps / std::ceil(options.fps / most_gif_fps);
  Arguments arguments = from_raw_frames(options);
  append(arguments, fmt::format("-filter_complex fps={}:round=up,scale={}:{}:flags=area,format=bgra,split[frames][all];"
                                "[all]palettegen[palette]",
                                fps, scaled(options.width), scaled(options.height)));
  append(arguments, "-map [frames] -c:v ffv1 -f nut", &frames);
  append(arguments, "-map [palette] -c:v rawvideo -f nut", &palette);
  return arguments;
}

// An ordered dither holds still from frame to frame, so it neither crawls nor swells the file.
Arguments encode_gif(const OutputFile& frames, const OutputFile& palette, const OutputFile& file) {
  Arguments arguments = quietly();
  append(arguments, "-f nut -i", &frames);
  append(arguments, "-f nut -i", &palette);
  append(arguments, "-filter_complex paletteuse=dither=bayer:bayer_scale=4 -loop 0 -f gif", &file);
  return arguments;
}

}  // namespace

bool is_video(const std::filesystem::path& path) {
  return extension_of(path) == ".mp4" || extension_of(path) == ".gif";
}

std::filesystem::path find_ffmpeg() {
  const auto runs = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
  };
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path != nullptr ? search_path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!folder.empty() && runs(folder + "/ffmpeg")) return folder + "/ffmpeg";
  }
  return runs(SARTOR_FFMPEG) ? SARTOR_FFMPEG : "";
}

struct VideoWriter::State {
  std::string name;
  std::filesystem::path ffmpeg;
  VideoOptions options;
  OutputFile file;
  std::optional<OutputFile> gif_frames, gif_palette;  // Never committed.
  std::optional<Process> encoder;                     // Last, so that it stops before its files are removed.
};

VideoWriter::VideoWriter(const std::filesystem::path& path, const VideoOptions& options,
                         const std::filesystem::path& ffmpeg) {
  if (!is_video(path)) throw Error("{}: a video must be .mp4 or .gif", path.string());
  if (ffmpeg.empty()) throw Error("{}: video needs ffmpeg, which is not on PATH", path.string());
  // NOLINTNEXTLINE(modernize-make-unique): built in place.
  state_.reset(new State{path.string(), ffmpeg, options, OutputFile(path)});
  const Arguments arguments = extension_of(path) == ".mp4" ? encode_mp4(options, state_->file)
                                                           : collect_for_gif(options, state_->gif_frames.emplace(path),
                                                                             state_->gif_palette.emplace(path));
  blame(state_->name, [&] { state_->encoder.emplace(ffmpeg, arguments); });
}

VideoWriter::~VideoWriter() = default;
VideoWriter::VideoWriter(VideoWriter&&) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&&) noexcept = default;

void VideoWriter::add(const Image& frame) {
  assert(frame.width == state_->options.width && frame.height == state_->options.height);
  blame(state_->name, [&] { state_->encoder->write(std::as_bytes(std::span(frame.pixels))); });
}

void VideoWriter::finish() {
  State& state = *state_;
  blame(state.name, [&] {
    state.encoder->wait();
    if (state.gif_frames) Process(state.ffmpeg, encode_gif(*state.gif_frames, *state.gif_palette, state.file)).wait();
  });
}

void VideoWriter::commit() { state_->file.commit(); }

}  // namespace sartor
