// A glTF document being written. It starts as the source's JSON without its accessors or data, and takes in only what
// is then added or carried over, so nothing dead is left in the file.
#pragma once

#include <span>

#include "sartor/io/gltf/document.hpp"

namespace sartor::gltf {

// What a buffer view is bound as.
enum class Use { other = 0, vertices = 34962, indices = 34963 };

// Adds to one of the object's lists, and gives the place.
int push(Json& object, const char* list, Json value);
// Adds to one of the object's lists unless it is there already, and gives the place.
int push_once(Json& object, const char* list, const Json& value);

class Output {
 public:
  explicit Output(const SourceDocument& document);

  const SourceDocument& source;
  Json json;

  int add_view(std::string_view bytes, Use use = Use::other, std::size_t stride = 0);

  // Each of these adds an accessor and gives its index. `values` are the components of all its elements in a row.
  template <class Value>
  int add(const std::vector<Value>& values, Component component, int width, Use use) {
    return add_accessor({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)}, component, width,
                        use);
  }
  int add_vectors(std::span<const Vec3> vectors);
  // Sparse if most are zero.
  int add_offsets(std::span<const Vec3> offsets);
  // Channels with the same times share them.
  int add_times(const std::vector<float>& times);
  // Copies one of the source's accessors, once however often it is asked for.
  int carry(const Json& accessor, Use use);

  // The GLB.
  std::string finish();

 private:
  int add_accessor(std::string_view bytes, Component component, int width, Use use);
  void carry_views(Json& value, std::map<int, int>& carried);

  std::string binary_;
  std::map<std::pair<int, Use>, int> carried_;
  std::map<std::vector<float>, int> times_;
  std::map<std::size_t, int> zero_views_;  // By their count of vectors.
};

}  // namespace sartor::gltf
