taut_tests(render taut_render)

# A line for each function that the loader declares, so that no call escapes being counted.
add_custom_command(
  OUTPUT gl_functions.inc
  COMMAND sed -n "s/^#define gl[[:alnum:]_]* \\(glad_gl.*\\)/count_calls<\\&\\1>();/w gl_functions.inc"
          ${PROJECT_BINARY_DIR}/glad/include/glad/gl.h
  DEPENDS taut_glad
  VERBATIM)
add_custom_target(taut_gl_functions DEPENDS gl_functions.inc)
add_dependencies(test_render taut_gl_functions)
target_include_directories(test_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
