taut_tests(scene)
