taut_tests(launcher taut_app)
