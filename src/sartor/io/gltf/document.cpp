#include "sartor/io/gltf/document.hpp"

#include <bit>
#include <charconv>

#include "sartor/io/file.hpp"

namespace sartor::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they lie");

template <class Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  Number number;
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

struct Chunks {
  std::string_view json, binary;
};

Chunks split_chunks(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) {
    const std::size_t first = bytes.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos || bytes[first] != '{') throw Error("not a glTF file");
    return {bytes, {}};
  }
  if (bytes.size() < 20) throw Error("the file is truncated");
  const auto version = number_at<std::uint32_t>(bytes, 4), total = number_at<std::uint32_t>(bytes, 8);
  if (version != 2) throw Error("this is glTF {}; only glTF 2 is read", version);
  if (total > bytes.size()) throw Error("the file is truncated: it has {} of its {} bytes", bytes.size(), total);
  Chunks chunks;
  for (std::size_t next = 12; next + 8 <= total;) {
    const auto size = number_at<std::uint32_t>(bytes, next), type = number_at<std::uint32_t>(bytes, next + 4);
    next += 8;
    if (size > total - next) throw Error("the file is truncated: a chunk runs past its end");
    if (type == json_chunk) chunks.json = bytes.substr(next, size);
    if (type == binary_chunk) chunks.binary = bytes.substr(next, size);
    next += size;
  }
  return chunks;
}

// Copying and printing JSON recurse, so its depth must be bounded.
void check_depth(const Json& value, int depth) {
  if (depth > 100) throw Error("the JSON is nested too deeply");
  if (!value.is_structured()) return;
  for (const Json& child : value) check_depth(child, depth + 1);
}

void check_support(const Json& root) {
  const std::string version = text_or(find(root, {"asset", "version"}));
  if (version.empty()) throw Error("not a glTF file: it has no asset version");
  if (!version.starts_with("2.")) throw Error("this is glTF {}; only glTF 2 is read", version);
  // Those that only affect looks are carried along, whether or not our renderer shows them.
  const auto harmless = {"KHR_mesh_quantization", "KHR_materials_", "KHR_texture_",
                         "EXT_texture_",          "KHR_lights_",    "VRM"};
  for (const Json& required : find(root, {"extensionsRequired"})) {
    const std::string name = text_or(required);
    if (std::ranges::none_of(harmless, [&](const char* prefix) { return name.starts_with(prefix); })) {
      throw Error("it needs the glTF extension {}, which is not supported; export it again without", name);
    }
  }
}

std::size_t size_in(const Json& object, const char* key) {
  const Json& size = find(object, {key});
  if (size.is_null()) return 0;
  if (!size.is_number() || size < 0 || size > 4e9) throw Error("{} is {}, which is not a size", key, size.dump());
  return size.get<std::size_t>();
}

std::string decode_base64(std::string_view text) {
  static constexpr auto digits = [] {
    std::array<std::int8_t, 256> table{};
    table.fill(-1);
    const std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (std::int8_t digit = 0; digit < 64; ++digit) table[alphabet[digit]] = digit;
    return table;
  }();
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3);
  std::uint32_t bits = 0, held = 0;
  for (const unsigned char letter : text.substr(0, text.find('='))) {
    if (digits[letter] < 0) throw Error("a data URI is not base64");
    bits = bits << 6 | digits[letter];
    held += 6;
    if (held >= 8) bytes += static_cast<char>(bits >> (held -= 8));
  }
  return bytes;
}

std::string decode_percents(std::string uri) {
  for (std::size_t at = uri.find('%'); at != std::string::npos && at + 2 < uri.size(); at = uri.find('%', at + 1)) {
    unsigned char code = 0;
    const char* digits = &uri[at + 1];
    if (std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2) uri.replace(at, 3, 1, static_cast<char>(code));
  }
  return uri;
}

std::string read_buffer(const Json& buffer, std::string_view chunk, const std::filesystem::path& path) {
  const std::string uri = text_or(find(buffer, {"uri"})), extension = extension_of(uri.substr(0, 4096));
  // Any bytes at all can pass for a buffer, so only the name tells one from a private file in the same folder.
  if (!uri.empty() && !uri.starts_with("data:") && extension != ".bin" && !extension.starts_with(".glb")) {
    throw Error("its buffer '{}' is not a .bin file", uri);
  }
  std::string bytes = uri.empty() ? std::string(chunk) : fetch(uri, path);
  const std::size_t size = size_in(buffer, "byteLength");
  if (bytes.size() < size) throw Error("a buffer is truncated: it has {} of its {} bytes", bytes.size(), size);
  return bytes;
}

