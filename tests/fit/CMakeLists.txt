find_package(Eigen3 REQUIRED)
sartor_tests(fit SOURCES fit_test.cpp key_energy_test.cpp methods_test.cpp placement_test.cpp real_fit_test.cpp
             LINK Sartor::jobs Eigen3::Eigen)
