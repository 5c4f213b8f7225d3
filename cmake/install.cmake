# What `cmake --install` copies. The components are `library` and `program`.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/taut)
install(TARGETS taut_library EXPORT taut INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/library/taut TYPE INCLUDE)
install(EXPORT taut NAMESPACE taut:: FILE taut-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(taut-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES packaging/taut-config.cmake ${PROJECT_BINARY_DIR}/taut-config-version.cmake
        DESTINATION ${package_folder})
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
include(third_party/notices.cmake)

if(TAUT_LIBRARY_ONLY)
  return()
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(icons ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor)
install(TARGETS taut)
install(FILES ${TAUT_WEB_PLAYER} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/taut OPTIONAL)
install(FILES packaging/taut.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
install(FILES packaging/taut.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES assets/icon/taut.svg DESTINATION ${icons}/scalable/apps)
install(FILES assets/icon/taut.png DESTINATION ${icons}/64x64/apps)
include(cmake/package.cmake)
