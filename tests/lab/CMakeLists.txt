taut_tests(lab taut_lab)
