// A game's character, which puts garments on and takes them off while it runs. docs/runtime.md shows how.
#pragma once

#include "sartor/wardrobe/garment.hpp"

namespace sartor {

class Avatar {
 public:
  // The body has no garments. `skin` names the meshes that clothes rest on, if they are not to be worked out.
  explicit Avatar(Scene body, std::span<const std::string> skin = {});

  // Puts a garment on, over the others or else under the one in place `layer`. It must have been fitted to this body,
  // or carry copies of its vertices. If not, this throws and nothing changes.
  void equip(const Garment& garment, std::optional<int> layer = {});
  // Throws if no garment of that name is worn.
  void take_off(const std::string& name);

  // The body with what it wears as its last parts, from the innermost out: in layers, and with covered faces hidden.
  const Scene& dressed() const { return dressed_; }

 private:
  void dress();
  void stack_layers();
  void hide_under(int outer);

  Scene bare_, dressed_;
  Wearer wearer_;
  std::vector<Garment> garments_;
};

// Adds a garment to a scene, with its materials, under a name that no other part has.
void add_garment(Scene& scene, Part part, std::vector<Material> materials);

}  // namespace sartor
