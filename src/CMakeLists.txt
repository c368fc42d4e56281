# Imports run one way: core <- model <- {analysis, engine} <- study <- cli. report reads results folders only.
function(torfly_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/simgrid_simulator.cpp$")
  add_library(torfly_${name} STATIC ${sources})
  target_include_directories(torfly_${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(torfly_${name} PRIVATE fmt::fmt ${ARGN})
endfunction()

# Those who link an installed torfly do not need the libraries that are only headers.
set(json $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
torfly_layer(core ${json} ${CSV_LIBRARY} ${CMAKE_DL_LIBS})
torfly_layer(model ${json} pugixml::pugixml)
torfly_layer(analysis $<BUILD_INTERFACE:Boost::headers>)
torfly_layer(engine)
torfly_layer(study ${json} yaml-cpp)
torfly_layer(report ${json} $<BUILD_INTERFACE:Boost::headers>)
target_compile_definitions(torfly_study PRIVATE TORFLY_VERSION="${PROJECT_VERSION}")

# The public headers can change without the version, and a plug-in built from others would misread memory.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/torfly/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(headers_digest "")
foreach(header IN LISTS headers)
  file(SHA1 ${header} digest)
  string(SHA1 headers_digest ${headers_digest}${digest})
endforeach()
string(SUBSTRING ${headers_digest} 0 8 headers_digest)
configure_file(package/plugin_mark.hpp.in ${PROJECT_BINARY_DIR}/include/torfly/plugin_mark.hpp)
set_property(SOURCE study/plugins.cpp PROPERTY INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/include)

# SimGrid and the libraries behind it take 30 ms and 30 MB to load, so only runs that need them pay that.
add_library(torfly_simgrid MODULE engine/simgrid/simgrid_simulator.cpp)
target_include_directories(torfly_simgrid PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(torfly_simgrid PRIVATE ${SIMGRID_LIBRARY} Boost::headers)
# This checks the declarations in versions.hpp against the library. The sanitizers leave symbols undefined.
target_link_options(torfly_simgrid PRIVATE $<$<NOT:$<CONFIG:Sanitized>>:LINKER:--no-undefined>)
set_target_properties(torfly_simgrid PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(torfly_engine PRIVATE TORFLY_SIMGRID_MODULE="$<TARGET_FILE_NAME:torfly_simgrid>")
add_dependencies(torfly_engine torfly_simgrid)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(torfly ${sources})
add_executable(torfly::cli ALIAS torfly)
target_include_directories(torfly PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(torfly PRIVATE TORFLY_VERSION="${PROJECT_VERSION}")
target_link_libraries(torfly PRIVATE torfly_archives CLI11::CLI11 fmt::fmt)
file(RELATIVE_PATH to_modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/torfly)
set_target_properties(torfly PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH "$ORIGIN;$ORIGIN/${to_modules}")
add_custom_command(TARGET torfly POST_BUILD COMMAND torfly --manual > ${PROJECT_BINARY_DIR}/torfly.1
  BYPRODUCTS ${PROJECT_BINARY_DIR}/torfly.1)
