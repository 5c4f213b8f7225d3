taut_tests(render taut_render)

# A line for each function that the loader declares, so that no call escapes being counted.
add_custom_command(
  OUTPUT gl_functions.inc
  COMMAND sed -n "s/^#define gl[[:alnum:]_]* \\(glad_gl.*\\)/count_calls<\\&\\1>();/w gl_functions.inc"
          ${PROJECT_BINARY_DIR}/glad/include/glad/gl.h
  DEPENDS taut_glad
  VERBATIM)
target_sources(test_render PRIVATE gl_functions.inc)
target_include_directories(test_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
