sartor_tests(garment SOURCES proxy_test.cpp LINK Sartor::garment_tools)
