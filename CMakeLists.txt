cmake_minimum_required(VERSION 3.25)
project(torfly VERSION 0.3.0 LANGUAGES CXX)

option(TORFLY_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# Fused multiply-adds would make results depend on the processor.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Werror -Wno-missing-field-initializers -ffp-contract=off)
# GCC 12 reports overlaps that cannot happen inside std::string (its bug 105651).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

# Packing small fields into vectors makes the kernel's loads wait for the stores before them.
add_compile_options(-fno-tree-slp-vectorize)

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CBC REQUIRED IMPORTED_TARGET cbc)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(SIMGRID_LIBRARY simgrid REQUIRED)

add_subdirectory(src)
add_subdirectory(topologies)
add_subdirectory(algorithms)

# What a program links. Entries register themselves, so the archives that hold them are linked whole.
add_library(torfly_all INTERFACE)
add_library(torfly::torfly ALIAS torfly_all)
target_link_libraries(torfly_all INTERFACE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,torfly_study,torfly_algorithms,torfly_topologies>" torfly_report)
target_compile_features(torfly_all INTERFACE cxx_std_20)
set_property(TARGET torfly_all PROPERTY INTERFACE_LINK_OPTIONS
  "$<BUILD_INTERFACE:LINKER:-rpath,$<TARGET_FILE_DIR:torfly_simgrid>>")

if(PROJECT_IS_TOP_LEVEL)
  add_executable(library_speed EXCLUDE_FROM_ALL experiments/benchmarks/library_speed.cpp)
  target_link_libraries(library_speed PRIVATE torfly::torfly)
endif()

if(TORFLY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
