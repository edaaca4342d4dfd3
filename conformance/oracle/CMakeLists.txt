# Adds the tests of the engine's patches, and of what a host sees of them.

reheat_add_node_test(oracle/bytecode bytecode.test.mjs)
reheat_add_node_test(oracle/fixes fixes.test.mjs)
reheat_add_node_test(oracle/patches patches.test.mjs)

# One host, on the reference engine and on the drop-in library.
add_executable(oracle-reference-host host.c
    "$<FILTER:$<TARGET_OBJECTS:qjs-reference>,EXCLUDE,/qjs\\.c\\.o$>")
add_dependencies(oracle-reference-host qjs-reference)
target_include_directories(oracle-reference-host SYSTEM PRIVATE "${REHEAT_REFERENCE_ENGINE_DIR}")
target_link_libraries(oracle-reference-host PRIVATE ${REHEAT_SYSTEM_LIBRARIES})
add_executable(oracle-host host.c)
target_link_libraries(oracle-host PRIVATE Reheat::qjs)
set_target_properties(oracle-reference-host oracle-host PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
reheat_add_node_test(oracle/host host.test.mjs)
