// The sewing patterns of the dress and the skirt.
#pragma once

#include "sartor/body/body.hpp"
#include "sartor/builtin/panel.hpp"

namespace sartor::builtin {

// The panels' materials.
enum Stuff { printed, trim };

Pattern cut_dress(const Body& wearer);
Pattern cut_skirt(const Body& wearer);

}  // namespace sartor::builtin
