taut_tests(materials taut_lab hwy::hwy)
