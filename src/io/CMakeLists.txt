taut_layer(io)
target_link_libraries(taut_io PRIVATE TinyGLTF::TinyGLTF)
target_link_libraries(taut_io PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(taut_io PRIVATE PkgConfig::stb ZLIB::ZLIB)
