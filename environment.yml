name: sartor
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=14
  - cmake
  - ninja
  - eigen=3.4
  - embree=4
  - xsimd=14
  - assimp=6
  - cli11
  - fmt
  - nlohmann_json
  - libpng
  - libjpeg-turbo
  - zlib
  - ffmpeg
  - gtest
  - nodejs
