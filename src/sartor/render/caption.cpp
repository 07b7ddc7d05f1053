#include "sartor/render/caption.hpp"

#include <array>
#include <cctype>

namespace sartor {
namespace {

constexpr int scale = 2, advance = 4 * scale;

// Three pixels by five: one octal digit for each row, from the top.
constexpr std::string_view letters = ".ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ,=:_-";
constexpr std::array<int, letters.size()> glyphs{000002, 025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755,
                                                 072227, 011152, 055655, 044447, 057755, 065555, 025552, 065644, 025563,
                                                 065655, 034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247,
                                                 075557, 026227, 061247, 061216, 055711, 074616, 034757, 071222, 075757,
                                                 075716, 000000, 000024, 007070, 002020, 000007, 000700};

}  // namespace

void draw_caption(std::string_view text, int left, int top, int width, Image& image) {
  for (const unsigned char letter : text.substr(0, width / advance)) {
    const std::size_t place = letters.find(static_cast<char>(std::toupper(letter)));
    const int glyph = glyphs[place == std::string_view::npos ? 0 : place];
    for (int y = 0; y < 5 * scale; ++y) {
      for (int x = 0; x < 3 * scale; ++x) {
        if ((glyph >> (14 - y / scale * 3 - x / scale) & 1) != 0) image.at(left + x, top + y) = {255, 255, 255};
      }
    }
    left += advance;
  }
}

}  // namespace sartor
