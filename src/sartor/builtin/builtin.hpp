// A mannequin, its wardrobe and its motions, all made by code: one set of scenes for the demo, tests and benchmarks.
#pragma once

#include <optional>
#include <string_view>

#include "sartor/scene/scene.hpp"

namespace sartor {

// 1.75 m tall, in an A pose, with a rig in VRM 1.0's bone names and shape keys.
Scene make_mannequin();

// Each is one part, cut to fit the wearer's rest pose. The wearer must have a humanoid rig.
Scene make_dress(const Body& wearer);
Scene make_skirt(const Body& wearer);

// Each is the mannequin's skeleton with one clip.
Scene make_walk();
Scene make_twirl();

bool is_builtin(std::string_view name);
// The scene of that name, if there is one. Garments are cut for `wearer`, or else for the mannequin.
std::optional<Scene> find_builtin(std::string_view name, const Body* wearer = nullptr);

}  // namespace sartor
