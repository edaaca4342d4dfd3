# Adds the tests of libqjs.a and of the amalgamation.

# This only brings the example under the compiler's warnings and the linter.
add_library(make-host-objects OBJECT "${PROJECT_SOURCE_DIR}/examples/make-host/host.c")
target_link_libraries(make-host-objects PRIVATE Reheat::qjs-static)

# They run the machine's own compiler, and link programs that have no sanitizers.
if(CMAKE_CROSSCOMPILING OR REHEAT_SANITIZE)
    return()
endif()
reheat_add_node_test(static/archive archive.test.mjs)
reheat_add_node_test(static/amalgamation amalgamation.test.mjs)
reheat_add_node_test(static/joining joining.test.mjs)
reheat_add_node_test(static/rust rust.test.mjs)
