# Adds the tests of reheat:ffi.

add_library(ffi-sample MODULE sample_library.c)
set_target_properties(ffi-sample PROPERTIES
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

file(GLOB programs CONFIGURE_DEPENDS "*.test.js")
foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    foreach(flag IN ITEMS tiers=none stress=eager)
        add_test(NAME ffi/${name}/${flag}
            COMMAND reheat --${flag} "${program}" $<TARGET_FILE:ffi-sample>)
    endforeach()
endforeach()

add_test(NAME ffi/direct-calls
    COMMAND reheat --expose-jit "${CMAKE_CURRENT_SOURCE_DIR}/direct-calls.js"
        $<TARGET_FILE:ffi-sample>)
