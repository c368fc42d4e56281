# Gives torfly::torfly for programs, torfly::plugin for plug-ins, and the command as torfly::cli.
if(CMAKE_VERSION VERSION_LESS 3.25)
  message(FATAL_ERROR "torfly needs CMake 3.25 or later")
endif()
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(pugixml)
find_dependency(yaml-cpp)
include(${CMAKE_CURRENT_LIST_DIR}/torfly-targets.cmake)
