find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(sartor animate.cpp check.cpp console.cpp demo.cpp dressing_options.cpp fit.cpp inspect.cpp main.cpp options.cpp render.cpp)
target_link_libraries(sartor PRIVATE Sartor::jobs CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(sartor PRIVATE SARTOR_VERSION="${PROJECT_VERSION}")
target_compile_options(sartor PRIVATE -O1)  # Nothing here is hot, and CLI11 is slow to optimise.
set_target_properties(sartor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS sartor)
