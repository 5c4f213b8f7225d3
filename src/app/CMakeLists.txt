include(${PROJECT_SOURCE_DIR}/third_party/window.cmake)

taut_layer(app)
target_link_libraries(taut_app PUBLIC taut_render PRIVATE taut_imgui glfw ${CMAKE_DL_LIBS})
target_compile_definitions(taut_app PRIVATE GLFW_INCLUDE_NONE TAUT_VERSION="${PROJECT_VERSION}")
taut_embed(taut_app icon_files ${PROJECT_SOURCE_DIR}/assets/icon/taut.png)
