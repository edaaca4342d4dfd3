# Adds the tests that run whole programs in each tier configuration, and the boundary checks.

set(semantics_flags_none --tiers=none)
set(semantics_flags_baseline --tiers=baseline)
set(semantics_flags_optimizing --tiers=optimizing)
set(semantics_flags_both --tiers=baseline,optimizing)
set(semantics_flags_eager ${semantics_flags_both} --stress=eager)
set(semantics_flags_deopt ${semantics_flags_both} --stress=deopt)
set(semantics_flags_osr ${semantics_flags_both} --stress=osr)
set(semantics_flags_collect ${semantics_flags_both} --stress=eager,collect)
set(semantics_flags_background ${semantics_flags_both} --stress=eager,background)
set(semantics_flags_all-stress ${semantics_flags_both} --stress=eager,deopt,osr)

file(GLOB programs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/conformance/semantics/*.js")
foreach(configuration none baseline optimizing both eager deopt osr collect background all-stress)
    foreach(program IN LISTS programs)
        cmake_path(GET program STEM name)
        reheat_add_node_test(semantics/${configuration}/${name}
            check-semantics.mjs "${program}" ${semantics_flags_${configuration}})
    endforeach()
endforeach()

file(GLOB programs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/conformance/jit/*.js")
foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    reheat_add_node_test(jit/${name} check-jit-program.mjs "${program}")
endforeach()

# It checks how much fits in a fixed number of bytes of stack, and sanitizers enlarge every C frame.
set_tests_properties(jit/deep-nesting PROPERTIES DISABLED ${REHEAT_SANITIZE})
if(REHEAT_SANITIZE)
    set_property(TEST jit/in-line-allocation jit/young-retry
        APPEND PROPERTY ENVIRONMENT HAS_NO_FREE_LISTS=1)
endif()

reheat_add_node_test(boundaries boundaries.test.mjs)
