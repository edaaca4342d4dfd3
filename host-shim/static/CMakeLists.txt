# Makes the two forms of the drop-in library that a host compiles in, each with the tiers inside:
# libqjs.a (Reheat::qjs-static), from the objects of the shared library, and the amalgamation.

# reheat_merge_objects(OUTPUT TARGETS TARGET... [FILES FILE...] OBJCOPY FLAG...) links objects into
# one, and then lets objcopy hide or rename its symbols.
function(reheat_merge_objects output)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "TARGETS;FILES;OBJCOPY")
    list(TRANSFORM arg_TARGETS REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
    add_custom_command(OUTPUT ${output}
        COMMAND "${CMAKE_LINKER}" -r -o ${output}.whole ${objects} ${arg_FILES}
        COMMAND "${CMAKE_OBJCOPY}" ${arg_OBJCOPY} ${output}.whole ${output}
        COMMAND "${CMAKE_COMMAND}" -E rm ${output}.whole
        DEPENDS ${arg_TARGETS} ${objects} ${arg_FILES}
        COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# As in a module, a tier shows nothing but its entry, so tiers may use the same names.
foreach(tier IN LISTS REHEAT_TIER_NAMES)
    string(MAKE_C_IDENTIFIER rh_${tier}_tier_entry entry)
    reheat_merge_objects(tier-${tier}.o TARGETS reheat-${tier}-code-objects
        OBJCOPY --redefine-sym rh_tier_entry=${entry} --keep-global-symbol ${entry})
    list(APPEND tier_objects tier-${tier}.o)
endforeach()

add_library(reheat-tier-table-objects OBJECT built_in_tiers.c)
target_link_libraries(reheat-tier-table-objects PRIVATE reheat-host-settings)

# The engine reaches the JIT through weak symbols, for which a linker takes nothing out of an
# archive. So the two are one member.
set(parts host dropin tier-table deopt arch support)
list(TRANSFORM parts REPLACE ".+" "reheat-\\0-objects")
reheat_merge_objects(reheat.o TARGETS ${parts} FILES ${tier_objects} OBJCOPY --localize-hidden)

# The engine's other files stay members of their own, so that a host can do without quickjs-libc.
add_library(reheat-libqjs-static STATIC reheat.o $<TARGET_OBJECTS:reheat-engine-objects>)
add_library(Reheat::qjs-static ALIAS reheat-libqjs-static)
target_include_directories(reheat-libqjs-static SYSTEM INTERFACE
    "$<BUILD_INTERFACE:${REHEAT_ENGINE_DIR}>" $<INSTALL_INTERFACE:include/reheat/engine>
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host-shim/include>" $<INSTALL_INTERFACE:include>)
target_link_libraries(reheat-libqjs-static INTERFACE ${REHEAT_SYSTEM_LIBRARIES})
set_target_properties(reheat-libqjs-static PROPERTIES
    OUTPUT_NAME qjs
    EXPORT_NAME qjs-static
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_custom_target(reheat-amalgamation
    COMMAND node "${PROJECT_SOURCE_DIR}/scripts/amalgamation/main.mjs"
        "${REHEAT_ENGINE_DIR}" "${REHEAT_LICENCES_DIR}" "${PROJECT_BINARY_DIR}/amalgamation"
    COMMENT "Writing ${PROJECT_BINARY_DIR}/amalgamation"
    VERBATIM)
