#include "sartor/body/key_sharing.hpp"

namespace sartor {

const ShapeKey* find_body_key(const Body& body, const std::string& name) {
  for (const Part& part : body.parts) {
    if (const ShapeKey* key = find_key(part.keys, name); key != nullptr && !part.binding) return key;
  }
  return nullptr;
}

// A channel has one set of times, so the one that shares most keys is followed.
void share_key_channels(Body& body, int garment) {
  const std::vector<ShapeKey>& keys = body.parts[garment].keys;
  for (Clip& clip : body.clips) {
    const Channel* best = nullptr;
    std::vector<int> sources;
    for (const Channel& channel : clip.channels) {
      if (channel.property != Property::key_weights) continue;
      const std::vector<ShapeKey>& theirs = body.parts[channel.target].keys;
      std::vector<int> found;
      for (const ShapeKey& key : keys)
        found.push_back(find_key(theirs, key.name) != nullptr ? find_key(theirs, key.name) - theirs.data() : -1);
      const auto shared = [](const std::vector<int>& places) {
        return std::ssize(places) - std::ranges::count(places, -1);
      };
      if (shared(found) > shared(sources)) best = &channel, sources = found;
    }
    if (best == nullptr) continue;
    Channel channel{Property::key_weights, garment, best->interpolation, best->times};
    const std::size_t width = body.parts[best->target].keys.size();
    for (std::size_t row = 0; row < best->values.size() / width; ++row) {
      const bool is_tangent = best->interpolation == Interpolation::cubic && row % 3 != 1;
      for (int key = 0; key < keys.size(); ++key)
        channel.values.push_back(sources[key] >= 0 ? best->values[row * width + sources[key]]
                                 : is_tangent      ? 0
                                                   : keys[key].weight);
    }
    clip.channels.push_back(std::move(channel));
  }
}

void remove_keys(Body& body, int part) {
  body.parts[part].keys.clear();
  for (Clip& clip : body.clips)
    std::erase_if(clip.channels, [&](const Channel& channel) {
      return channel.property == Property::key_weights && channel.target == part;
    });
}

}  // namespace sartor
