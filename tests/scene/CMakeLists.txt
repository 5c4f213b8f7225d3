taut_tests(scene)

# A real validator checks the schema: python3-jsonschema, which is for the system's own Python.
find_program(TAUT_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME scene.Schema.AcceptsEveryPresetAndRejectsWrongScenes
         COMMAND ${TAUT_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py ${PROJECT_SOURCE_DIR})
