# Gathers the suites: each folder here that has a CMakeLists.txt adds its own targets and tests.

# reheat_add_node_test(NAME SCRIPT [ARGUMENT...]) runs a script of the calling folder with Node.js.
# The time-out only ends a hang, and a script that exits with 77 is skipped.
function(reheat_add_node_test name script)
    add_test(NAME ${name} COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "REHEAT_BUILD_DIR=${PROJECT_BINARY_DIR}"
        SKIP_RETURN_CODE 77
        TIMEOUT 600)
endfunction()

# These tests of test262's language/ compile an eval for each of 65,536 characters.
set(eval_tests S7.4_A5 S7.4_A6 S7.8.5_A1.1_T2 S7.8.5_A1.4_T2 S7.8.5_A2.1_T2 S7.8.5_A2.4_T2)
list(TRANSFORM eval_tests PREPEND "--filter;" OUTPUT_VARIABLE REHEAT_ONLY_EVAL_TESTS)
list(TRANSFORM eval_tests PREPEND "--exclude;" OUTPUT_VARIABLE REHEAT_WITHOUT_EVAL_TESTS)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()
