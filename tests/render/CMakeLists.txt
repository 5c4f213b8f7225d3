taut_tests(render taut_render)
