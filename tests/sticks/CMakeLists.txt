taut_tests(sticks)
