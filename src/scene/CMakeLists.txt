taut_layer(scene)
target_link_libraries(taut_scene PUBLIC taut_physics taut_io)

file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/scenes/*.json)
taut_embed(taut_scene preset_files ${presets} ${PROJECT_SOURCE_DIR}/assets/gallery.json)

file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/models/*)
taut_embed(taut_scene model_files ${models})
