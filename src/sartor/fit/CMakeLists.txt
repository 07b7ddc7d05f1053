sartor_library(fit SOURCES clear.cpp fastening.cpp fit.cpp placement.cpp reshape.cpp wearer.cpp weights.cpp
               PUBLIC Sartor::body Sartor::garment_tools)
