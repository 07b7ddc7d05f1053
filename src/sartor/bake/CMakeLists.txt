find_package(Eigen3 REQUIRED)
sartor_library(bake SOURCES low_rank.cpp morphs.cpp PUBLIC Sartor::body PRIVATE Eigen3::Eigen)
