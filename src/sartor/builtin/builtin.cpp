#include "sartor/builtin/builtin.hpp"

namespace sartor {
namespace {

template <Scene (*make)()>
Scene plain(const Body* /*wearer*/) {
  return make();
}

template <Scene (*make)(const Body&)>
Scene cut(const Body* wearer) {
  return wearer != nullptr ? make(*wearer) : make(make_mannequin().body);
}

struct Builtin {
  std::string_view name;
  Scene (*make)(const Body* wearer);
};

constexpr std::array builtins{Builtin{"mannequin", plain<make_mannequin>}, Builtin{"dress", cut<make_dress>},
                              Builtin{"skirt", cut<make_skirt>}, Builtin{"walk", plain<make_walk>},
                              Builtin{"twirl", plain<make_twirl>}};

}  // namespace

bool is_builtin(std::string_view name) { return std::ranges::count(builtins, name, &Builtin::name) > 0; }

std::optional<Scene> find_builtin(std::string_view name, const Body* wearer) {
  const auto* found = std::ranges::find(builtins, name, &Builtin::name);
  return found != builtins.end() ? std::optional(found->make(wearer)) : std::nullopt;
}

}  // namespace sartor
