# Builds the `reheat conform` subcommand, and adds its own tests and the runs of test262.

reheat_glob_sources(sources *.c)
add_library(reheat-conform STATIC ${sources})
target_link_libraries(reheat-conform PUBLIC reheat-host)

add_library(wrong-tier MODULE tests/wrong_tier.c)
target_link_libraries(wrong-tier PRIVATE reheat-arch reheat-support)
set_target_properties(wrong-tier PROPERTIES
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" tests/*.test.mjs)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    reheat_add_node_test(conform/${name} ${script})
endforeach()

# The runner uses every processor itself, so these run one at a time.
function(reheat_add_test262_run name)
    add_test(NAME test262/${name} COMMAND reheat conform ${ARGN})
    set_tests_properties(test262/${name} PROPERTIES RUN_SERIAL ON TIMEOUT 3600)
endfunction()

if(TEST262_DIR)
    set(language "${TEST262_DIR}/test/language")
    set(the_rest "${TEST262_DIR}/test/annexB" "${TEST262_DIR}/test/built-ins")
    # These loop over all of Unicode, for seconds each, and so are hot without any help.
    set(without_slow_tests
        --exclude property-escapes --exclude CharacterClassEscapes --exclude codeURI)

    reheat_add_test262_run(language --config eager --config deopt --config osr
        ${REHEAT_WITHOUT_EVAL_TESTS} "${language}")
    reheat_add_test262_run(language-evals --config all-stress=--stress=eager,deopt,osr
        ${REHEAT_ONLY_EVAL_TESTS} "${language}")
    reheat_add_test262_run(language-warm --sample 6000 --seed 3 --warm 6
        --config eager --config deopt ${REHEAT_WITHOUT_EVAL_TESTS} "${language}")
    reheat_add_test262_run(sample --sample 300 --seed 1 ${the_rest})
    reheat_add_test262_run(sample-warm-bytecode --sample 1000 --seed 2 --warm 6 --bytecode
        ${without_slow_tests} ${REHEAT_WITHOUT_EVAL_TESTS} "${language}" ${the_rest})
endif()
