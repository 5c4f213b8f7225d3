taut_tests(joints)
