# Builds the engine's own program twice: qjs-stock, unpatched, which is the base of speed ratios, and
# qjs-reference, with only the fixes, which is the oracle.

function(reheat_add_engine_program name folder)
    set(sources qjs.c quickjs.c ${REHEAT_ENGINE_LIBRARY_FILES})
    list(TRANSFORM sources PREPEND "${folder}/")
    add_executable(${name} ${sources} "${PROJECT_SOURCE_DIR}/cmake/empty_bytecode.c")
    # Line tables are enough here, and the rest of -g takes a quarter of the compile.
    target_compile_options(${name} PRIVATE -w $<$<NOT:$<CONFIG:Debug>>:-g1>)
    target_link_libraries(${name} PRIVATE ${REHEAT_SYSTEM_LIBRARIES})
    reheat_export_engine_api(${name})
endfunction()

reheat_add_engine_program(qjs-stock "${REHEAT_STOCK_ENGINE_DIR}")
reheat_add_engine_program(qjs-reference "${REHEAT_REFERENCE_ENGINE_DIR}")
