taut_tests(materials taut_lab third_party::highway)
