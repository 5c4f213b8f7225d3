taut_tests(survive taut_app)
