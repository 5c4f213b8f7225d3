if(EMSCRIPTEN)
  taut_layer(app WITHOUT desktop_window)
else()
  taut_layer(app WITHOUT web_window)
endif()
target_link_libraries(taut_app PUBLIC taut_render PRIVATE third_party::imgui third_party::glfw
                                                          third_party::md4c
                                                          ${CMAKE_DL_LIBS})
target_compile_definitions(taut_app PRIVATE GLFW_INCLUDE_NONE TAUT_VERSION="${PROJECT_VERSION}")
taut_embed(taut_app icon_files ${PROJECT_SOURCE_DIR}/assets/icon/taut.png)
file(GLOB_RECURSE manual_pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
taut_embed(taut_app manual_files ${manual_pages})
