taut_tests(video taut_app third_party::stb)
