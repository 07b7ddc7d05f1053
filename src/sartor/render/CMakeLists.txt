sartor_library(render
  SOURCES caption.cpp figure.cpp framing.cpp mipmap.cpp raster.cpp renderer.cpp shadows.cpp studio.cpp
  KERNELS figure_kernels.cpp picture_kernel.cpp
  PUBLIC Sartor::scene)
