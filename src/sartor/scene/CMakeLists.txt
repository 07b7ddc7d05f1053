add_library(sartor_scene INTERFACE)
add_library(Sartor::scene ALIAS sartor_scene)
target_link_libraries(sartor_scene INTERFACE Sartor::body)
