// A body: meshes on one skeleton, with their shape keys and clips.
#pragma once

#include <map>
#include <optional>

#include "sartor/body/clip.hpp"
#include "sartor/body/skin.hpp"
#include "sartor/geometry/key_table.hpp"

namespace sartor {

// Offsets that are added to a mesh, in proportion to a weight, before skinning.
struct ShapeKey {
  std::string name;
  std::vector<Vec3> positions;  // One a vertex.
  std::vector<Vec3> normals;    // One a vertex, or none.
  float weight = 0;             // Where no clip says otherwise.
};

// Where one of a garment's vertices sits on its body.
struct Perch {
  int vertex = 0;  // The nearest of the skin's, counted through all the body's own parts.
  float gap = 0;   // m off the skin.
};

// What ties a fitted garment to the body that it was fitted to.
struct Binding {
  int body_vertices = 0;         // In all its own parts, to tell it from another body.
  std::vector<Perch> perches;    // One a vertex.
  std::vector<int> covered;      // The body's vertices that never show while it is worn, in rising order.
  std::vector<Triangle> spared;  // Faces that stay although all their corners, listed in rising order, are covered.
  bool replaces = false;         // Whether it stands in for the skin that it covers, and meets the rest at a seam.
};

// Faces of a mesh that are set aside.
struct HiddenFaces {
  std::vector<Triangle> triangles;
  std::vector<int> materials;
};

// One named mesh, in world space and in the skeleton's rest pose.
struct Part {
  std::string name;
  Mesh mesh;
  std::vector<Influences> influences;  // One a vertex; none if the part follows no joint.
  std::vector<ShapeKey> keys;
  int source = -1;                 // Its node in the scene's source document, if any.
  std::optional<Binding> binding;  // Only a fitted garment has one.
  HiddenFaces hidden;              // Under clothes.
};

struct Body {
  Skeleton skeleton;
  std::vector<Part> parts;
  std::vector<Clip> clips;
  // Joints whose role the file states, by VRM 1.0's bone names ("hips", "leftUpperArm").
  std::map<std::string, int> stated_bones;
};

// The tallest of the skinned parts that are not garments, or of all if none is skinned. There must be one.
const Part& main_part(const Body& body);
// Whether the part follows no joint although the main one does.
inline bool is_prop(const Part& part, const Part& main) { return part.influences.empty() && !main.influences.empty(); }
// Of all the parts, at rest.
Box bounds(const Body& body);
// Each once, in order of first appearance.
std::vector<std::string> key_names(const Body& body);
// Null if there is none of that name.
const ShapeKey* find_key(std::span<const ShapeKey> keys, const std::string& name);
// The points with the keys that are named, in that order. Those that `keys` lacks move nothing.
KeyTable make_table(std::span<const Vec3> rest, std::span<const ShapeKey> keys, std::span<const std::string> names);
// The part's vertices with its keys at `weights`, or at their own weights if none are given.
std::vector<Vec3> morphed_positions(const Part& part, std::span<const float> weights = {});
// The vertices of each part at one moment of a clip.
std::vector<std::vector<Vec3>> posed_positions(const Body& body, const Clip& clip, float time);

}  // namespace sartor
