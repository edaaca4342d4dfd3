# Builds qjs-stock, the engine's own unpatched program: the oracle and the base of speed ratios.

set(stock_sources qjs.c quickjs.c ${REHEAT_ENGINE_LIBRARY_FILES})
list(TRANSFORM stock_sources PREPEND "${REHEAT_STOCK_ENGINE_DIR}/")
add_executable(qjs-stock ${stock_sources} "${CMAKE_CURRENT_LIST_DIR}/empty_bytecode.c")
target_compile_options(qjs-stock PRIVATE -w)
target_link_libraries(qjs-stock PRIVATE ${REHEAT_SYSTEM_LIBRARIES})
reheat_export_engine_api(qjs-stock)
