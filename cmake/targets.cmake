# Settings that every target of ours shares.
add_library(taut_options INTERFACE)
target_include_directories(taut_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
# A fused multiply-add rounds once where a multiply and an add round twice, so results would depend
# on the processor.
if(MSVC)
  target_compile_options(taut_options INTERFACE /fp:precise /utf-8 /permissive- /Zc:preprocessor /bigobj
    /wd4068 /wd5030)  # GCC's pragmas and attributes, which are only hints
else()
  target_compile_options(taut_options INTERFACE -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic
    $<$<NOT:$<BOOL:${CMAKE_UNITY_BUILD}>>:-Wshadow>  # in one unit, files see each other's names
    -Wno-missing-field-initializers
    # libstdc++ 12's own std::stable_sort calls a function that it has deprecated.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
    $<$<BOOL:${TAUT_WERROR}>:-Werror>)
endif()
# The kernels keep vectors in structs, which those of SVE and RISC-V cannot be in: they have no size.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "AMD64|x86|i.86")
  target_compile_definitions(taut_options INTERFACE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")  # or NEON would leave no scalar kernels
  target_compile_definitions(taut_options INTERFACE HWY_COMPILE_ALL_ATTAINABLE)
  target_compile_options(taut_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)
endif()
if(WIN32)
  target_compile_definitions(taut_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN)
endif()
if(MINGW)
  # GCC aligns the stack of Windows to 16 bytes, yet spills wider vectors as if it were aligned to them.
  target_compile_options(taut_options INTERFACE -Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
endif()

# Parsing the headers that nearly every file reads is half of a build, so it is done once.
set(taut_common_headers
  <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional> <ranges>
  <span> <string> <variant> <vector> <fmt/format.h> <glm/glm.hpp> <glm/gtc/quaternion.hpp>)

# Makes the library NAME, which holds only precompiled headers for others to reuse. NAME.hpp lists
# them for the lint, which precompiles them with clang.
function(taut_precompile name)
  set(includes ${taut_common_headers} ${ARGN})
  list(JOIN includes "\n#include " includes)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${name}.hpp CONTENT "#include ${includes}\n")
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE taut_options third_party::fmt third_party::glm)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  target_precompile_headers(${name} PRIVATE ${taut_common_headers} ${ARGN})
endfunction()
taut_precompile(taut_headers)

# These layers go into the shared library or the Python module, as well as the program. With their names hidden, the code
# is the same as a program's own.
set(taut_library_layers platform physics io scene sandbox gpu measures lab render)
if(taut_has_library)
  set(taut_library_options -fPIC -fvisibility=hidden -fvisibility-inlines-hidden)
endif()
taut_precompile(taut_library_headers)
target_compile_options(taut_library_headers PRIVATE ${taut_library_options})

# With CMAKE_UNITY_BUILD, compiles the files of each folder of TARGET in units of TAUT_UNITY_FILES.
function(taut_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources EXCLUDE REGEX "kernels?\\.cpp$")  # Highway's include themselves
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    list(APPEND seen_${folder} ${source})
    list(LENGTH seen_${folder} count)
    math(EXPR unit "(${count} - 1) / ${TAUT_UNITY_FILES}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}${unit})
  endforeach()
endfunction()

# Adds features/*/LAYER/ to TARGET. If the layer has hooks, in LAYER/hooks.hpp, each such folder
# defines FEATURE_LAYER_hooks(), and this writes LAYER_hooks(), which lists them.
function(taut_add_features target layer)
  string(SUBSTRING ${layer} 0 1 initial)
  string(SUBSTRING ${layer} 1 -1 rest)
  string(TOUPPER ${initial} initial)
  set(type ${initial}${rest}Hooks)
  set(declarations "")
  set(calls "")
  foreach(feature IN LISTS taut_features)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/features/${feature}/${layer}/*.cpp)
    if(sources)
      target_sources(${target} PRIVATE ${sources})
      set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${feature})
      string(APPEND declarations "${type} ${feature}_${layer}_hooks();\n")
      string(APPEND calls "${feature}_${layer}_hooks(), ")
    endif()
  endforeach()
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${layer}/hooks.hpp)
    set(namespace taut)
    if(layer STREQUAL app)
      set(namespace taut::app)
    endif()
    configure_file(${PROJECT_SOURCE_DIR}/cmake/hook_list.cpp.in ${layer}_hook_list.cpp @ONLY)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${layer}_hook_list.cpp)
  endif()
endfunction()

# Makes the library taut_NAME from every source file in and below the current folder, and from the
# features. A path from there must match the pattern after ONLY, and not that after WITHOUT.
function(taut_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "ONLY;WITHOUT" "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(layer_ONLY)
    list(FILTER sources INCLUDE REGEX ${layer_ONLY})
  endif()
  if(layer_WITHOUT)
    list(FILTER sources EXCLUDE REGEX ${layer_WITHOUT})
  endif()
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  add_library(taut_${name} STATIC ${sources})
  target_link_libraries(taut_${name} PUBLIC taut_options PRIVATE third_party::fmt third_party::glm)
  if(name IN_LIST taut_library_layers)
    target_compile_options(taut_${name} PRIVATE ${taut_library_options})
    target_precompile_headers(taut_${name} REUSE_FROM taut_library_headers)
  else()
    target_precompile_headers(taut_${name} REUSE_FROM taut_headers)
  endif()
  taut_unite(taut_${name})
  taut_add_features(taut_${name} ${name})
endfunction()
