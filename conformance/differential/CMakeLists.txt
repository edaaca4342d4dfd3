# Adds a short differential run with fixed seeds, and the tester's own tests.

reheat_add_node_test(differential/run main.js run
    --seed 1 --count 300 --jobs 2 --timeout 60 --max-failures 5
    --reheat "$<TARGET_FILE:reheat>" --reference "$<TARGET_FILE:qjs-reference>"
    --failures "${PROJECT_BINARY_DIR}/differential-failures")
set_tests_properties(differential/run PROPERTIES PROCESSORS 2)

file(GLOB unit_tests CONFIGURE_DEPENDS tests/*.test.js)
foreach(unit_test IN LISTS unit_tests)
    cmake_path(GET unit_test STEM name)
    reheat_add_node_test(differential/${name} tests/${name}.test.js)
endforeach()
