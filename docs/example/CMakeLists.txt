cmake_minimum_required(VERSION 3.25)
project(torfly_example LANGUAGES CXX)

find_package(torfly 0.3 REQUIRED)

add_library(clique MODULE clique.cpp)
target_link_libraries(clique PRIVATE torfly::plugin)

add_executable(run_study run_study.cpp)
target_link_libraries(run_study PRIVATE torfly::torfly)
