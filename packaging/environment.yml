# All that builds and tests Taut on any Linux, with no root: see docs/platforms.md.
name: taut
channels: [conda-forge]
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - python
  - jinja2
  - cli11
  - fast_float
  - fmt
  - giflib
  - glfw
  - glm
  - imgui
  - libegl-devel
  - libgl-devel
  - libopengl-devel
  - libhwy
  - muparser
  - nlohmann_json
  - tbb-devel
  - vulkan-headers  # which imgui asks for
  - zlib
  # For the tests
  - ffmpeg
  - glslang
  - gmock
  - gtest
  - jsonschema
  - rapidcheck
  - xdotool
  - xorg-libx11
  - xorg-xorgproto
