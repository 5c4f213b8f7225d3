taut_layer(io)
target_link_libraries(taut_io PRIVATE third_party::tinygltf)
target_link_libraries(taut_io PUBLIC taut_platform third_party::fmt PRIVATE third_party::nlohmann-json third_party::fast-float)
target_link_libraries(taut_io PRIVATE third_party::stb third_party::spng)

# Only the program writes GIFs. In an object file of its own, that code stays out of libtaut.so,
# which then does not depend on giflib.
set_source_files_properties(gif.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(TAUT_LIBRARY_ONLY)
  set_source_files_properties(gif.cpp PROPERTIES HEADER_FILE_ONLY ON)
else()
  target_link_libraries(taut_io PRIVATE third_party::giflib)
endif()
