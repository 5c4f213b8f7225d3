taut_tests(contact taut_lab)
