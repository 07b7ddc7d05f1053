sartor_library(test_kernels SOURCES probe_kernel.hpp KERNELS probe_kernel.cpp PUBLIC Sartor::core)
sartor_tests(core SOURCES core_test.cpp LINK Sartor::test_kernels)
