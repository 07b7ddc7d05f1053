find_package(assimp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
# Not every distribution gives TurboJPEG a CMake package.
find_path(TURBOJPEG_INCLUDE_DIR turbojpeg.h REQUIRED)
find_library(TURBOJPEG_LIBRARY turbojpeg REQUIRED)

# What a game needs, apart from the formats that need assimp or ffmpeg.
sartor_library(gltf
  SOURCES file.cpp gltf/document.cpp gltf/extras.cpp gltf/material.cpp gltf/output.cpp gltf/read.cpp gltf/write.cpp
          gltf/write_material.cpp gltf/write_mesh.cpp image.cpp node_tree.cpp
  PUBLIC Sartor::scene
  PRIVATE nlohmann_json::nlohmann_json PNG::PNG ${TURBOJPEG_LIBRARY})
target_include_directories(sartor_gltf SYSTEM PRIVATE ${TURBOJPEG_INCLUDE_DIR})

sartor_library(io
  SOURCES assimp.cpp assimp_material.cpp bone_map.cpp bvh.cpp obj.cpp ply.cpp process.cpp scene_file.cpp video.cpp
  PUBLIC Sartor::gltf
  PRIVATE assimp::assimp nlohmann_json::nlohmann_json)

# Lets the program make videos outside the environment that it was built in.
find_program(SARTOR_FFMPEG ffmpeg)
set_source_files_properties(video.cpp PROPERTIES COMPILE_DEFINITIONS SARTOR_FFMPEG="${SARTOR_FFMPEG}")
