# taut.exe, which needs no DLL but Windows's own, and the zip that `cpack` makes.
enable_language(RC)
target_sources(taut PRIVATE src/platform/windows/taut.rc)
if(MSVC)
  target_link_options(taut PRIVATE /STACK:8388608 /MANIFEST:NO)
else()
  target_link_options(taut PRIVATE -static LINKER:--stack,8388608)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12.3)
  set(widen _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)  # see platform/windows/utf8_paths.cpp
  target_link_options(taut PRIVATE LINKER:--wrap=${widen},--undefined=taut_widen_path
                                   LINKER:--defsym=__wrap_${widen}=taut_widen_path)
endif()

set(CMAKE_INSTALL_DOCDIR .)
install(TARGETS taut DESTINATION .)
install(FILES ${TAUT_WEB_PLAYER} DESTINATION . OPTIONAL)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
include(third_party/notices.cmake)
if(MINGW)
  taut_install_licence(mingw-w64 /usr/share/doc/mingw-w64-common/copyright)
endif()

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME taut-${PROJECT_VERSION}-windows)
set(CPACK_STRIP_FILES ON)
include(CPack)
