sartor_library(body SOURCES body.cpp clip.cpp humanoid.cpp joint_names.cpp joint_tree.cpp skeleton.cpp skin.cpp KERNELS skin_kernels.cpp PUBLIC Sartor::geometry)
