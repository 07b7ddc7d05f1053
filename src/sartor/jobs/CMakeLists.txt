find_package(nlohmann_json REQUIRED)

sartor_library(jobs
  SOURCES animate.cpp check.cpp dress.cpp fault_sheet.cpp film.cpp fit.cpp frames.cpp inspect.cpp load.cpp motion.cpp outputs.cpp render.cpp
  PUBLIC Sartor::bake Sartor::builtin Sartor::cloth Sartor::fit Sartor::io Sartor::render
  PRIVATE nlohmann_json::nlohmann_json)
