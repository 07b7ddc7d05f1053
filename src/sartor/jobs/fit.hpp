// The job behind `sartor fit`: a dressed glTF, or a wardrobe of garments to put on later.
#pragma once

#include <filesystem>

#include "sartor/fit/fit.hpp"

namespace sartor {

// Files or built-in names, and how the garments are to go on.
struct Dressing {
  std::string body;
  std::vector<std::string> garments;  // From the innermost out.
  std::optional<std::string> made_for, bone_map;
  FitOptions options;  // Its `made_for` and `bones` are read from the files above, if they are named.

  std::vector<std::string> inputs() const;
};

struct FitJob {
  Dressing dressing;
  // A .glb; or with `options.separate` a folder, which takes the bare body and each garment as a .glb of its own.
  std::vector<std::filesystem::path> outputs;
};

struct FitReport {
  struct Fitted {
    std::string name;
    int vertices = 0;
    std::vector<std::string> keys;
  };
  std::vector<Fitted> garments;
  int hidden_faces = 0;
  std::vector<std::filesystem::path> written;
};

// Reads the files that are named, and fits.
Scene fit(Dressing& dressing, const Progress& progress = {});

// Either all outputs appear or none does.
FitReport run_fit(FitJob job, const Progress& progress = {});

}  // namespace sartor
