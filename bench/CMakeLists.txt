foreach(name cloth fit render)
  add_executable(${name}_bench ${name}_bench.cpp)
  target_link_libraries(${name}_bench PRIVATE Sartor::jobs)
endforeach()
