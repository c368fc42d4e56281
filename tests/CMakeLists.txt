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
set(timeout 300)
if(CMAKE_BUILD_TYPE STREQUAL Sanitized)
  set(timeout 3000)
endif()
gtest_discover_tests(torfly_tests PROPERTIES TIMEOUT ${timeout} DISCOVERY_TIMEOUT 60)

add_subdirectory(fuzz)

# Debian's own Python has the modules that apt installs.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
function(script_test name script)
  add_test(NAME ${name} COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${timeout} ENVIRONMENT
    "TORFLY_BUILD=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")
endfunction()
script_test(Layers layers_test.py)
script_test(Manual manual_test.py)
script_test(Schema schema_test.py)
if(PROJECT_IS_TOP_LEVEL)
  script_test(Install install_test.py)
endif()