Transform read_transform(const Json& node) {
  if (node.contains("matrix")) {
    return to_transform(from_columns(numbers_or(node.at("matrix"), std::vector<float>(16)).data()));
  }
  const std::vector<float> t = numbers_or(find(node, {"translation"}), {0, 0, 0});
  const std::vector<float> r = numbers_or(find(node, {"rotation"}), {0, 0, 0, 1});
  const std::vector<float> s = numbers_or(find(node, {"scale"}), {1, 1, 1});
  return {{t[0], t[1], t[2]}, normalize(Quat{r[0], r[1], r[2], r[3]}), {s[0], s[1], s[2]}};
}

// Calls `visit` with a value of the component's own type.
template <class Visit>
auto with_type(int component, const Visit& visit) {
  if (component == int8) return visit(std::int8_t{});
  if (component == uint8) return visit(std::uint8_t{});
  if (component == int16) return visit(std::int16_t{});
  if (component == uint16) return visit(std::uint16_t{});
  if (component == uint32) return visit(std::uint32_t{});
  if (component == float32) return visit(float{});
  throw Error("{} is not a component type", component);
}

int width_of(const std::string& type) {
  for (const auto& [name, width] :
       {std::pair{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT2", 4}, {"MAT3", 9}, {"MAT4", 16}}) {
    if (type == name) return width;
  }
  throw Error("'{}' is not an accessor type", type);
}

// `count` elements of `size` bytes from the view and offset that `place` gives.
std::string gather(const SourceDocument& document, const Json& place, std::size_t count, std::size_t size) {
  const std::string_view view = view_bytes(document, place.at("bufferView"));
  const std::size_t offset = size_in(place, "byteOffset");
  const std::size_t stride =
      std::max(size, size_in(element(document.json, "bufferViews", place.at("bufferView")), "byteStride"));
  if (count == 0) return "";
  if (offset + (count - 1) * stride + size > view.size()) throw Error("an accessor runs past the end of its data");
  if (stride == size) return std::string(view.substr(offset, count * size));
  std::string bytes(count * size, '\0');
  for (std::size_t k = 0; k < count; ++k) std::memcpy(&bytes[k * size], &view[offset + k * stride], size);
  return bytes;
}

void apply_sparse(const SourceDocument& document, const Json& sparse, std::size_t size, Elements& elements) {
  Elements indices{.count = size_in(sparse, "count"), .component = sparse.at("indices").at("componentType")};
  indices.bytes = gather(document, sparse.at("indices"), indices.count, size_of(indices.component));
  const std::string values = gather(document, sparse.at("values"), indices.count, size);
  const char* value = values.data();
  for (const std::uint32_t index : to_integers(indices, 1)) {
    if (index >= elements.count) throw Error("a sparse accessor sets element {} of {}", index, elements.count);
    std::memcpy(&elements.bytes[index * size], value, size);
    value += size;
  }
}

template <class Number>
std::vector<Number> convert(const Elements& elements, int width) {
  if (elements.width != width) throw Error("an accessor has {} components where {} belong", elements.width, width);
  std::vector<Number> numbers(elements.count * width);
  with_type(elements.component, [&]<class Stored>(Stored) {
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): these bytes are numbers.
      numbers[k] = static_cast<Number>(number_at<Stored>(elements.bytes, k * sizeof(Stored)));
    }
  });
  return numbers;
}

}  // namespace

SourceDocument open_document(std::string_view bytes, const std::filesystem::path& path) {
  const Chunks chunks = split_chunks(bytes);
  SourceDocument document;
  document.json = Json::parse(chunks.json);
  check_depth(document.json, 0);
  check_support(document.json);
  for (const Json& buffer : find(document.json, {"buffers"})) {
    document.buffers.push_back(read_buffer(buffer, document.buffers.empty() ? chunks.binary : "", path));
  }
  return document;
}

std::string fetch(const std::string& uri, const std::filesystem::path& model) {
  if (uri.starts_with("data:")) return decode_base64(std::string_view(uri).substr(uri.find(',') + 1));
  const auto file = find_companion(model, decode_percents(uri));
  if (!file) throw Error("'{}' is not in the model's folder", uri);
  return read_file(*file);
}

Error malformed(const Json::exception& cause) {
  const std::string_view text = cause.what();  // "[json.exception.kind.number] cause; last read: anything"
  const std::size_t first = text.find(' ') + 1;
  return Error("the glTF is damaged or truncated ({})", text.substr(first, text.find("; last read") - first));
}

const Json& find(const Json& object, std::initializer_list<const char*> keys) {
  static const Json null;
  const Json* value = &object;
  for (const char* key : keys) {
    const auto found = value->find(key);
    if (found == value->end()) return null;
    value = &*found;
  }
  return *value;
}

int index_into(const Json& root, const char* list, const Json& index) {
  const std::size_t count = find(root, {list}).size();
  if (!index.is_number() || index < 0 || index >= count) {
    throw Error("it refers to number {} of its {} {}", index.dump(), count, list);
  }
  return index;
}

const Json& element(const Json& root, const char* list, const Json& index) {
  return find(root, {list}).at(index_into(root, list, index));
}

