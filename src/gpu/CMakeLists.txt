taut_layer(gpu)
target_link_libraries(taut_gpu PUBLIC taut_physics taut_io taut_opengl)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/compute/*)
taut_embed(taut_gpu compute_shader_files ${shaders})
