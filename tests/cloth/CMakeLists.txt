sartor_tests(cloth SOURCES simulator_test.cpp LINK Sartor::cloth Sartor::geometry_tools)
