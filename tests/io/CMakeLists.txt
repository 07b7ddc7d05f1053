sartor_tests(io SOURCES gltf_test.cpp text_formats_test.cpp LINK Sartor::io Sartor::builtin nlohmann_json::nlohmann_json)
