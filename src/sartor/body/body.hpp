// A body: meshes on one skeleton, with their shape keys and clips.
#pragma once

#include <map>

#include "sartor/body/clip.hpp"
#include "sartor/body/skin.hpp"
#include "sartor/geometry/mesh.hpp"

namespace sartor {

// Offsets that are added to a mesh, in proportion to a weight, before skinning.
struct ShapeKey {
  std::string name;
  std::vector<Vec3> positions;  // One a vertex.
  std::vector<Vec3> normals;    // One a vertex, or none.
  float weight = 0;             // Where no clip says otherwise.
};

// One named mesh, in world space and in the skeleton's rest pose.
struct Part {
  std::string name;
  Mesh mesh;
  std::vector<Influences> influences;  // One a vertex; none if the part follows no joint.
  std::vector<ShapeKey> keys;
  int source = -1;  // Its node in the scene's source document, if any.
};

struct Body {
  Skeleton skeleton;
  std::vector<Part> parts;
  std::vector<Clip> clips;
  // Joints whose role the file states, by VRM 1.0's bone names ("hips", "leftUpperArm").
  std::map<std::string, int> stated_bones;
};

// The tallest of the skinned parts, or of all if none is skinned. There must be one.
const Part& main_part(const Body& body);
// Whether the part follows no joint although the main one does.
inline bool is_prop(const Part& part, const Part& main) { return part.influences.empty() && !main.influences.empty(); }
// Of all the parts, at rest.
Box bounds(const Body& body);
// Each once, in order of first appearance.
std::vector<std::string> key_names(const Body& body);
// The part's vertices with its keys at `weights`, or at their own weights if none are given.
std::vector<Vec3> morphed_positions(const Part& part, std::span<const float> weights = {});
// The vertices of each part at one moment of a clip.
std::vector<std::vector<Vec3>> posed_positions(const Body& body, const Clip& clip, float time);

}  // namespace sartor
