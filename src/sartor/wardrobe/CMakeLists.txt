sartor_library(wardrobe
  SOURCES affix.cpp avatar.cpp bones.cpp garment.cpp layers.cpp refit.cpp wearer.cpp wobble.cpp
  KERNELS wobble_kernels.cpp
  PUBLIC Sartor::scene)
