# Adds the tests of the reheat command line.

add_library(native-module MODULE native_module.c)
target_include_directories(native-module SYSTEM PRIVATE "${REHEAT_STOCK_ENGINE_DIR}")
# qjs-stock loads it too, and has no sanitizer runtime.
target_compile_options(native-module PRIVATE -fno-sanitize=all)
target_link_options(native-module PRIVATE -fno-sanitize=all)
set_target_properties(native-module PROPERTIES
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.test.mjs)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    reheat_add_node_test(cli/${name} ${script})
endforeach()
