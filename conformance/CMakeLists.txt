# Gathers the suites: each folder here that has a CMakeLists.txt adds its own targets and tests.

# reheat_add_node_test(NAME SCRIPT [ARGUMENT...]) runs a script of the calling folder with Node.js.
# The time-out only ends a hang.
function(reheat_add_node_test name script)
    add_test(NAME ${name} COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "REHEAT_BUILD_DIR=${PROJECT_BINARY_DIR}"
        TIMEOUT 600)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()
