sartor_library(cloth
  SOURCES bending.cpp coarsen.cpp collider.cpp membrane.cpp multigrid.cpp playback.cpp rings.cpp simulator.cpp
          sparse.cpp stretch.cpp
  KERNELS bending_kernels.cpp collider_kernels.cpp contact_kernels.cpp membrane_kernels.cpp multigrid_kernels.cpp
          substep_kernels.cpp
  PUBLIC Sartor::body Sartor::garment)
