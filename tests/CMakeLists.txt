find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(X11 REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(taut_test_support STATIC ${support_sources})
target_include_directories(taut_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(taut_test_support PUBLIC TAUT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(taut_test_support PUBLIC taut_sandbox GTest::gmock GTest::gtest_main)

set(test_options $<$<CONFIG:Release>:-O0>)  # builds twice as fast
taut_precompile(taut_test_headers <gmock/gmock.h>)
target_link_libraries(taut_test_headers PRIVATE GTest::gmock)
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
                       PROPERTIES TIMEOUT 300)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/CMakeLists.txt" "")
list(REMOVE_ITEM suites bench)
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/sanitize.cmake)
