taut_tests(air)
