# taut_embed(TARGET FUNCTION FILE...) compiles files into TARGET and defines
#   std::span<const taut::EmbeddedFile> taut::FUNCTION();
# The same file, run as a script, writes that source.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(taut_embed target function)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} "-DFILES=${ARGN}"
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Embedding ${function}"
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

# Arrays, since the standard lets a compiler refuse a string of over 65,536 bytes.
set(arrays "")
set(entries "")
set(count 0)
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  file(SIZE ${path} size)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  math(EXPR count "${count} + 1")
  string(APPEND arrays "  static const unsigned char bytes_${count}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${name}\", {reinterpret_cast<const char*>(bytes_${count}), ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"io/embedded.hpp\"
namespace taut {
std::span<const EmbeddedFile> ${FUNCTION}() {
${arrays}  static const EmbeddedFile files[] = {
${entries}  };
  return files;
}
}
")
