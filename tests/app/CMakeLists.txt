taut_tests(app taut_app)
