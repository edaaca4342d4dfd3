# Adds a short differential run with fixed seeds, and the tester's own tests.

find_program(NODE_PROGRAM NAMES node nodejs)
if(NOT NODE_PROGRAM)
    # The product builds without Node; these tests then fail, for want of it, when they are run.
    set(NODE_PROGRAM node)
endif()

add_test(NAME differential
    COMMAND "${NODE_PROGRAM}" "${CMAKE_CURRENT_SOURCE_DIR}/main.js" run
        --seed 1 --count 300 --jobs 2 --timeout 60 --max-failures 5
        --reheat "$<TARGET_FILE:reheat>" --stock "$<TARGET_FILE:qjs-stock>"
        --failures "${PROJECT_BINARY_DIR}/differential-failures")
set_tests_properties(differential PROPERTIES PROCESSORS 2)

file(GLOB unit_tests CONFIGURE_DEPENDS tests/*.test.js)
foreach(unit_test IN LISTS unit_tests)
    cmake_path(GET unit_test STEM name)
    add_test(NAME differential-${name} COMMAND "${NODE_PROGRAM}" "${unit_test}")
    set_tests_properties(differential-${name} PROPERTIES
        ENVIRONMENT "QJS_STOCK=$<TARGET_FILE:qjs-stock>")
endforeach()
