taut_tests(model taut_render third_party::tinygltf)
