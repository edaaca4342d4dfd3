# Makes a bundle of npm packages from each file of entries/, and lists them in `npm_bundles`. The
# packages are fetched when the reheat program is built, so the libraries need none of them.

file(GLOB npm_entries CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/entries/*.js")
list(TRANSFORM npm_entries REPLACE ".*/(.*)\\.js$" "node/lib/npm/\\1.bundle.js"
    OUTPUT_VARIABLE npm_bundles)
list(TRANSFORM npm_bundles PREPEND "${CMAKE_CURRENT_BINARY_DIR}/" OUTPUT_VARIABLE npm_outputs)
set(npm_folder "${CMAKE_CURRENT_BINARY_DIR}/node/lib/npm")

# Without the packages there is no file of licences, which makes the next build try again.
add_custom_command(OUTPUT ${npm_outputs} "${npm_folder}/npm-licenses.txt"
    COMMAND node "${CMAKE_CURRENT_LIST_DIR}/bundle.mjs" "${npm_folder}"
    DEPENDS "${CMAKE_CURRENT_LIST_DIR}/bundle.mjs" "${CMAKE_CURRENT_LIST_DIR}/package-lock.json"
        ${npm_entries}
    COMMENT "Bundling the npm packages of reheat run"
    VERBATIM)
install(FILES "${npm_folder}/npm-licenses.txt" DESTINATION share/doc/reheat OPTIONAL)
