// The welded single sheet that is solved in place of an artist's mesh, and then drives it.
#pragma once

#include "sartor/garment/anchor.hpp"

namespace sartor {

struct Proxy {
  Surface sheet;
  std::vector<Anchor> anchors;  // One for each of the artist's vertices. Those that coincide share theirs.
};

// The area of cloth in a garment, counting neither linings nor trim.
float cloth_area(const Surface& garment);

// The sheet has about `vertex_count` vertices. But if the artist's own has at most `most_kept`, it is that.
Proxy make_proxy(const Surface& garment, int vertex_count, int most_kept = 0);

}  // namespace sartor
