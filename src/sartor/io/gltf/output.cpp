#include "sartor/io/gltf/output.hpp"

namespace sartor::gltf {
namespace {

template <class Value>
std::string_view bytes_of(std::span<const Value> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::size_t padded(std::size_t size) { return (size + 3) / 4 * 4; }

void state_bounds(Json& accessor, std::span<const Vec3> vectors) {
  const auto [low, high] = bounds(vectors);
  accessor["min"] = {low.x, low.y, low.z};
  accessor["max"] = {high.x, high.y, high.z};
}

}  // namespace

int push(Json& object, const char* list, Json value) {
  object[list].push_back(std::move(value));
  return static_cast<int>(object[list].size()) - 1;
}

int push_once(Json& object, const char* list, const Json& value) {
  const Json& values = find(object, {list});
  const auto found = std::find(values.begin(), values.end(), value);
  return found == values.end() ? push(object, list, value) : static_cast<int>(found - values.begin());
}

Output::Output(const SourceDocument& document) : source(document), json(Json::object()) {
  for (const auto& item : source.json.items()) {
    const std::string& key = item.key();
    if (key != "accessors" && key != "bufferViews" && key != "buffers" && key != "animations") json[key] = item.value();
  }
  json["asset"]["version"] = "2.0";
  json["asset"]["generator"] = "Sartor";
  std::map<int, int> carried;
  if (json.contains("extensions")) {
    Json extensions = std::move(json["extensions"]);
    carry_views(extensions, carried);
    json["extensions"] = std::move(extensions);
  }
}

// Extensions that we do not know all name their data in the same way.
void Output::carry_views(Json& value, std::map<int, int>& carried) {
  if (!value.is_structured()) return;
  for (Json& child : value) carry_views(child, carried);
  if (!find(value, {"bufferView"}).is_number()) return;
  const auto [entry, is_new] = carried.try_emplace(value["bufferView"]);
  if (is_new) entry->second = add_view(view_bytes(source, entry->first));
  value["bufferView"] = entry->second;
}

int Output::add_view(std::string_view bytes, Use use, std::size_t stride) {
  Json view{{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}};
  if (use != Use::other) view["target"] = use;
  if (stride > 0) view["byteStride"] = stride;
  binary_ += bytes;
  binary_.resize(padded(binary_.size()));
  return push(json, "bufferViews", std::move(view));
}

int Output::add_accessor(std::string_view bytes, Component component, int width, Use use) {
  const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : fmt::format("VEC{}", width);
  const std::size_t count = bytes.size() / (width * size_of(component));
  return push(json, "accessors",
              {{"bufferView", add_view(bytes, use)}, {"componentType", component}, {"type", type}, {"count", count}});
}

int Output::add_vectors(std::span<const Vec3> vectors) {
  if (!std::ranges::all_of(vectors, is_finite)) throw Error("a mesh has numbers that are not finite");
  const int accessor = add_accessor(bytes_of(vectors), float32, 3, Use::vertices);
  state_bounds(json["accessors"][accessor], vectors);
  return accessor;
}

// An accessor with no view would stand for the zeros, but many readers fail on one; so keys share one view of zeros.
int Output::add_offsets(std::span<const Vec3> offsets) {
  const std::size_t zeros = std::ranges::count(offsets, Vec3{});
  if (zeros < offsets.size() * 3 / 4) return add_vectors(offsets);

  std::vector<std::uint32_t> indices;
  std::vector<Vec3> values;
  for (std::uint32_t vertex = 0; vertex < offsets.size(); ++vertex) {
    if (offsets[vertex] == Vec3{}) continue;
    indices.push_back(vertex);
    values.push_back(offsets[vertex]);
  }
  const auto [base, is_new] = zero_views_.try_emplace(offsets.size());
  if (is_new) base->second = add_view(std::string(offsets.size_bytes(), '\0'), Use::vertices, sizeof(Vec3));
  Json accessor{{"bufferView", base->second}, {"componentType", float32}, {"type", "VEC3"}, {"count", offsets.size()}};
  state_bounds(accessor, offsets);
  if (!indices.empty()) {
    Json& sparse = accessor["sparse"];
    sparse["count"] = indices.size();
    sparse["indices"] = {{"bufferView", add_view(bytes_of<std::uint32_t>(indices))}, {"componentType", uint32}};
    sparse["values"]["bufferView"] = add_view(bytes_of<Vec3>(values));
  }
  return push(json, "accessors", std::move(accessor));
}

int Output::add_times(const std::vector<float>& times) {
  const auto [entry, is_new] = times_.try_emplace(times);
  if (is_new) {
    entry->second = add(times, float32, 1, Use::other);
    json["accessors"][entry->second]["min"] = {times.front()};
    json["accessors"][entry->second]["max"] = {times.back()};
  }
  return entry->second;
}

int Output::carry(const Json& accessor, Use use) {
  const auto [entry, is_new] = carried_.try_emplace({index_into(source.json, "accessors", accessor), use});
  if (!is_new) return entry->second;
  const Elements elements = read_elements(source, accessor);
  const std::size_t size = elements.width * size_of(elements.component);
  Json copy = element(source.json, "accessors", accessor);
  copy.erase("sparse");
  copy.erase("byteOffset");
  if (use == Use::vertices && size != padded(size)) {  // Each vertex must start on a multiple of four bytes.
    std::string bytes(elements.count * padded(size), '\0');
    for (std::size_t k = 0; k < elements.count; ++k) elements.bytes.copy(&bytes[k * padded(size)], size, k * size);
    copy["bufferView"] = add_view(bytes, use, padded(size));
  } else {
    copy["bufferView"] = add_view(elements.bytes, use);
  }
  return entry->second = push(json, "accessors", std::move(copy));
}

std::string Output::finish() {
  if (!binary_.empty()) push(json, "buffers", {{"byteLength", binary_.size()}});
  for (auto item = json.begin(); item != json.end();) item = item->empty() ? json.erase(item) : std::next(item);
  std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);  // Names from FBX may not be UTF-8.
  text.resize(padded(text.size()), ' ');

  const std::size_t total = 20 + text.size() + (binary_.empty() ? 0 : 8 + binary_.size());
  if (total > std::numeric_limits<std::uint32_t>::max()) throw Error("a GLB cannot hold {} bytes", total);
  std::string glb;
  glb.reserve(total);
  const auto write_words = [&](std::initializer_list<std::size_t> words) {
    for (const std::uint32_t word : words) glb += bytes_of<std::uint32_t>({&word, 1});
  };
  write_words({glb_magic, 2, total, text.size(), json_chunk});
  glb += text;
  if (!binary_.empty()) write_words({binary_.size(), binary_chunk});
  glb += binary_;
  return glb;
}

}  // namespace sartor::gltf
