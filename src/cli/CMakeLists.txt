find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(taut ${sources})
target_link_libraries(taut PRIVATE taut_app taut_render taut_lab CLI11::CLI11)
target_precompile_headers(taut REUSE_FROM taut_headers)
taut_unite(taut)
taut_add_features(taut cli)
# Parsing takes no time to run, and CLI11 takes long to optimise.
set_source_files_properties(main.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS TAUT_VERSION="${PROJECT_VERSION}")
