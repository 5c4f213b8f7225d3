# The target `sanitized` compiles the product once more, with AddressSanitizer, UBSan and the
# standard library's assertions, and links the tests' own object files to that. They are not compiled
# again, as it is the product that is checked. `ctest -C sanitized -L sanitized` runs them.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
set(sanitized_folder ${PROJECT_BINARY_DIR}/sanitized)

add_library(taut_sanitizers INTERFACE)
target_compile_definitions(taut_sanitizers INTERFACE _GLIBCXX_ASSERTIONS)
target_compile_options(taut_sanitizers INTERFACE ${sanitizers} -fno-sanitize-recover=all -Og -w
  -fPIC -fno-semantic-interposition -fno-omit-frame-pointer
  # Checks of each pointer treble the time to compile, and AddressSanitizer finds a bad one in use.
  -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr
  # It would keep each of glm's temporaries in memory, and a step has millions.
  -fno-sanitize-address-use-after-scope)

# Gives TWIN the sources, definitions and other makers' libraries of TARGET.
function(taut_copy_into twin target)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    get_source_file_property(alone ${source} TARGET_DIRECTORY ${target} SKIP_UNITY_BUILD_INCLUSION)
    get_source_file_property(group ${source} TARGET_DIRECTORY ${target} UNITY_GROUP)
    get_source_file_property(options ${source} TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
    if("-O0" IN_LIST options)
      # It is slow to compile for a library's templates, which are not ours to check.
      cmake_path(GET source FILENAME name)
      target_sources(${twin} PRIVATE $<FILTER:$<TARGET_OBJECTS:${target}>,INCLUDE,/${name}>)
      continue()
    endif()
    target_sources(${twin} PRIVATE ${source})
    if(group AND NOT alone)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${target}_${group})
    endif()
  endforeach()
  get_target_property(libraries ${target} LINK_LIBRARIES)
  list(REMOVE_ITEM libraries ${layers} third_party::cli11)
  target_link_libraries(${twin} PRIVATE ${libraries} taut_sanitizers)
  target_compile_definitions(${twin} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  target_include_directories(${twin} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
  target_precompile_headers(${twin} PRIVATE ${taut_common_headers})
  set_target_properties(${twin} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  add_dependencies(${twin} ${target})  # which generates some of the sources
endfunction()

set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)  # the linter is to see each file once
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${sanitized_folder})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${sanitized_folder})
add_link_options(${sanitizers})

set(layers platform opengl physics io scene sandbox gpu measures lab render app library)
list(TRANSFORM layers PREPEND taut_)
add_library(taut_sanitized SHARED EXCLUDE_FROM_ALL)
foreach(layer IN LISTS layers)
  taut_copy_into(taut_sanitized ${layer})
endforeach()
# It must call its own inline functions, not the tests' unchecked copies.
target_link_options(taut_sanitized PRIVATE LINKER:-Bsymbolic-functions)

add_executable(sanitized_program EXCLUDE_FROM_ALL)
set_target_properties(sanitized_program PROPERTIES OUTPUT_NAME taut)
target_link_libraries(sanitized_program PRIVATE taut_sanitized taut_glad third_party::glm third_party::fmt taut_options)
taut_copy_into(sanitized_program taut)
add_custom_target(sanitized DEPENDS sanitized_program)

set(slow_list ${PROJECT_SOURCE_DIR}/tests/too-slow-to-sanitize.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${slow_list})
file(STRINGS ${slow_list} slow_tests REGEX "^[^#]")
foreach(suite IN LISTS suites)
  # The tests of the manual and of installing run the plain program, as a user would.
  if(NOT TARGET test_${suite} OR suite STREQUAL docs)
    continue()
  endif()
  add_executable(sanitized_${suite} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:test_${suite}>)
  get_target_property(libraries test_${suite} LINK_LIBRARIES)
  # It comes first, so nothing is taken from the plain layers.
  target_link_libraries(sanitized_${suite} PRIVATE taut_sanitized ${libraries})
  set_target_properties(sanitized_${suite} PROPERTIES LINKER_LANGUAGE CXX UNITY_BUILD OFF)
  add_dependencies(sanitized sanitized_${suite})

  set(slow ${slow_tests})
  list(FILTER slow INCLUDE REGEX "^${suite}\\.")
  list(TRANSFORM slow REPLACE "^${suite}\\.(.*)" "\\1")
  list(JOIN slow ":" slow)
  set(asan_options handle_abort=1)
  if(suite MATCHES "^(cli|gpu|video|render|window)$")
    # Mesa leaks, and is unloaded by the time of the report, so there is no name to suppress.
    string(APPEND asan_options :detect_leaks=0)
  endif()
  add_test(NAME sanitized.${suite} CONFIGURATIONS sanitized
           COMMAND sanitized_${suite} --gtest_filter=-${slow})
  add_test(NAME sanitized.${suite}.slow CONFIGURATIONS sanitized
           COMMAND sanitized_${suite} --gtest_filter=${slow}:)
  set_tests_properties(sanitized.${suite} sanitized.${suite}.slow PROPERTIES
    LABELS sanitized TIMEOUT 3600 ENVIRONMENT
    "TAUT_PROGRAM=${sanitized_folder}/taut;UBSAN_OPTIONS=print_stacktrace=1;ASAN_OPTIONS=${asan_options}")
  set_tests_properties(sanitized.${suite}.slow PROPERTIES LABELS "sanitized;slow")
endforeach()
