#include "sartor/io/obj.hpp"

#include <array>
#include <span>
#include <vector>

#include "sartor/io/file.hpp"
#include "sartor/io/words.hpp"

namespace sartor {
namespace {

using Statement = std::span<const std::string_view>;

// Calls visit(statement) with the words of each, continued lines joined and comments left out.
template <class Visit>
void for_each_statement(std::string_view text, const Visit& visit) {
  std::vector<std::string_view> words;
  for (int number = 1; !text.empty(); ++number) {
    const auto end = std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
    Words line({text.begin(), end});
    text = {end, text.end()};
    text.remove_prefix(text.starts_with("\r\n") ? 2 : !text.empty());
    // A name may start with the comment sign, as in "usemtl #12".
    const auto is_name = [&] { return !words.empty() && words[0].ends_with("mtl"); };
    while (!line.at_end() && (!line.rest().starts_with('#') || is_name())) words.push_back(line.word());
    if (words.empty()) continue;
    if (words.back().ends_with('\\')) {
      words.back().remove_suffix(1);
      if (words.back().empty()) words.pop_back();
      continue;
    }
    try {
      visit(Statement(words));
    } catch (const Error& error) {
      throw Error("line {}: {}", number, error.what());
    }
    words.clear();
  }
}

void write_words(Statement words, std::string& text) {
  for (const std::string_view word : words) text.append(word) += ' ';
  if (!words.empty()) text.pop_back();
}

void write_statement(Statement statement, std::string& text) {
  write_words(statement, text);
  text += '\n';
}

// assimp takes ".5" for no number at all.
void write_numbers(Statement statement, std::size_t fewest, std::string& text) {
  if (statement.size() <= fewest) throw Error("'{}' has too few numbers; is the file truncated?", statement[0]);
  text += statement[0];
  for (const std::string_view word : statement.subspan(1)) {
    if (!to_number<double>(word)) throw Error("expected a number, found '{}'", printable(word));
    text.append(word.starts_with('.') ? " 0" : " ").append(word);
  }
  text += '\n';
}

// `counts` has how many positions, UVs and normals came before, which is what negative indices count back from.
void check_face(Statement corners, const std::array<long, 3>& counts, std::array<long, 3>& needed,
                std::vector<long>& used) {
  for (std::string_view corner : corners) {
    for (int kind = 0; kind < 3 && !corner.empty(); ++kind) {
      const std::string_view field = corner.substr(0, corner.find('/'));
      corner.remove_prefix(std::min(corner.size(), field.size() + 1));
      if (field.empty() && kind > 0) continue;
      const long index = to_number<long>(field).value_or(0);
      if (index == 0 || index < -counts[kind]) throw Error("'{}' is not the index of a vertex", printable(field));
      needed[kind] = std::max(needed[kind], index);
      if (kind == 0) used.push_back(index > 0 ? index - 1 : counts[0] + index);
    }
  }
}

// A file that stops within its last face leaves that face with too few corners, or with a corner unlike the first.
bool is_whole_face(Statement corners) {
  return corners.size() >= 3 && !corners.back().ends_with('/') &&
         std::ranges::count(corners.back(), '/') == std::ranges::count(corners.front(), '/');
}

// The names after "mtllib" are several files, or one with spaces in its name.
void read_libraries(Statement names, const std::filesystem::path& path, const Progress& progress, std::string& text) {
  std::string name;
  write_words(names, name);
  std::erase(name, '"');
  const auto file = find_companion(path, name);
  if (file) {
    const std::string bytes = read_file(*file);
    for_each_statement(without_byte_order_mark(bytes), [&](Statement statement) { write_statement(statement, text); });
  } else if (names.size() > 1 && extension_of(names[0]) == ".mtl") {
    for (const std::string_view& one : names) read_libraries({&one, 1}, path, progress, text);
  } else {
    progress.note(fmt::format("going without materials '{}': it is not in the model's folder", name));
  }
}

}  // namespace

PlainObj make_plain_obj(std::string_view text, const std::filesystem::path& path, const Progress& progress) {
  if (text.substr(0, 1024).find('\0') != std::string_view::npos) throw Error("not an OBJ file: it is not UTF-8 text");
  PlainObj plain{fmt::format("mtllib {}\nusemtl DefaultMaterial\n", PlainObj::materials_name), "# Materials\n"};
  plain.geometry.reserve(text.size() + 64);
  constexpr std::array<std::string_view, 3> vertex_keywords{"v", "vt", "vn"};
  std::array<long, 3> counts{}, needed{};
  std::vector<Vec3> points;
  std::vector<long> used;
  bool ends_whole = true;
  for_each_statement(text, [&](Statement statement) {
    const std::string_view keyword = statement[0];
    const auto kind = std::ranges::find(vertex_keywords, keyword) - vertex_keywords.begin();
    ends_whole = keyword != "f" || is_whole_face(statement.subspan(1));
    if (kind < 3) {
      write_numbers(statement, keyword == "vt" ? 2 : 3, plain.geometry);
      ++counts[kind];
      const auto number = [&](int at) { return static_cast<float>(*to_number<double>(statement[at])); };
      if (kind == 0) points.push_back({number(1), number(2), number(3)});
    } else if (keyword == "f" && statement.size() > 3) {
      check_face(statement.subspan(1), counts, needed, used);
      write_statement(statement, plain.geometry);
    } else if (keyword == "o" || keyword == "g" || keyword == "usemtl") {
      write_statement(statement, plain.geometry);
    } else if (keyword == "mtllib") {
      read_libraries(statement.subspan(1), path, progress, plain.materials);
    }
  });
  if (!ends_whole) throw Error("the file is truncated: it stops in the middle of a face");
  if (counts[0] == 0) throw Error("not an OBJ file: it has no vertices");
  if (needed[0] == 0 && plain.geometry.find("\nf ") == std::string::npos)
    throw Error("it has no faces; is it truncated?");
  for (int kind = 0; kind < 3; ++kind) {
    if (needed[kind] > counts[kind] && counts[kind] > 0) {
      throw Error("a face uses '{}' number {} of {}", vertex_keywords[kind], needed[kind], counts[kind]);
    }
  }
  std::vector<bool> is_used(points.size());
  for (const long index : used) is_used[index] = true;
  for (std::size_t index = 0; index < points.size(); ++index) {
    if (!is_used[index] && is_finite(points[index])) plain.loose_points.push_back(points[index]);
  }
  return plain;
}

}  // namespace sartor
