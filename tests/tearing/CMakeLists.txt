taut_tests(tearing)
