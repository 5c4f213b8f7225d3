# Settings that every target of ours shares.
add_library(taut_options INTERFACE)
target_include_directories(taut_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(taut_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
  $<$<BOOL:${TAUT_WERROR}>:-Werror>
  # A fused multiply-add rounds once where a multiply and an add round twice, so results would
  # depend on the processor.
  -ffp-contract=off
  -fno-math-errno)

# Parsing the headers that nearly every file reads is half of a build, so it is done once.
set(taut_common_headers
  <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional> <ranges>
  <span> <string> <variant> <vector> <fmt/format.h> <glm/glm.hpp> <glm/gtc/quaternion.hpp>)

# Makes the library NAME, which holds only precompiled headers for others to reuse.
function(taut_precompile name)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE taut_options fmt::fmt glm::glm)
  target_precompile_headers(${name} PRIVATE ${taut_common_headers} ${ARGN})
endfunction()
taut_precompile(taut_headers)

# Makes the library taut_NAME from every source file in and below the current folder.
function(taut_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(taut_${name} STATIC ${sources})
  target_link_libraries(taut_${name} PUBLIC taut_options PRIVATE fmt::fmt)
  target_precompile_headers(taut_${name} REUSE_FROM taut_headers)
endfunction()
