sartor_library(geometry SOURCES mesh.cpp weld.cpp PUBLIC Sartor::core)
