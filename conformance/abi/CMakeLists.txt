# Adds the tests of how the host treats tiers that break the ABI.

function(reheat_add_test_tier name source)
    add_library(${name} MODULE ${source})
    target_compile_definitions(${name} PRIVATE ${ARGN})
    set_target_properties(${name} PROPERTIES
        PREFIX ""
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endfunction()

reheat_add_test_tier(unloadable-tier unloadable_tier.c)
reheat_add_test_tier(malformed-baseline-tier malformed_tier.c ROLE=RH_ROLE_BASELINE)
reheat_add_test_tier(malformed-optimizing-tier malformed_tier.c ROLE=RH_ROLE_OPTIMIZING)

reheat_add_node_test(abi/loading loading.test.mjs)
reheat_add_node_test(abi/artifacts artifacts.test.mjs)
reheat_add_node_test(abi/reloading reloading.test.mjs)
reheat_add_node_test(abi/insight insight.test.mjs)
