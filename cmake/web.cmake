# taut-web.html: the whole program as one page.
target_link_options(taut PRIVATE -msimd128 -fwasm-exceptions -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
  -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -sENVIRONMENT=web -sMODULARIZE -sEXPORT_NAME=createTaut
  -sINVOKE_RUN=0 -sEXPORTED_RUNTIME_METHODS=FS,ENV,callMain
  # A higher level would run wasm-opt, and conda-forge's is too old for its own Emscripten.
  -O1 -Wno-version-check)

set(CMAKE_INSTALL_DOCDIR .)
include(third_party/notices.cmake)
taut_install_licence(emscripten ${EMSCRIPTEN_ROOT_PATH}/LICENSE)

find_program(TAUT_NODE node REQUIRED)
set(page ${PROJECT_BINARY_DIR}/taut-web.html)
file(GLOB page_sources CONFIGURE_DEPENDS src/platform/web/*.js src/platform/web/*.html)
add_custom_command(
  OUTPUT ${page}
  COMMAND ${TAUT_NODE} ${PROJECT_SOURCE_DIR}/packaging/make_page.js ${page} $<TARGET_FILE:taut>
          ${PROJECT_BINARY_DIR}/taut.wasm ${PROJECT_SOURCE_DIR}/third_party/NOTICES.md ${taut_licence_files}
  DEPENDS taut packaging/make_page.js ${page_sources}
  VERBATIM)
add_custom_target(page ALL DEPENDS ${page})
