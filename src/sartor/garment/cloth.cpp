#include "sartor/garment/cloth.hpp"

namespace sartor {

void append(Cloth& cloth, const Cloth& more) {
  const int vertices = std::ssize(cloth.rest.positions), triangles = std::ssize(cloth.rest.triangles);
  for (const Tack& tack : more.tacks)
    cloth.tacks.push_back({tack.vertex + vertices, tack.triangle + triangles, tack.barycentric});
  cloth.seats.insert(cloth.seats.end(), more.seats.begin(), more.seats.end());
  append(cloth.rest, more.rest);
}

}  // namespace sartor
