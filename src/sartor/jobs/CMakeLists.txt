find_package(nlohmann_json REQUIRED)

sartor_library(jobs
  SOURCES animate.cpp dress.cpp film.cpp frames.cpp inspect.cpp load.cpp motion.cpp outputs.cpp render.cpp
  PUBLIC Sartor::bake Sartor::builtin Sartor::cloth Sartor::fit Sartor::io Sartor::render
  PRIVATE nlohmann_json::nlohmann_json)
