taut_tests(collision rapidcheck)
