taut_tests(physics taut_lab third_party::rapidcheck third_party::highway)
