# Builds the reheat program. host-shim/CMakeLists.txt includes this, so paths start from there.

reheat_glob_sources(cli_sources cli/*.c program/*.c bench/*.c ffi/*.c node/*.c)
add_executable(reheat ${cli_sources})
target_link_libraries(reheat PRIVATE reheat-conform reheat-host)
reheat_export_engine_api(reheat)
include(embed/Embed.cmake)
include(node/npm/Bundles.cmake)
reheat_embed_javascript(reheat bench/*.js node/lib/*.js node/lib/*/*.js GENERATED ${npm_bundles})
foreach(tier IN LISTS REHEAT_TIER_NAMES)
    add_dependencies(reheat reheat-${tier})
endforeach()

# Otherwise each start reads 100 kB of relocations. Older linkers cannot pack them.
include(CheckLinkerFlag)
check_linker_flag(C "LINKER:--fatal-warnings,-z,pack-relative-relocs" REHEAT_CAN_PACK_RELOCATIONS)
if(REHEAT_CAN_PACK_RELOCATIONS)
    target_link_options(reheat PRIVATE "LINKER:-z,pack-relative-relocs")
endif()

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
