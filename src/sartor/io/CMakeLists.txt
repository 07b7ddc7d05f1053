find_package(assimp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
# Not every distribution gives TurboJPEG a CMake package.
find_path(TURBOJPEG_INCLUDE_DIR turbojpeg.h REQUIRED)
find_library(TURBOJPEG_LIBRARY turbojpeg REQUIRED)

sartor_library(io
  SOURCES
    assimp.cpp
    assimp_material.cpp
    bone_map.cpp
    bvh.cpp
    file.cpp
    gltf/document.cpp
    gltf/material.cpp
    gltf/output.cpp
    gltf/read.cpp
    gltf/write.cpp
    gltf/write_material.cpp
    gltf/write_mesh.cpp
    image.cpp
    node_tree.cpp
    obj.cpp
    ply.cpp
    process.cpp
    scene_file.cpp
    video.cpp
  PUBLIC Sartor::scene
  PRIVATE assimp::assimp nlohmann_json::nlohmann_json PNG::PNG ${TURBOJPEG_LIBRARY})
target_include_directories(sartor_io SYSTEM PRIVATE ${TURBOJPEG_INCLUDE_DIR})

# Lets the program make videos outside the environment that it was built in.
find_program(SARTOR_FFMPEG ffmpeg)
set_source_files_properties(video.cpp PROPERTIES COMPILE_DEFINITIONS SARTOR_FFMPEG="${SARTOR_FFMPEG}")
