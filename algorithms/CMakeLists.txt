# These see the public headers only. A new file is picked up without being listed.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/cbc_module.cpp$")
add_library(torfly_algorithms STATIC ${sources})
target_include_directories(torfly_algorithms PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(torfly_algorithms PRIVATE fmt::fmt $<BUILD_INTERFACE:Boost::headers>)

# Cbc and the libraries behind it take longer to load than torfly takes to start, so only proofs pay that.
add_library(torfly_cbc MODULE placements/resources/search/cbc_module.cpp)
target_link_libraries(torfly_cbc PRIVATE PkgConfig::CBC)
set_target_properties(torfly_cbc PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_property(SOURCE placements/resources/search/fewest.cpp
  PROPERTY COMPILE_DEFINITIONS TORFLY_CBC_MODULE="$<TARGET_FILE_NAME:torfly_cbc>")
add_dependencies(torfly_algorithms torfly_cbc)
