sartor_tests(geometry SOURCES geometry_test.cpp LINK Sartor::geometry_tools)
