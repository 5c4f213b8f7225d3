# A test for each function of installed.sh whose name starts with a capital.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS installed.sh)
file(STRINGS installed.sh names REGEX "^[A-Z][A-Za-z0-9]+\\(\\)")
list(TRANSFORM names REPLACE "\\(.*" "")
foreach(name IN LISTS names)
  add_test(NAME install.${name}
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR} ${name})
  set_tests_properties(install.${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 ENVIRONMENT
                       "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")
endforeach()
