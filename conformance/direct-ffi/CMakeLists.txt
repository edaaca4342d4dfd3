# Adds the test of the optimizing tier's direct calls to C.

add_test(NAME ffi/direct-calls
    COMMAND reheat --expose-jit "${PROJECT_SOURCE_DIR}/conformance/ffi/direct-calls.js"
        $<TARGET_FILE:ffi-sample>)
