# The measures are a target of their own, since the library has them and nothing else of this layer.
taut_layer(measures ONLY "^(forces|measures|readings|step_preview)[.]")
target_link_libraries(taut_measures PUBLIC taut_sandbox)
# Their private names would leak into the other files of a unity build.
set_source_files_properties(balance.cpp measures.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(TAUT_LIBRARY_ONLY)
  return()
endif()

taut_layer(lab WITHOUT "^(forces|measures|readings|step_preview)[.]")
target_link_libraries(taut_lab PUBLIC taut_measures PRIVATE third_party::muparser)
