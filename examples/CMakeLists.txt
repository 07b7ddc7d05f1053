add_executable(wardrobe_example wardrobe.cpp)
target_link_libraries(wardrobe_example PRIVATE Sartor::runtime)
