# Links the host library into two shared ones, which find their tiers beside themselves:
#
#   Reheat::qjs     libqjs.so.0 stands in for the engine's own, and gives every runtime the JIT
#   Reheat::reheat  libreheat.so.0 adds the API of reheat.h, and leaves attaching to its host

function(reheat_add_engine_library name more_exports)
    set(target reheat-lib${name})
    set(exports "${CMAKE_CURRENT_BINARY_DIR}/${name}-exports.map")
    configure_file(exports.map.in "${exports}" @ONLY)

    add_library(${target} SHARED ${ARGN})
    add_library(Reheat::${name} ALIAS ${target})
    target_link_libraries(${target} PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,reheat-host>")
    target_link_options(${target} PRIVATE
        "LINKER:-z,defs" "LINKER:--gc-sections" "LINKER:-Bsymbolic-functions"
        "LINKER:--version-script=${exports}")
    # Stubs and open tiers outlive runtimes. The drop-in's settings also have to outlive a host's
    # reload, by when the environment may be gone.
    target_link_options(${target} PRIVATE "LINKER:-z,nodelete")
    target_include_directories(${target} SYSTEM INTERFACE
        "$<BUILD_INTERFACE:${REHEAT_ENGINE_DIR}>" $<INSTALL_INTERFACE:include/reheat/engine>)
    # As the engine's own target does.
    target_link_libraries(${target} INTERFACE ${REHEAT_SYSTEM_LIBRARIES})
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${name}
        EXPORT_NAME ${name}
        SOVERSION 0
        LINK_DEPENDS "${exports}"
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
    foreach(tier IN LISTS REHEAT_TIER_NAMES)
        add_dependencies(${target} reheat-${tier})
    endforeach()
endfunction()

reheat_glob_sources(dropin_sources *.c)
add_library(reheat-dropin-objects OBJECT ${dropin_sources})
target_link_libraries(reheat-dropin-objects PRIVATE reheat-host-settings)

reheat_add_engine_library(qjs "" $<TARGET_OBJECTS:reheat-dropin-objects>)

reheat_add_engine_library(reheat "reheat_*;" "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
file(CONFIGURE OUTPUT empty.c CONTENT "/* CMake wants a source file. */\n")
target_include_directories(reheat-libreheat INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host-shim/include>" $<INSTALL_INTERFACE:include>)
