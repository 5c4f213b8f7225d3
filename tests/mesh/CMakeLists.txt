taut_tests(mesh)
