taut_layer(lab)
target_link_libraries(taut_lab PUBLIC taut_sandbox)
