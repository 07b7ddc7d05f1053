#include "sartor/io/ply.hpp"

#include <vector>

#include "sartor/io/file.hpp"
#include "sartor/io/words.hpp"

namespace sartor {
namespace {

// Sizes in bytes.
struct Field {
  int count_size = 0;  // Zero unless it is a list.
  int size = 0;
  bool holds_corners = false;
};

struct Element {
  std::string_view name;
  std::size_t count = 0;
  std::vector<Field> fields;
};

struct Header {
  std::string_view format;
  std::vector<Element> elements;
  std::size_t vertex_count = 0;
};

int size_of(std::string_view type) {
  if (type.ends_with("char") || type.ends_with("int8")) return 1;
  if (type.ends_with("short") || type.ends_with("int16")) return 2;
  if (type.ends_with("int") || type.ends_with("32") || type == "float") return 4;
  if (type == "double" || type == "float64") return 8;
  throw Error("'{}' is not a PLY type", printable(type));
}

Field read_field(Words& line) {
  const std::string_view type = line.word();
  if (type != "list") return {0, size_of(type)};
  return {size_of(line.word()), size_of(line.word()), line.word().starts_with("vertex_ind")};
}

Header read_header(Words& words, std::string& plain) {
  if (words.at_end() || lower_case(std::string(words.word())) != "ply") throw Error("not a PLY file");
  plain = "ply\n";
  Header header;
  for (std::string_view keyword; keyword != "end_header";) {
    const std::string_view text = words.until("\r\n");
    Words line(text);
    keyword = line.word();
    if (keyword == "format") {
      header.format = line.word();
    } else if (keyword == "element") {
      const Element& element = header.elements.emplace_back(Element{line.word(), line.number<std::size_t>()});
      if (element.name == "vertex") header.vertex_count = element.count;
    } else if (keyword == "property" && !header.elements.empty()) {
      header.elements.back().fields.push_back(read_field(line));
    } else if (keyword != "end_header" && text.find("TextureFile") == std::string_view::npos) {
      continue;
    }
    for (line = Words(text); !line.at_end();) plain.append(line.word()) += ' ';
    plain.back() = '\n';
  }
  return header;
}

// Steps through every value. next(size) takes one and gives it as a count or an index; end_row() follows each row.
template <class Next, class EndRow>
void walk(const Header& header, const Next& next, const EndRow& end_row) {
  for (const Element& element : header.elements) {
    if (element.fields.empty() && element.count > 0)
      throw Error("element '{}' has no properties", printable(element.name));
    for (std::size_t row = 0; row < element.count; ++row) {
      for (const Field& field : element.fields) {
        const double count = field.count_size > 0 ? next(field.count_size) : 1;
        if (count < 1 && field.holds_corners) throw Error("a face has no corners");
        for (std::size_t k = 0; k < count; ++k) {
          const double value = next(field.size);
          if (field.holds_corners && element.name == "face" && (value < 0 || value >= header.vertex_count)) {
            throw Error("a face uses vertex {} of {}", value, header.vertex_count);
          }
        }
      }
      end_row();
    }
  }
}

}  // namespace

std::string make_plain_ply(std::string_view bytes) {
  Words words(bytes);
  std::string plain;
  const Header header = read_header(words, plain);
  if (header.format == "ascii") {
    const auto next = [&](int /*size*/) {
      plain.append(Words(words).word()) += ' ';
      return words.number<double>();
    };
    walk(header, next, [&] { plain.back() = '\n'; });
    return plain;
  }

  const bool big_endian = header.format == "binary_big_endian";
  if (!big_endian && header.format != "binary_little_endian") throw Error("its header names no known format");
  std::string_view data = words.rest().substr(words.rest().find('\n') + 1);
  plain += data;
  const auto next = [&](int size) {
    if (data.size() < size) throw Error("the file is truncated");
    std::uint64_t value = 0;
    for (int k = 0; k < size; ++k) value = value << 8 | static_cast<std::uint8_t>(data[big_endian ? k : size - 1 - k]);
    data.remove_prefix(size);
    return static_cast<double>(value);
  };
  walk(header, next, [] {});
  return plain;
}

}  // namespace sartor
