sartor_tests(bake SOURCES morphs_test.cpp LINK Sartor::bake)
