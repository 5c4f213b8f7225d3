taut_tests(physics rapidcheck hwy::hwy)
