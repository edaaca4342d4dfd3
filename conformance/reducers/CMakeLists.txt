# Adds a test for each reducer's file of cases.

file(GLOB reducers CONFIGURE_DEPENDS *.cases)
foreach(cases IN LISTS reducers)
    cmake_path(GET cases STEM name)
    reheat_add_node_test(reducers/${name} check-cases.mjs "${cases}")
endforeach()
