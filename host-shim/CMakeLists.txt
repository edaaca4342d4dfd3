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
target_link_libraries(reheat-host
    PRIVATE reheat-deopt reheat-arch reheat-support
    PUBLIC ${REHEAT_SYSTEM_LIBRARIES})
reheat_add_unit_tests(host-shim reheat-host)

# An embedder's build needs neither the program nor its libraries.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

reheat_glob_sources(cli_sources cli/*.c bench/*.c ffi/*.c node/*.c)
add_executable(reheat ${cli_sources})
target_link_libraries(reheat PRIVATE reheat-conform reheat-host)
reheat_export_engine_api(reheat)
include(embed/Embed.cmake)
reheat_embed_javascript(reheat bench/*.js node/lib/*.js)
foreach(tier IN LISTS REHEAT_TIER_NAMES)
    add_dependencies(reheat reheat-${tier})
endforeach()

# Linked statically, so that start-up does not pay for it. Debian keeps its header and its archives
# in a folder for each architecture, which CMake searches for the target, not for the build machine.
find_library(REHEAT_LIBFFI NAMES libffi_pic.a libffi.a REQUIRED)
find_path(REHEAT_LIBFFI_HEADERS ffi.h REQUIRED)
target_include_directories(reheat SYSTEM PRIVATE "${REHEAT_LIBFFI_HEADERS}")
target_link_libraries(reheat PRIVATE "${REHEAT_LIBFFI}")

# The sanitizers bring their own malloc. jemalloc is linked statically because its shared build
# loads libstdc++, which doubles start-up time.
if(NOT REHEAT_SANITIZE)
    find_library(REHEAT_JEMALLOC libjemalloc_pic.a REQUIRED)
    target_link_libraries(reheat PRIVATE "${REHEAT_JEMALLOC}")
    # Its profiler refers to the unwinder, which would be one more library to load.
    target_link_options(reheat PRIVATE -static-libgcc)
endif()
