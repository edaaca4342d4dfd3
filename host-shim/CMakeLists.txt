# Builds the host library (the patched engine with the JIT runtime) and the reheat program.

# How every file of the libraries is compiled. The same objects go into all of them.
add_library(reheat-host-settings INTERFACE)
target_include_directories(reheat-host-settings INTERFACE include)
target_include_directories(reheat-host-settings SYSTEM INTERFACE "${REHEAT_ENGINE_DIR}")
# Plain -fPIC would stop the engine from inlining its public functions, which qjs-stock does.
target_compile_options(reheat-host-settings INTERFACE -fPIC -fno-semantic-interposition)
# `perf record -g` follows frame pointers, from compiled code through the engine to main.
target_compile_options(reheat-host-settings INTERFACE -fno-omit-frame-pointer)

list(TRANSFORM REHEAT_ENGINE_LIBRARY_FILES PREPEND "${REHEAT_ENGINE_DIR}/"
    OUTPUT_VARIABLE engine_library_sources)
set_source_files_properties(${engine_library_sources} PROPERTIES COMPILE_OPTIONS -w)
add_library(reheat-engine-objects OBJECT ${engine_library_sources})
target_link_libraries(reheat-engine-objects PRIVATE reheat-host-settings)

# engine.c includes quickjs.c and the binding's files, to reach the engine's statics.
reheat_glob_sources(runtime_sources RECURSE runtime/*.c)
add_library(reheat-host-objects OBJECT engine/engine.c ${runtime_sources})
target_link_libraries(reheat-host-objects PRIVATE reheat-host-settings)
# The halves of a value are stored apart, and one wide load of both would have to wait for them to
# reach the cache. So the compiler is not to join them in vector registers.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND REHEAT_ARCHITECTURE STREQUAL x64)
    set_source_files_properties(engine/engine.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()
# Most of the engine's functions can reach one another, and these versions' new pass manager then
# optimizes them over and over, for five times as long.
if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION MATCHES "^1[34]\\.")
    set_source_files_properties(engine/engine.c PROPERTIES COMPILE_OPTIONS -flegacy-pass-manager)
endif()

add_library(reheat-host STATIC)
target_include_directories(reheat-host PUBLIC include)
target_include_directories(reheat-host SYSTEM PUBLIC "${REHEAT_ENGINE_DIR}")
target_compile_options(reheat-host INTERFACE -fno-omit-frame-pointer)
target_link_libraries(reheat-host
    PRIVATE reheat-host-objects reheat-engine-objects reheat-deopt reheat-arch reheat-support
    PUBLIC ${REHEAT_SYSTEM_LIBRARIES})
reheat_add_unit_tests(host-shim reheat-host)

add_subdirectory(dropin)
add_subdirectory(static)
if(NOT REHEAT_LIBRARIES_ONLY)
    include(node/Program.cmake)
endif()
