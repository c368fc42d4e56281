# `cmake --install`, the package for find_package(torfly), and the .deb. No path here is absolute, so an install can move.
include(CMakePackageConfigHelpers)
set(data_destination ${CMAKE_INSTALL_DATADIR}/torfly)
set(package_destination ${CMAKE_INSTALL_LIBDIR}/cmake/torfly)
set(staged ${PROJECT_BINARY_DIR}/package)

set_property(TARGET torfly PROPERTY EXPORT_NAME cli)
set_property(TARGET torfly_all PROPERTY EXPORT_NAME torfly)
set_property(TARGET torfly_plugin PROPERTY EXPORT_NAME plugin)
install(TARGETS torfly torfly_all torfly_plugin torfly_archives ${archives} torfly_simgrid torfly_cbc EXPORT torfly
  ARCHIVE DESTINATION ${module_destination} LIBRARY DESTINATION ${module_destination}
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/torfly ${PROJECT_BINARY_DIR}/include/torfly TYPE INCLUDE)

install(EXPORT torfly NAMESPACE torfly:: FILE torfly-targets.cmake DESTINATION ${package_destination})
write_basic_package_version_file(${staged}/torfly-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES src/package/torfly-config.cmake ${staged}/torfly-config-version.cmake DESTINATION ${package_destination})

# As in the checkout, so that relative includes and links hold.
install(DIRECTORY configs docs experiments DESTINATION ${data_destination} PATTERN __pycache__ EXCLUDE PATTERN results EXCLUDE)
install(FILES README.md DESTINATION ${data_destination})
install(FILES ${PROJECT_BINARY_DIR}/torfly.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
file(RELATIVE_PATH to_machines ${CMAKE_INSTALL_FULL_LIBDIR}/torfly ${CMAKE_INSTALL_FULL_DATADIR}/torfly/configs)
file(CREATE_LINK ${to_machines} ${staged}/torfly-machines SYMBOLIC)
install(FILES ${staged}/torfly-machines DESTINATION ${module_destination})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The torfly developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulator for torus and dragonfly networks")
set(CPACK_PACKAGE_DESCRIPTION "Times collectives, synthetic traffic and message-passing programs, and scores
routings and placements, from one YAML file.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot-x11 | gnuplot-qt, fonts-dejavu-core")
# For find_package(torfly).
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcsv-dev, libfmt-dev, libpugixml-dev, libyaml-cpp-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++")
include(CPack)
