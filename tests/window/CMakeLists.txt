taut_tests(window)
add_dependencies(test_window taut)
target_compile_definitions(test_window PRIVATE TAUT_PROGRAM="$<TARGET_FILE:taut>")
