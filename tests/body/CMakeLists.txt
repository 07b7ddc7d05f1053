sartor_tests(body SOURCES retarget_test.cpp shape_test.cpp LINK Sartor::builtin Sartor::io nlohmann_json::nlohmann_json)
