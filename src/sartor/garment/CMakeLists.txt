sartor_library(garment SOURCES anchor.cpp cloth.cpp KERNELS anchor_kernels.cpp PUBLIC Sartor::geometry)
sartor_library(garment_tools SOURCES proxy.cpp sheet.cpp shading.cpp PUBLIC Sartor::garment Sartor::geometry_tools)
