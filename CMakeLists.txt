cmake_minimum_required(VERSION 3.22)
project(Sartor VERSION 0.1.0 LANGUAGES C CXX)

option(SARTOR_TESTS "Build the tests" ON)
option(SARTOR_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_options(-Wall -Wextra -Wshadow -Wno-sign-compare -Wno-missing-field-initializers
                    -fno-math-errno -fno-semantic-interposition $<$<BOOL:${SARTOR_WERROR}>:-Werror>)
include(cmake/targets.cmake)

# Each folder uses only those before it.
foreach(folder core geometry body garment scene wardrobe fit cloth render bake io builtin jobs)
  add_subdirectory(src/sartor/${folder})
endforeach()

# What a game links. It needs neither assimp, Embree nor Eigen.
add_library(sartor_runtime INTERFACE)
add_library(Sartor::runtime ALIAS sartor_runtime)
target_link_libraries(sartor_runtime INTERFACE Sartor::wardrobe Sartor::cloth Sartor::gltf)

add_subdirectory(apps/sartor)
add_subdirectory(examples)
add_subdirectory(bench EXCLUDE_FROM_ALL)

if(SARTOR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
