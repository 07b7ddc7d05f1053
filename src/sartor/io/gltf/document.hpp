// A glTF file as it was read: its JSON and its bytes, with checked ways into both.
#pragma once

#include <cstring>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "sartor/core/error.hpp"
#include "sartor/core/progress.hpp"
#include "sartor/io/node_tree.hpp"
#include "sartor/scene/scene.hpp"

namespace sartor {

// The run of a part's vertices that came from one primitive. Primitives that share accessors share a run.
struct SourcePrimitive {
  int index = 0;
  int first_vertex = 0, vertex_count = 0;
};

struct SourceDocument {
  nlohmann::json json;
  std::vector<std::string> buffers;
  // For each image: null if it could not be read, and with pixels only if a Material shows it.
  std::vector<std::shared_ptr<const Texture>> images;
  std::map<int, std::vector<SourcePrimitive>> primitives;  // For each node that became a part.
  std::vector<Affine> world_from_skin;
};

namespace gltf {

using Json = nlohmann::json;

enum Component { int8 = 5120, uint8 = 5121, int16 = 5122, uint16 = 5123, uint32 = 5125, float32 = 5126 };

// The first word of a GLB, and the types of its chunks.
inline constexpr std::uint32_t glb_magic = 0x46546C67, json_chunk = 0x4E4F534A, binary_chunk = 0x004E4942;

// In the order of Property and of Interpolation.
inline constexpr std::array<std::string_view, 4> property_names{"translation", "rotation", "scale", "weights"};
inline constexpr std::array<std::string_view, 3> interpolation_names{"STEP", "LINEAR", "CUBICSPLINE"};

// Components in each element of a channel's output.
constexpr int value_width(Property property) {
  return property == Property::key_weights ? 1 : property == Property::rotation ? 4 : 3;
}

// Parses .gltf or .glb, and fetches the buffers.
SourceDocument open_document(std::string_view bytes, const std::filesystem::path& path);
// The bytes behind a data URI, or of a file in the model's folder.
std::string fetch(const std::string& uri, const std::filesystem::path& model);
// One line, for JSON that is not as the specification says.
Error malformed(const Json::exception& cause);

// The value at the end of a chain of keys; null, which is also an empty list, if any is missing.
const Json& find(const Json& object, std::initializer_list<const char*> keys);
// Checks that `index` is a place in the top-level list of that name.
int index_into(const Json& root, const char* list, const Json& index);
const Json& element(const Json& root, const char* list, const Json& index);
float number_or(const Json& value, float fallback);
std::string text_or(const Json& value, const std::string& fallback = "");
// A list as long as `fallback`, which stands in for null.
std::vector<float> numbers_or(const Json& list, std::vector<float> fallback);

// From the 16 numbers of a 4×4 matrix.
Affine from_columns(const float* m);
std::vector<Node> read_nodes(const Json& root);
std::string_view view_bytes(const SourceDocument& document, const Json& index);

// In bytes.
std::size_t size_of(Component component);

// An accessor's elements, packed tightly and with its sparse values in place.
struct Elements {
  std::string bytes;
  std::size_t count = 0;
  int width = 1;  // Components in each.
  Component component = float32;
  bool normalized = false;
};

Elements read_elements(const SourceDocument& document, const Json& accessor);
// Every component as a finite float. The elements must be `width` wide.
std::vector<float> to_floats(const Elements& elements, int width);
std::vector<std::uint32_t> to_integers(const Elements& elements, int width);

// VRM 0.x faces -Z, so such a body is turned round as it is read and turned back as it is written.
bool faces_backwards(const Json& root);
void turn_round(Body& body);

}  // namespace gltf
}  // namespace sartor
