taut_tests(matter taut_lab)
