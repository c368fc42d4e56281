# Imports run one way: core <- model <- {analysis, engine} <- study <- cli. report reads results folders only.
function(torfly_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/simgrid_simulator.cpp$")
  add_library(torfly_${name} STATIC ${sources})
  target_include_directories(torfly_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(torfly_${name} PRIVATE fmt::fmt ${ARGN})
endfunction()

torfly_layer(core nlohmann_json::nlohmann_json ${CSV_LIBRARY} ${CMAKE_DL_LIBS})
torfly_layer(model torfly_core nlohmann_json::nlohmann_json pugixml::pugixml)
torfly_layer(analysis torfly_model Boost::headers)
torfly_layer(engine torfly_model)
torfly_layer(study torfly_analysis torfly_engine nlohmann_json::nlohmann_json yaml-cpp)
torfly_layer(report torfly_core Boost::headers nlohmann_json::nlohmann_json)
target_compile_definitions(torfly_study PRIVATE TORFLY_VERSION="${PROJECT_VERSION}")

# SimGrid and the libraries behind it take 30 ms and 30 MB to load, so only runs that need them pay that.
add_library(torfly_simgrid MODULE engine/simgrid/simgrid_simulator.cpp)
target_include_directories(torfly_simgrid PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(torfly_simgrid PRIVATE ${SIMGRID_LIBRARY} Boost::headers)
# This checks the declarations in versions.hpp against the library.
target_link_options(torfly_simgrid PRIVATE LINKER:--no-undefined)
set_target_properties(torfly_simgrid PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(torfly_engine PRIVATE TORFLY_SIMGRID_MODULE="$<TARGET_FILE_NAME:torfly_simgrid>")
add_dependencies(torfly_engine torfly_simgrid)

add_executable(torfly cli/main.cpp cli/fit_command.cpp cli/plot_command.cpp cli/progress_line.cpp cli/run_limits.cpp)
target_include_directories(torfly PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(torfly PRIVATE TORFLY_VERSION="${PROJECT_VERSION}")
target_link_libraries(torfly PRIVATE torfly::torfly CLI11::CLI11 fmt::fmt)
set_target_properties(torfly PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} BUILD_RPATH "$ORIGIN")
