sartor_tests(wardrobe SOURCES wardrobe_test.cpp LINK Sartor::jobs)
