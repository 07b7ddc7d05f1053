#include "sartor/jobs/film.hpp"

#include "sartor/core/error.hpp"
#include "sartor/io/image.hpp"

namespace sartor {
namespace {

constexpr float three_quarter_view = radians(28);
constexpr int still_passes = 8, sheet_passes = 2;
constexpr int most_sheet_cells = 256;
constexpr int frames_to_plan_stills = 48;
// To either side of the figure, in figure sizes: a long, full skirt flung out level.
constexpr float room_for_cloth = 0.42F;

void check(const FilmOptions& options, const Frames& frames, const std::string& origin) {
  if (options.still && (*options.still < 0 || *options.still >= frames.count)) {
    throw Error("{}: has no frame {}; its frames are 0 to {}", origin, *options.still, frames.count - 1);
  }
  if (options.sheet < 0 || options.sheet > most_sheet_cells) {
    throw Error("a contact sheet cannot have {} frames; the most is {}", options.sheet, most_sheet_cells);
  }
  if (!std::isfinite(options.azimuth.value_or(0)) || !(std::abs(options.elevation) <= 90)) {
    throw Error("the camera needs a finite azimuth, and an elevation from -90 to 90 degrees");
  }
}

// At most `count` frames from the first to the last; or short of the last, if that is about to be the first again.
std::vector<int> evenly_spaced(int count, int frames, bool loops) {
  count = std::min(count, frames);
  const double step = loops ? 1.0 * frames / count : (frames - 1.0) / std::max(count - 1, 1);
  std::vector<int> chosen(count);
  for (int index = 0; index < count; ++index) chosen[index] = static_cast<int>(std::lround(index * step));
  return chosen;
}

struct SheetLayout {
  int columns, rows, cell_width, cell_height;
};

// Cells are 2:3, and no taller than a single picture.
SheetLayout lay_out_sheet(int cells, const FilmOptions& options) {
  const auto parts = [&](int each) { return (cells + each - 1) / each; };
  const int rows = parts(static_cast<int>(std::ceil(std::sqrt(2.0F * cells)))), columns = parts(rows);
  const int width = std::max(1, std::min(options.width / columns, options.height * 2 / 3));
  return {columns, rows, width, width * 3 / 2};
}

}  // namespace

bool is_film(const std::filesystem::path& path) { return is_video(path) || extension_of(path) == ".png"; }

Film::Film(const Scene& scene, const Clip& clip, const Frames& frames, const FilmOptions& options,
           std::span<const std::filesystem::path> outputs)
    : scene_(scene),
      frames_(frames),
      options_(options),
      renderer_(scene, {options.width, options.height}),
      outliner_(scene.body) {
  check(options, frames, scene.origin);
  for (const std::filesystem::path& path : outputs) {
    if (!is_film(path)) throw Error("{}: pictures are written as .png, .mp4 or .gif", path.string());
    if (is_video(path)) {
      videos_.emplace_back(path, VideoOptions{options.width, options.height, frames.fps, options.gif_side});
    } else {
      stills_.emplace_back(path);
    }
  }
  if (!stills_.empty() && options.sheet > 0)
    sheet_frames_ = evenly_spaced(options.sheet, frames.count, options.turntable);
  plan(clip);
}

void Film::plan(const Clip& clip) {
  const std::vector<int> planned =
      evenly_spaced(videos_.empty() ? frames_to_plan_stills : frames_.count, frames_.count, false);
  std::vector<Outline> motion(planned.size());
  parallel_for(static_cast<int>(planned.size()), 1, [&](int index) {
    motion[index] = outliner_(posed_positions(scene_.body, clip, frames_.time_of(planned[index])));
  });
  front_ = prevailing_front(motion);
  floor_height_ = floor_under(motion);
  if (videos_.empty()) return;
  const bool wears_cloth = scene_.body.parts.size() > 1 && !clip.channels.empty();
  cameras_ = follow(motion, {.lens = lens_for(front_, options_.width, options_.height),
                             .fps = frames_.fps,
                             .floor_height = floor_height_,
                             .room = wears_cloth ? room_for_cloth * renderer_.figure_size() : 0,
                             .turntable = options_.turntable});
}

Lens Film::lens_for(float front, int width, int height) const {
  return {options_.azimuth ? radians(*options_.azimuth) : front + three_quarter_view, radians(options_.elevation),
          static_cast<float>(width) / height};
}

bool Film::wants_for_still(int frame) const {
  return !stills_.empty() && sheet_frames_.empty() && options_.still.value_or(frame) == frame;
}

bool Film::wants(int frame) const {
  return !videos_.empty() || wants_for_still(frame) || std::ranges::binary_search(sheet_frames_, frame);
}

void Film::add(int frame, PartPositions part_positions) {
  if (!videos_.empty()) {
    renderer_.set_options({options_.width, options_.height, 1, floor_height_});
    const Image image = renderer_.render(part_positions, cameras_.at(frame));
    for (VideoWriter& video : videos_) video.add(image);
  }
  if (const auto cell = std::ranges::find(sheet_frames_, frame); cell != sheet_frames_.end()) {
    add_to_sheet(static_cast<int>(cell - sheet_frames_.begin()), part_positions);
  }
  if (wants_for_still(frame)) consider_for_still(part_positions);
}

// Every cell takes in the floor and the figure's full height, so that a crouch or a jump looks like one.
void Film::add_to_sheet(int cell, PartPositions part_positions) {
  const int cells = static_cast<int>(sheet_frames_.size());
  const auto [columns, rows, width, height] = lay_out_sheet(cells, options_);
  if (sheet_.pixels.empty()) sheet_ = make_image(columns * width, rows * height, {40, 44, 50});

  const Outline outline = outliner_(part_positions);
  std::vector<Vec3> points = outliner_.points(part_positions);
  for (const float up : {0.0F, outliner_.rest_height()})
    points.push_back({outline.middle.x, floor_height_ + up, outline.middle.z});
  Lens lens = lens_for(front_, width, height);
  if (options_.turntable) lens.azimuth += 2 * pi * cell / cells;
  renderer_.set_options({width, height, sheet_passes, floor_height_});
  paste(renderer_.render(part_positions, frame_points(points, lens)), cell % columns * width, cell / columns * height,
        sheet_);
}

void Film::consider_for_still(PartPositions part_positions) {
  const float spread = outliner_(part_positions).spread;
  if (spread <= still_spread_) return;
  still_spread_ = spread;
  still_positions_.assign(part_positions.begin(), part_positions.end());
}

// The camera goes round to where the figure faces in this frame, unless it is lying down or upside down.
Image Film::draw_still() {
  const Vec3 front = outliner_(still_positions_).front + direction_at(front_, 0) * 0.2F;
  const Lens lens = lens_for(std::atan2(front.x, front.z), options_.width, options_.height);
  renderer_.set_options({options_.width, options_.height, still_passes, floor_height_});
  return renderer_.render(still_positions_, frame_points(outliner_.points(still_positions_), lens));
}

// Everything that can fail comes before the first output appears.
void Film::finish() {
  if (!stills_.empty()) {
    const std::string png = encode_png(sheet_frames_.empty() ? draw_still() : sheet_);
    for (OutputFile& file : stills_) file.write(png);
  }
  for (VideoWriter& video : videos_) video.finish();
  for (OutputFile& file : stills_) file.commit();
  for (VideoWriter& video : videos_) video.commit();
}

}  // namespace sartor
