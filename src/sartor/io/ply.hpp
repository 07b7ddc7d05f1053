// Checks a PLY file against its own header and puts it in the one form that assimp reads reliably. Left to itself,
// assimp believes the counts, so a truncated file would load as part of a model or never finish.
#pragma once

#include <string>
#include <string_view>

namespace sartor {

std::string make_plain_ply(std::string_view bytes);

}  // namespace sartor
