#include "sartor/body/clip.hpp"

namespace sartor {
namespace {

std::vector<float> components(const Transform& transform, Property property) {
  const auto& [t, r, s] = transform;
  if (property == Property::rotation) return {r.x, r.y, r.z, r.w};
  return property == Property::translation ? std::vector{t.x, t.y, t.z} : std::vector{s.x, s.y, s.z};
}

}  // namespace

float duration(const Clip& clip) {
  float last = 0;
  for (const Channel& channel : clip.channels) last = std::max(last, channel.times.back());
  return last;
}

std::vector<float> sample(const Channel& channel, float time) {
  const std::vector<float>& times = channel.times;
  const bool cubic = channel.interpolation == Interpolation::cubic;
  const std::size_t stride = channel.values.size() / times.size(), size = cubic ? stride / 3 : stride;
  const auto value_at = [&](std::size_t key) { return channel.values.data() + key * stride + (cubic ? size : 0); };

  const std::size_t next = std::ranges::upper_bound(times, time) - times.begin();
  const float* a = value_at(next > 0 ? next - 1 : 0);
  std::vector<float> value(a, a + size);
  if (next == 0 || next == times.size() || channel.interpolation == Interpolation::step) return value;

  const float* b = value_at(next);
  const float span = times[next] - times[next - 1], t = (time - times[next - 1]) / span;
  if (!cubic && channel.property == Property::rotation) {
    const Quat q = slerp({a[0], a[1], a[2], a[3]}, {b[0], b[1], b[2], b[3]}, t);
    return {q.x, q.y, q.z, q.w};
  }
  for (std::size_t k = 0; k < size; ++k) {
    value[k] = mix(a[k], b[k], cubic ? smoothstep(0, 1, t) : t);
    if (cubic) value[k] += span * t * (1 - t) * ((1 - t) * (a + size)[k] - t * (b - size)[k]);
  }
  return value;
}

Pose sample_pose(const Clip& clip, const Skeleton& skeleton, float time) {
  Pose pose = rest_pose(skeleton);
  for (const Channel& channel : clip.channels) {
    if (channel.property == Property::key_weights) continue;
    const std::vector<float> v = sample(channel, time);
    Transform& joint = pose[channel.target];
    if (channel.property == Property::rotation) {
      joint.rotation = normalize(Quat{v[0], v[1], v[2], v[3]});
    } else {
      (channel.property == Property::translation ? joint.translation : joint.scale) = Vec3{v[0], v[1], v[2]};
    }
  }
  return pose;
}

Clip make_clip(std::string name, const Skeleton& skeleton, std::span<const Pose> poses, float fps) {
  Clip clip{std::move(name), {}};
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    for (const Property property : {Property::translation, Property::rotation, Property::scale}) {
      const std::vector<float> rest = components(skeleton[joint].rest, property);
      Channel channel{property, joint};
      Quat last = skeleton[joint].rest.rotation;
      bool moves = clip.channels.empty();  // One channel always stays, to give a still clip its length.
      for (int frame = 0; frame < poses.size(); ++frame) {
        // Players that blend quaternions by components need neighbours in the same hemisphere.
        Transform now = poses[frame][joint];
        const Quat q = now.rotation;
        last = now.rotation = dot(q, last) < 0 ? Quat{-q.x, -q.y, -q.z, -q.w} : q;
        const std::vector<float> value = components(now, property);
        moves = moves || !std::ranges::equal(value, rest, [](float a, float b) { return std::abs(a - b) < 1e-6F; });
        channel.times.push_back(frame / fps);
        channel.values.insert(channel.values.end(), value.begin(), value.end());
      }
      if (moves) clip.channels.push_back(std::move(channel));
    }
  }
  return clip;
}

}  // namespace sartor
