# These see the public headers only. A new file is picked up without being listed.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(torfly_topologies STATIC ${sources})
target_include_directories(torfly_topologies PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(torfly_topologies PRIVATE fmt::fmt)
