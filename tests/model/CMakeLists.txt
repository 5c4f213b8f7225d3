taut_tests(model taut_render TinyGLTF::TinyGLTF)
