find_package(Eigen3 REQUIRED)
sartor_library(fit
  SOURCES alignment.cpp body_change.cpp carry.cpp contact_search.cpp fastening.cpp fit.cpp fitting_room.cpp hang.cpp
          hiding.cpp key_energy.cpp key_solver.cpp obstacle.cpp placement.cpp poses.cpp probe.cpp quality.cpp
          rehearsal.cpp resize.cpp rigid.cpp shrinkwrap.cpp stick_figure.cpp touch.cpp weight_table.cpp weights.cpp
          workpiece.cpp worst_shapes.cpp
  KERNELS table_kernels.cpp
  PUBLIC Sartor::wardrobe Sartor::garment_tools
  PRIVATE Eigen3::Eigen)
