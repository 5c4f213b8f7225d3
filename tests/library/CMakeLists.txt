taut_tests(library taut_library)
