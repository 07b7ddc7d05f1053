#include "sartor/io/bvh.hpp"

#include "sartor/io/file.hpp"
#include "sartor/io/words.hpp"

namespace sartor {
namespace {

// What one number of each frame means.
struct Column {
  int joint = 0;
  Property property = Property::rotation;
  int axis = 0;
};

// Exporters differ in letter case, and in where they put a colon.
std::string keyword(Words& words) {
  std::string word = lower_case(std::string(words.word()));
  if (word.ends_with(':')) word.pop_back();
  if (Words ahead = words; !ahead.at_end() && ahead.word() == ":") words = ahead;
  return word;
}

void expect(Words& words, const std::string& wanted) {
  const std::string found = keyword(words);
  if (found != lower_case(wanted)) throw words.unexpected(found, wanted);
}

float read_float(Words& words) { return static_cast<float>(words.number<double>()); }

Column read_column(Words& words, int joint) {
  const std::string name = keyword(words);
  const std::size_t axis = std::string_view("xyz").find(name[0]);
  if (axis != std::string_view::npos) {
    for (const auto& [suffix, property] :
         {std::pair{"position", Property::translation}, {"rotation", Property::rotation}, {"scale", Property::scale}}) {
      if (name.substr(1) == suffix) return {joint, property, static_cast<int>(axis)};
    }
  }
  throw words.unexpected(name, "a channel such as Xrotation");
}

std::vector<Column> read_hierarchy(Words& words, Skeleton& skeleton) {
  expect(words, "HIERARCHY");
  std::vector<Column> columns;
  int open = -1;  // The innermost joint whose brace has not closed.
  while (true) {
    const std::string word = keyword(words);
    const bool inside = open >= 0;
    if (word == (inside ? "joint" : "root") || (inside && word == "end")) {
      const std::string name(words.until("{\r\n"));
      skeleton.push_back({word == "end" ? skeleton[open].name + "_end" : name, open});
      open = static_cast<int>(skeleton.size()) - 1;
      expect(words, "{");
    } else if (inside && word == "offset") {
      skeleton[open].rest.translation = {read_float(words), read_float(words), read_float(words)};
    } else if (inside && word == "channels") {
      for (auto left = words.number<unsigned>(); left > 0; --left) columns.push_back(read_column(words, open));
    } else if (inside && word == "}") {
      open = skeleton[open].parent;
    } else if (!inside && word == "motion" && !columns.empty()) {
      return columns;
    } else {
      throw words.unexpected(word, inside ? "OFFSET, CHANNELS, JOINT, End Site or }" : "ROOT or MOTION");
    }
  }
}

// Rotations apply in the order of their columns, and positions replace the offset.
Pose read_frame(Words& words, const std::vector<Column>& columns, Pose pose) {
  for (const auto& [joint, property, axis] : columns) {
    const float value = read_float(words);
    Transform& transform = pose[joint];
    if (property == Property::rotation) {
      Vec3 direction;
      direction[axis] = 1;
      transform.rotation = transform.rotation * rotation_about(direction, radians(value));
    } else {
      (property == Property::translation ? transform.translation : transform.scale)[axis] = value;
    }
  }
  return pose;
}

}  // namespace

Scene read_bvh(std::string_view text, std::string clip_name) {
  Scene scene;
  scene.has_units = false;
  Skeleton& skeleton = scene.body.skeleton;
  Words words(text);
  const std::vector<Column> columns = read_hierarchy(words, skeleton);

  expect(words, "Frames");
  const auto frames = words.number<unsigned>();
  expect(words, "Frame");
  expect(words, "Time");
  const float frame_time = read_float(words);
  if (frames == 0) throw Error("the motion has no frames");
  if (!std::isnormal(frame_time) || frame_time < 0)
    throw Error("the frame time is {}; it must be positive", frame_time);

  const Pose rest = rest_pose(skeleton);
  std::vector<Pose> poses;
  while (!words.at_end()) poses.push_back(read_frame(words, columns, rest));
  if (poses.size() < frames) throw Error("the file is truncated: it has {} of its {} frames", poses.size(), frames);
  scene.body.clips.push_back(make_clip(std::move(clip_name), skeleton, poses, 1 / frame_time));
  return scene;
}

}  // namespace sartor
