sartor_tests(builtin SOURCES mannequin_test.cpp wardrobe_test.cpp LINK Sartor::builtin Sartor::io Sartor::geometry_tools)
