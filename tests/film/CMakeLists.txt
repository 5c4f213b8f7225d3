taut_tests(film taut_app PkgConfig::stb)
