add_library(torfly_readers OBJECT readers.cpp)
target_include_directories(torfly_readers PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(torfly_readers PRIVATE torfly::torfly)
target_link_libraries(torfly_tests PRIVATE torfly_readers)

# It links only with Clang, in the build that scripts/fuzz makes.
add_executable(torfly_fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(torfly_fuzzer PRIVATE torfly_readers torfly::torfly)
target_link_options(torfly_fuzzer PRIVATE -fsanitize=fuzzer)
