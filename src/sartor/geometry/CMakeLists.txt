find_package(Eigen3 REQUIRED)
find_package(embree REQUIRED)
sartor_library(geometry
  SOURCES affine_fit.cpp blend_tree.cpp key_table.cpp laplacian.cpp mesh.cpp subdivide.cpp topology.cpp weld.cpp
  KERNELS blend_tree_kernels.cpp
  PUBLIC Sartor::core)

# What prepares a garment, and a game need not link.
sartor_library(geometry_tools SOURCES remesh.cpp smooth_field.cpp surface_index.cpp
               PUBLIC Sartor::geometry PRIVATE Eigen3::Eigen embree)
target_compile_definitions(sartor_geometry_tools PRIVATE SARTOR_EMBREE_VERSION=${EMBREE_VERSION_MAJOR})
