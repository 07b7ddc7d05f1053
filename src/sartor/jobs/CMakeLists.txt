sartor_library(jobs
  SOURCES
    film.cpp
    frames.cpp
    render.cpp
  PUBLIC Sartor::io Sartor::render)
