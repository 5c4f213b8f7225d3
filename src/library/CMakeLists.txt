# libtaut.so, which users link as taut::taut. It holds the layers up to the measures, and hides them.
add_library(taut_library SHARED commands.cpp queries.cpp simulation.cpp)
add_library(taut::taut ALIAS taut_library)
target_link_libraries(taut_library PRIVATE taut_measures)
if(NOT APPLE)
  target_link_options(taut_library PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
endif()
target_compile_options(taut_library PRIVATE ${taut_library_options})
target_compile_features(taut_library INTERFACE cxx_std_17)
target_include_directories(taut_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
set_target_properties(taut_library PROPERTIES
  OUTPUT_NAME taut EXPORT_NAME taut VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD OFF)
