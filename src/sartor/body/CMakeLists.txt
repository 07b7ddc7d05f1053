sartor_library(body SOURCES body.cpp clip.cpp skeleton.cpp skin.cpp KERNELS skin_kernels.cpp PUBLIC Sartor::geometry)
