taut_layer(app)
target_link_libraries(taut_app PUBLIC taut_sandbox)
