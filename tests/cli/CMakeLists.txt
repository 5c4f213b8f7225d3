taut_tests(cli)
add_dependencies(test_cli taut)
target_compile_definitions(test_cli PRIVATE TAUT_PROGRAM="$<TARGET_FILE:taut>")
