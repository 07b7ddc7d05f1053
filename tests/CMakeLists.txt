find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

add_compile_options(-O1)  # The work is in the library, and tests are slow to optimise.

add_library(sartor_test_support STATIC support/files.cpp support/validator.cpp)
target_include_directories(sartor_test_support PUBLIC .)
target_compile_definitions(sartor_test_support PRIVATE SARTOR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(sartor_test_support PUBLIC Sartor::core GTest::gtest_main GTest::gmock)

# Declares the program <name>_tests.
function(sartor_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE sartor_test_support ${arg_LINK})
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

foreach(folder core geometry body garment wardrobe fit cloth render bake io builtin jobs)
  add_subdirectory(${folder})
endforeach()
