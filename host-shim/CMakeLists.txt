# Builds the host library (the patched engine with the JIT runtime) and the reheat program.

list(TRANSFORM REHEAT_ENGINE_LIBRARY_FILES PREPEND "${REHEAT_ENGINE_DIR}/"
    OUTPUT_VARIABLE engine_library_sources)
set_source_files_properties(${engine_library_sources} PROPERTIES COMPILE_OPTIONS -w)

# engine.c includes quickjs.c and the other files beside it, to reach the engine's statics.
reheat_glob_sources(host_sources engine/engine.c runtime/*.c)
add_library(reheat-host STATIC ${host_sources} ${engine_library_sources})
target_include_directories(reheat-host PUBLIC include)
target_include_directories(reheat-host SYSTEM PUBLIC "${REHEAT_ENGINE_DIR}")
# Plain -fPIC would stop the engine from inlining its public functions, which qjs-stock does.
target_compile_options(reheat-host PRIVATE -fPIC -fno-semantic-interposition)
# `perf record -g` follows frame pointers, from compiled code through the engine to main.
target_compile_options(reheat-host PUBLIC -fno-omit-frame-pointer)
target_link_libraries(reheat-host
    PRIVATE reheat-deopt reheat-arch reheat-support
    PUBLIC ${REHEAT_SYSTEM_LIBRARIES})
reheat_add_unit_tests(host-shim reheat-host)

# An embedder's build needs neither the program nor its libraries.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

include(node/Program.cmake)
