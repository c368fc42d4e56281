find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ${PROJECT_SOURCE_DIR}/docs/*.cpp)
add_executable(torfly_tests ${sources})
target_include_directories(torfly_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(torfly_tests PRIVATE
  TORFLY_BINARY="$<TARGET_FILE:torfly>" TORFLY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The work under test is in the libraries, so optimising the tests would only lengthen the build.
target_compile_options(torfly_tests PRIVATE -O0)
target_link_libraries(torfly_tests PRIVATE torfly::torfly fmt::fmt nlohmann_json::nlohmann_json rapidcheck GTest::gtest_main)
add_dependencies(torfly_tests torfly)
gtest_discover_tests(torfly_tests PROPERTIES TIMEOUT 300)

add_subdirectory(fuzz)
