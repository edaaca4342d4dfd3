# Adds the tests of the shared libraries and of the install.

# Programs of the engine's own, unchanged, stand for hosts that know nothing of the JIT.
function(reheat_add_unchanged_host name)
    add_executable(${name} ${ARGN})
    target_compile_options(${name} PRIVATE -w)
    target_link_libraries(${name} PRIVATE Reheat::qjs)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endfunction()

reheat_add_unchanged_host(dropin-qjs
    "${REHEAT_STOCK_ENGINE_DIR}/qjs.c" "${PROJECT_SOURCE_DIR}/cmake/empty_bytecode.c")
reheat_add_node_test(dropin/library library.test.mjs)
reheat_add_node_test(dropin/subdirectory subdirectory.test.mjs)

if(EXISTS "${REHEAT_STOCK_ENGINE_DIR}/api-test.c")
    reheat_add_unchanged_host(dropin-api-test "${REHEAT_STOCK_ENGINE_DIR}/api-test.c")
    reheat_add_node_test(dropin/engine-api engine-api.test.mjs)
endif()

add_executable(dropin-server server.c)
target_link_libraries(dropin-server PRIVATE Reheat::qjs)
# This only brings the example under the compiler's warnings and the linter.
add_executable(dropin-embedder "${PROJECT_SOURCE_DIR}/examples/embedder/main.c")
target_link_libraries(dropin-embedder PRIVATE Reheat::reheat)
set_target_properties(dropin-server dropin-embedder PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

# Libraries with sanitizers only work in programs that have them too.
if(NOT REHEAT_SANITIZE)
    reheat_add_node_test(dropin/install install.test.mjs)
endif()
