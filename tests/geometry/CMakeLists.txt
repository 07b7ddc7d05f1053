sartor_tests(geometry SOURCES blend_tree_test.cpp geometry_test.cpp LINK Sartor::geometry_tools)
