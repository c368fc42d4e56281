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
# GCC 12's std::stable_sort calls a function that its own headers deprecate, and Clang sees that.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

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

include(GNUInstallDirs)
set(module_destination ${CMAKE_INSTALL_LIBDIR}/torfly)
# CMake would otherwise pad the search path with empty entries, which stand for the working directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_subdirectory(src)
add_subdirectory(topologies)
add_subdirectory(algorithms)

# Linked whole, since entries register themselves and a plug-in may call anything. tests/layers_test.py keeps them in order.
set(archives core model analysis engine study report topologies algorithms)
list(TRANSFORM archives PREPEND torfly_)
list(TRANSFORM archives REPLACE .+ "$<TARGET_NAME:\\0>" OUTPUT_VARIABLE exportable)
list(JOIN exportable , joined)
add_library(torfly_archives INTERFACE)
target_link_libraries(torfly_archives INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${joined}>")
target_link_options(torfly_archives INTERFACE "LINKER:--export-dynamic-symbol=_Z*6torfly*")
target_compile_features(torfly_archives INTERFACE cxx_std_20)

# What a program links. Its search path leads to the modules, and the shipped machines are found beside them.
add_library(torfly_all INTERFACE)
add_library(torfly::torfly ALIAS torfly_all)
target_link_libraries(torfly_all INTERFACE torfly_archives)
target_link_options(torfly_all INTERFACE "LINKER:-rpath,$<TARGET_FILE_DIR:$<TARGET_NAME:torfly_simgrid>>")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/torfly-machines SYMBOLIC)

# What a plug-in links: no code, as it calls that of the program which loads it.
add_library(torfly_plugin INTERFACE)
add_library(torfly::plugin ALIAS torfly_plugin)
target_include_directories(torfly_plugin INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_BINARY_DIR}/include>")
target_compile_options(torfly_plugin INTERFACE -ffp-contract=off "SHELL:-include torfly/plugin_mark.hpp")
target_compile_features(torfly_plugin INTERFACE cxx_std_20)

if(PROJECT_IS_TOP_LEVEL)
  include(src/package/install.cmake)
  add_executable(library_speed EXCLUDE_FROM_ALL experiments/benchmarks/library_speed.cpp)
  target_link_libraries(library_speed PRIVATE torfly::torfly)
  # Gives scripts/lint compile commands for the example, which is a project of its own.
  add_library(example_sources OBJECT EXCLUDE_FROM_ALL docs/example/clique.cpp docs/example/run_study.cpp)
  target_link_libraries(example_sources PRIVATE torfly::torfly)
endif()

if(TORFLY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
