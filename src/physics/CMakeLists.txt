taut_layer(physics)
target_link_libraries(taut_physics PUBLIC taut_platform third_party::glm PRIVATE third_party::highway)

# After a precompiled header, GCC 12 rejects Highway's intrinsics unless it optimises.
if(NOT CMAKE_BUILD_TYPE MATCHES "Rel")
  file(GLOB_RECURSE kernels *kernels.cpp)
  set_source_files_properties(${kernels} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endif()
