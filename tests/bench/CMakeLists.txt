pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(taut_bench ${sources})
target_include_directories(taut_bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(taut_bench PRIVATE taut_lab PkgConfig::bullet)
target_precompile_headers(taut_bench REUSE_FROM taut_headers)
set_target_properties(taut_bench PROPERTIES UNITY_BUILD OFF)
