# Adds the tests of the regexp tier that are more than one script. conformance/jit has the others.

add_executable(regexp-embedding embedding_test.c)
target_link_libraries(regexp-embedding PRIVATE limits-support)
set_target_properties(regexp-embedding PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
add_test(NAME regexp/embedding
    COMMAND regexp-embedding "${PROJECT_BINARY_DIR}/tiers/reheat-regexp.so")
# The time-out only ends a hang.
set_tests_properties(regexp/embedding PROPERTIES TIMEOUT 600)

reheat_add_node_test(regexp/options options.test.mjs)
reheat_add_node_test(regexp/random-pairs random-pairs.test.mjs)
