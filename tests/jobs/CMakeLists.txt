sartor_tests(jobs SOURCES animate_test.cpp program_test.cpp LINK Sartor::jobs nlohmann_json::nlohmann_json)
target_compile_definitions(jobs_tests PRIVATE SARTOR_PROGRAM="$<TARGET_FILE:sartor>")
add_dependencies(jobs_tests sartor)
