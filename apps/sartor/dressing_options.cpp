#include "commands.hpp"

namespace sartor {

Shape parse_shape(const std::vector<std::string>& settings) {
  Shape shape;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.rfind('=');
    float weight = 1;
    if (equals != std::string::npos) {
      const std::string text = CLI::detail::trim_copy(setting.substr(equals + 1));
      if (text.empty() || !CLI::detail::lexical_cast(text, weight) || !std::isfinite(weight)) {
        throw CLI::ValidationError("--shape", "'" + setting + "' is not KEY=NUMBER");
      }
    }
    shape.emplace_back(CLI::detail::trim_copy(setting.substr(0, equals)), weight);
  }
  return shape;
}

void add_dressing_options(CLI::App& command, Dressing& dressing) {
  FitOptions& options = dressing.options;
  command.add_option("body", dressing.body, "A model file, which may already be dressed, or mannequin")->required();
  command.add_option("garments", dressing.garments, "Model files, or dress or skirt; from the innermost out");
  using Words = std::vector<std::string>;
  command
      .add_option_function<Words>(
          "--shape", [&](const Words& words) { options.shape = parse_shape(words); },
          "The body's shape keys, as in heavy=1,tall=0.5")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("KEY=WEIGHT,...")
      ->group("Body");
  command.add_option("--skin", options.skin, "The meshes that clothes rest on (default: worked out)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("MESH,...")
      ->group("Body");

  Words unit_names;
  for (const Unit unit : units) unit_names.emplace_back(unit.name);
  const auto set_unit = [&](const std::string& name) {
    options.placement.unit = *std::ranges::find(units, name, &Unit::name);
  };
  const auto set_up = [&](const std::string& axis) { options.placement.up = axis == "z" ? UpAxis::z : UpAxis::y; };
  command.add_option_function<std::string>("--units", set_unit, "Of the garments' files (default: worked out)")
      ->transform(CLI::IsMember(unit_names, CLI::ignore_case))
      ->group("Garments");
  command.add_option_function<std::string>("--up", set_up, "Their up axis (default: worked out)")
      ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case))
      ->group("Garments");
  command.add_option("--made-for", dressing.made_for, "The body that the garments were modelled on, if another")
      ->type_name("BODY")
      ->group("Garments");
  add_choice<FitMethod>(command, "--method", options.method, {"binding", "affixed", "shrinkwrap"},
                        "How the garments follow the body")
      ->group("Garments");
  command.add_option("--size", options.size, "Scales the garments")
      ->capture_default_str()
      ->check(CLI::Range(smallest_size, largest_size))
      ->group("Garments");
  command.add_option("--rigid", options.rigid, "Meshes, materials or vertex colours (#RRGGBB) to keep rigid")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAME,...")
      ->group("Garments");
  command.add_option("--bone-map", dressing.bone_map, "Names the bones of rigs that are not recognised")
      ->type_name("FILE")
      ->group("Body");
}

}  // namespace sartor
