# Puts three copies of the engine in the build folder: REHEAT_STOCK_ENGINE_DIR as it was released,
# REHEAT_REFERENCE_ENGINE_DIR with host-shim/patches/fixes applied, and REHEAT_ENGINE_DIR with the
# other patches too.

set(QJS_SOURCE_DIR "" CACHE PATH "QuickJS-ng 0.17.0 sources; found or downloaded if empty")
set(REHEAT_STOCK_ENGINE_DIR "${PROJECT_BINARY_DIR}/engine/stock")
set(REHEAT_REFERENCE_ENGINE_DIR "${PROJECT_BINARY_DIR}/engine/reference")
set(REHEAT_ENGINE_DIR "${PROJECT_BINARY_DIR}/engine/patched")

# What every program needs of the engine besides quickjs.c.
set(REHEAT_ENGINE_LIBRARY_FILES dtoa.c libregexp.c libunicode.c quickjs-libc.c)

# Unchanged files keep their times, since recompiling the engine takes about a minute.
function(reheat_copy_changed_files from to)
    file(MAKE_DIRECTORY "${to}")
    foreach(name IN LISTS ARGN)
        file(COPY_FILE "${from}/${name}" "${to}/${name}" ONLY_IF_DIFFERENT)
        file(CHMOD "${to}/${name}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    endforeach()
endfunction()

function(reheat_copy_stock_engine)
    execute_process(
        COMMAND "${PROJECT_SOURCE_DIR}/scripts/find-engine.sh" "${QJS_SOURCE_DIR}"
        OUTPUT_VARIABLE source_dir
        OUTPUT_STRIP_TRAILING_WHITESPACE
        COMMAND_ERROR_IS_FATAL ANY)
    message(STATUS "Engine: ${source_dir}")
    file(STRINGS "${PROJECT_SOURCE_DIR}/cmake/engine.sha256" names)
    list(TRANSFORM names REPLACE "^[0-9a-f]+ +" "")
    # Only a test needs this one.
    if(EXISTS "${source_dir}/api-test.c")
        list(APPEND names api-test.c)
    endif()
    reheat_copy_changed_files("${source_dir}" "${REHEAT_STOCK_ENGINE_DIR}" ${names})
endfunction()

function(reheat_apply_patches folder staging)
    file(GLOB patches CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.patch")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${patches})
    foreach(patch IN LISTS patches)
        execute_process(
            COMMAND patch -p1 --force --no-backup-if-mismatch --input "${patch}"
            WORKING_DIRECTORY "${staging}"
            RESULT_VARIABLE status
            OUTPUT_VARIABLE report
            ERROR_VARIABLE report)
        if(NOT status EQUAL 0)
            message(FATAL_ERROR "${patch} does not apply in ${staging}:\n${report}")
        endif()
        # The engine repeats itself, so a hunk that has to move may land in the wrong function.
        if(report MATCHES "offset|fuzz")
            message(FATAL_ERROR "${patch} must be renumbered (scripts/patches.sh):\n${report}")
        endif()
    endforeach()
endfunction()

function(reheat_rename_replaced_functions staging)
    set(script "${PROJECT_SOURCE_DIR}/cmake/rename-replaced.awk")
    set(functions "${PROJECT_SOURCE_DIR}/host-shim/patches/functions.txt")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}" "${functions}")
    execute_process(
        COMMAND awk -f "${script}" "${functions}" "${staging}/quickjs.c"
        OUTPUT_FILE "${staging}/renamed"
        COMMAND_ERROR_IS_FATAL ANY)
    file(RENAME "${staging}/renamed" "${staging}/quickjs.c")
endfunction()

function(reheat_patch_engine)
    set(staging "${PROJECT_BINARY_DIR}/engine/staging")
    file(REMOVE_RECURSE "${staging}")
    file(COPY "${REHEAT_STOCK_ENGINE_DIR}/" DESTINATION "${staging}")
    file(GLOB names RELATIVE "${staging}" "${staging}/*")

    reheat_apply_patches(host-shim/patches/fixes "${staging}")
    reheat_copy_changed_files("${staging}" "${REHEAT_REFERENCE_ENGINE_DIR}" ${names})

    reheat_apply_patches(host-shim/patches "${staging}")
    reheat_rename_replaced_functions("${staging}")
    reheat_copy_changed_files("${staging}" "${REHEAT_ENGINE_DIR}" ${names})
    file(REMOVE_RECURSE "${staging}")
endfunction()

# Scripts can import native modules, which look for the engine's API in the program.
function(reheat_export_engine_api program)
    target_link_options(${program} PRIVATE
        "LINKER:--export-dynamic-symbol=JS_*" "LINKER:--export-dynamic-symbol=js_*")
endfunction()

reheat_copy_stock_engine()
reheat_patch_engine()
