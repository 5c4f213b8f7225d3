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

# Makes the library taut_NAME from every source file in and below the current folder.
function(taut_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(taut_${name} STATIC ${sources})
  target_link_libraries(taut_${name} PUBLIC taut_options)
endfunction()
