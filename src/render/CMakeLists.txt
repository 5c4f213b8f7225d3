taut_layer(render)
target_link_libraries(taut_render PUBLIC taut_lab taut_opengl PRIVATE third_party::stb)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.*)
taut_embed(taut_render shader_files ${shaders})
taut_embed(taut_render font_files ${taut_font_files})
