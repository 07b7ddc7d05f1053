// What glTF has no place for, kept under "sartor" in an object's extras. docs/formats.md describes it.
#pragma once

#include "sartor/io/gltf/document.hpp"

namespace sartor::gltf {

inline constexpr const char* perch_attribute = "_PERCH";

std::map<std::string, Vec3> read_key_offsets(const Json& node);
void write_key_offsets(const Joint& joint, Json& node);

// Completes the binding of a part whose perches have been read, or takes it away if the mesh has none.
void read_binding(const Json& mesh, Part& part);
void write_binding(const std::optional<Binding>& binding, Json& mesh);

std::vector<std::uint32_t> read_hidden_corners(const Json& primitive);
void write_hidden_corners(const std::vector<std::uint32_t>& corners, Json& primitive);

}  // namespace sartor::gltf
