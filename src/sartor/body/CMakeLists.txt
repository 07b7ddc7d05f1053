sartor_library(body
  SOURCES anatomy.cpp body.cpp clearance.cpp clip.cpp grounding.cpp humanoid.cpp joint_names.cpp
          joint_shift.cpp joint_tree.cpp key_sharing.cpp normal_follower.cpp part_edits.cpp performance.cpp puppet.cpp retarget.cpp shape.cpp
          skeleton.cpp skin.cpp skin_surface.cpp
  KERNELS skin_kernels.cpp
  PUBLIC Sartor::geometry)
