taut_tests(touch)
