taut_layer(sandbox)
target_link_libraries(taut_sandbox PUBLIC taut_scene)