float number_or(const Json& value, float fallback) {
  const float number = value.is_null() ? fallback : value.get<float>();
  if (!std::isfinite(number)) throw Error("the number {} is too large", value.dump());
  return number;
}

std::string text_or(const Json& value, const std::string& fallback) {
  return value.is_string() && !value.get_ref<const std::string&>().empty() ? value.get<std::string>() : fallback;
}

std::vector<float> numbers_or(const Json& list, std::vector<float> fallback) {
  if (list.is_null()) return fallback;
  if (list.size() != fallback.size())
    throw Error("a list has {} numbers where {} belong", list.size(), fallback.size());
  for (int k = 0; k < fallback.size(); ++k) fallback[k] = number_or(list.at(k), 0);
  return fallback;
}

Affine from_columns(const float* m) {
  return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
}

std::vector<Node> read_nodes(const Json& root) {
  const Json& list = find(root, {"nodes"});
  std::vector<Node> nodes(list.size());
  for (int index = 0; index < nodes.size(); ++index) {
    const Json& json = list.at(index);
    nodes[index].name = text_or(find(json, {"name"}), fmt::format("node{}", index));
    nodes[index].local = read_transform(json);
    for (const Json& child : find(json, {"children"})) {
      int& parent = nodes[index_into(root, "nodes", child)].parent;
      if (parent >= 0) throw Error("node {} has two parents", child.dump());
      parent = index;
    }
  }
  return nodes;
}

std::string_view view_bytes(const SourceDocument& document, const Json& index) {
  const Json& view = element(document.json, "bufferViews", index);
  const std::string_view buffer = document.buffers[index_into(document.json, "buffers", view.at("buffer"))];
  const std::size_t offset = size_in(view, "byteOffset"), size = size_in(view, "byteLength");
  if (offset + size > buffer.size()) throw Error("buffer view {} runs past the end of its buffer", index.dump());
  return buffer.substr(offset, size);
}

std::size_t size_of(Component component) {
  return with_type(component, [](auto value) { return sizeof value; });
}

Elements read_elements(const SourceDocument& document, const Json& accessor) {
  const Json& json = element(document.json, "accessors", accessor);
  Elements elements{.count = size_in(json, "count"),
                    .width = width_of(json.at("type")),
                    .component = json.at("componentType"),
                    .normalized = json.value("normalized", false)};
  const std::size_t size = elements.width * size_of(elements.component);
  if (json.contains("bufferView")) {
    elements.bytes = gather(document, json, elements.count, size);
  } else {
    constexpr std::size_t most_zeros = 1 << 28;  // Bytes. No data vouches for the count.
    if (elements.count * size > most_zeros) throw Error("an accessor claims {} elements with no data", elements.count);
    elements.bytes.resize(elements.count * size);
  }
  if (json.contains("sparse")) apply_sparse(document, json.at("sparse"), size, elements);
  return elements;
}

std::vector<float> to_floats(const Elements& elements, int width) {
  std::vector<float> numbers = convert<float>(elements, width);
  if (elements.component == float32) {
    if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
      throw Error("an accessor has numbers that are not finite");
    }
  } else if (elements.normalized) {
    const float one = with_type(elements.component, []<class Stored>(Stored) {
      return static_cast<float>(std::numeric_limits<Stored>::max());
    });
    for (float& number : numbers) number = std::max(number / one, -1.0F);
  }
  return numbers;
}

std::vector<std::uint32_t> to_integers(const Elements& elements, int width) {
  if (elements.component == float32) throw Error("an accessor has floats where indices belong");
  return convert<std::uint32_t>(elements, width);
}

bool faces_backwards(const Json& root) {
  return !find(root, {"extensions", "VRM"}).is_null() && find(root, {"extensions", "VRMC_vrm"}).is_null();
}

// Half a turn about Y is linear in translations and in quaternions, so it serves for a spline's tangents too.
void turn_round(Body& body) {
  constexpr Quat turn{0, 1, 0, 0};
  for (Part& part : body.parts) transform_part(part, {to_matrix(turn), {}});
  for (Joint& joint : body.skeleton) {
    if (joint.parent >= 0) continue;
    joint.rest = {turn * joint.rest.translation, turn * joint.rest.rotation, joint.rest.scale};
    for (auto& [key, offset] : joint.key_offsets) offset = turn * offset;
  }
  for (Clip& clip : body.clips) {
    for (auto& [property, target, interpolation, times, values] : clip.channels) {
      if (property == Property::key_weights || property == Property::scale || body.skeleton[target].parent >= 0)
        continue;
      for (auto v = values.begin(); v != values.end();) {
        if (property == Property::translation) {
          v = std::ranges::copy(std::array{-v[0], v[1], -v[2]}, v).out;
        } else {
          const Quat q = turn * Quat{v[0], v[1], v[2], v[3]};
          v = std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, v).out;
        }
      }
    }
  }
}

}  // namespace sartor::gltf
