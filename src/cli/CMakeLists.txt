file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(taut ${sources})
target_link_libraries(taut PRIVATE taut_app taut_render taut_lab third_party::cli11)
target_precompile_headers(taut REUSE_FROM taut_headers)
taut_unite(taut)
taut_add_features(taut cli)
set_source_files_properties(main.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS TAUT_VERSION="${PROJECT_VERSION}")
# Parsing takes no time to run, and CLI11 takes long to optimise. In a page, its size counts.
if(EMSCRIPTEN)
  set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -Oz)
elseif(NOT MSVC)
  set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
