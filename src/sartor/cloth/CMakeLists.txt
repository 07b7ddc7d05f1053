sartor_library(cloth
  SOURCES coarsen.cpp collider.cpp elements.cpp multigrid.cpp normals.cpp playback.cpp simulator.cpp sparse.cpp
          stretch.cpp
  KERNELS collider_kernels.cpp contact_kernels.cpp elements_kernels.cpp multigrid_kernels.cpp normals_kernels.cpp
          substep_kernels.cpp
  PUBLIC Sartor::body Sartor::garment)
