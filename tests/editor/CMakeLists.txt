taut_tests(editor taut_app)
