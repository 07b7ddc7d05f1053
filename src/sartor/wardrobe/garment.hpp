// A garment as its file holds it, and how a fitted one is tied to its body.
#pragma once

#include "sartor/scene/scene.hpp"
#include "sartor/wardrobe/wearer.hpp"

namespace sartor {

struct Garment {
  std::string origin;  // The file or built-in name that it came from, for messages.
  Part part;           // All its meshes as one.
  Skeleton skeleton;   // That its own weights refer to.
  std::vector<Material> materials;
  std::vector<Vec3> loose_points;
  std::vector<std::pair<std::string, int>> meshes;  // The name of each that it was made of, and where its vertices end.
  bool is_made_to_measure = false;                  // Whether it was cut for the body in the shape that is asked for.
};

// Joins the scene's meshes, with all their keys, into one part of this name.
Garment make_garment(Scene scene, std::string name);
void transform(Garment& garment, const Affine& map);

// For each vertex, whether it is in a mesh or has a material with one of these names, or is painted in a colour that
// one spells, "#RRGGBB".
std::vector<bool> select_vertices(const Garment& garment, std::span<const std::string> names);

// Where each of the body's own parts starts in the count of its vertices that bindings use, and then the total.
std::vector<int> vertex_starts(const Body& body);
// Covers nothing.
Binding make_binding(std::span<const Vec3> positions, const Body& body, const Wearer& wearer);
// Makes the binding cover these triangles of the skin, and no others.
void cover(Binding& binding, const std::vector<bool>& triangles, const Body& body, const Skin& skin);
// Sets aside the faces of the body's own parts that the binding covers.
void hide_covered(Body& body, const Binding& binding);

}  // namespace sartor
