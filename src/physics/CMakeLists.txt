taut_layer(physics)
target_link_libraries(taut_physics PUBLIC glm::glm PRIVATE hwy::hwy TBB::tbb)
