# Adds the tests that compare `reheat run` with Node.js.

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.test.mjs)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    reheat_add_node_test(node/${name} ${script})
endforeach()
