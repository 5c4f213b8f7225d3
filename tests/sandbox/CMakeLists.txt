taut_tests(sandbox)
