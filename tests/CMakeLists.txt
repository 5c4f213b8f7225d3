set(TAUT_SUITES "" CACHE STRING "The folders of tests/ to build; by default, all")
set(TAUT_TEST_TIMEOUT 300 CACHE STRING "Seconds for one test")
taut_require(googletest rapidcheck)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(taut_test_support STATIC ${support_sources})
target_include_directories(taut_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(taut_test_support PUBLIC TAUT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(taut_test_support PUBLIC taut_sandbox third_party::googletest)

set(test_options $<$<CONFIG:Release>:-O0>)  # builds twice as fast
taut_precompile(taut_test_headers <gmock/gmock.h>)
target_link_libraries(taut_test_headers PRIVATE third_party::googletest)
target_compile_options(taut_test_headers PRIVATE ${test_options})

# Makes the program test_NAME from the sources of the current folder, linked to the libraries given.
function(taut_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE taut_test_support ${ARGN})
  target_compile_options(test_${name} PRIVATE ${test_options})
  target_precompile_headers(test_${name} REUSE_FROM taut_test_headers)
  taut_unite(test_${name})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(test_${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT ${TAUT_TEST_TIMEOUT})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/CMakeLists.txt" "")
list(REMOVE_ITEM suites bench)
if(TAUT_SUITES)
  set(suites ${TAUT_SUITES})
endif()
if(window IN_LIST suites)
  find_package(X11 REQUIRED)
endif()
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/sanitize.cmake)
