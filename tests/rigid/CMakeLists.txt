taut_tests(rigid)
