taut_tests(gpu taut_gpu taut_lab)
