taut_tests(collision third_party::rapidcheck)
