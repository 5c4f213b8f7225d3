taut_tests(window)
add_dependencies(test_window taut)
target_compile_definitions(test_window PRIVATE TAUT_PROGRAM="$<TARGET_FILE:taut>")

target_link_libraries(test_window PRIVATE X11::X11)
# Xlib's macros would leak into the other files of a unity build.
set_source_files_properties(drop.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
