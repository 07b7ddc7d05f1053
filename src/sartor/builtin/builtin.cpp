#include "sartor/builtin/builtin.hpp"

namespace sartor {

std::optional<Scene> find_builtin(std::string_view name, const Body* wearer) {
  const auto fitted = [&](Scene (*make)(const Body&)) { return wearer ? make(*wearer) : make(make_mannequin().body); };
  if (name == "mannequin") return make_mannequin();
  if (name == "dress") return fitted(make_dress);
  if (name == "skirt") return fitted(make_skirt);
  if (name == "walk") return make_walk();
  if (name == "twirl") return make_twirl();
  return std::nullopt;
}

}  // namespace sartor
