taut_tests(io)
