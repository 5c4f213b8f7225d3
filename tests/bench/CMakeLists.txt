find_package(PkgConfig REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(taut_bench ${sources} ../window/process.cpp)
target_include_directories(taut_bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(taut_bench PRIVATE taut_lab taut_gpu taut_library PkgConfig::bullet)
target_precompile_headers(taut_bench REUSE_FROM taut_headers)
set_target_properties(taut_bench PROPERTIES UNITY_BUILD OFF)
# Only `launch` runs the program, so building the benchmarks does not build it.
target_compile_definitions(taut_bench PRIVATE TAUT_PROGRAM="${PROJECT_BINARY_DIR}/taut")
