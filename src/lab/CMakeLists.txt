taut_layer(lab)
target_link_libraries(taut_lab PUBLIC taut_sandbox PRIVATE third_party::muparser)
# Their private names would leak into the other files of a unity build.
set_source_files_properties(balance.cpp measures.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
