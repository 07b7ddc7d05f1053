// A scene as glTF and FBX hold it, with meshes in spaces of their own, and how that becomes a Body.
#pragma once

#include "sartor/body/part_edits.hpp"

namespace sartor {

struct Node {
  std::string name;
  int parent = -1;
  Transform local;        // parent_from_node where no clip says otherwise, which need not be the bind pose.
  bool is_joint = false;  // Even if no skin or clip refers to it.
};

struct NodeSkin {
  std::vector<int> joints;  // Nodes.
  std::vector<Affine> joint_from_mesh;
};

struct NodeMesh {
  Part part;  // In the mesh's own space, with influences that index its skin's joints.
  int node = 0;
  int skin = -1;
};

struct NodeTree {
  std::vector<Node> nodes;
  std::vector<NodeSkin> skins;
  std::vector<NodeMesh> meshes;
  std::vector<Clip> clips;  // Every channel's target is a node.
};

struct Flattened {
  Body body;                            // The `source` of each joint and part is its node.
  std::vector<Affine> world_from_skin;  // For each skin, how its meshes were placed.
};

// Puts the meshes in world space and the skeleton in its bind pose, so that clips play as they did on the nodes.
Flattened flatten(NodeTree tree);

// Indices of the nodes with each parent before its children, and otherwise in their own order. Refuses a cycle.
std::vector<int> parents_first(const std::vector<Node>& nodes);
std::vector<Affine> world_from_nodes(const std::vector<Node>& nodes);

// Whether two maps differ by no more than the rounding in a file.
bool nearly_equal(const Affine& a, const Affine& b, float tolerance = 1e-5F);
bool is_invertible(const Affine& map);

}  // namespace sartor
