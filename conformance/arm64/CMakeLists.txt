# Adds the tests that run a cross build under its emulator. Those labelled "thorough" are left out
# of continuous integration, for their time.

if(NOT CMAKE_CROSSCOMPILING_EMULATOR)
    return()
endif()
set(REHEAT_NATIVE_BUILD "${PROJECT_SOURCE_DIR}/build" CACHE PATH "The build to compare with")

# The other suites' drivers take this folder for a build. Its programs start the emulator.
set(emulated_dir "${PROJECT_BINARY_DIR}/emulated")
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
foreach(program reheat qjs-stock qjs-reference)
    file(GENERATE OUTPUT "${emulated_dir}/${program}"
        CONTENT "#!/bin/sh\nexec ${emulator} \"\${0%/*}/../${program}\" \"$@\"\n"
        FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE)
endforeach()
file(MAKE_DIRECTORY "${emulated_dir}")
foreach(folder tiers tests)
    file(CREATE_LINK ../${folder} "${emulated_dir}/${folder}" SYMBOLIC)
endforeach()

function(reheat_add_emulated_test name label script)
    reheat_add_node_test(arm64/${name} ${script} ${ARGN})
    set_tests_properties(arm64/${name} PROPERTIES
        ENVIRONMENT "REHEAT_BUILD_DIR=${emulated_dir};REHEAT_NATIVE_BUILD=${REHEAT_NATIVE_BUILD}"
        LABELS ${label})
endfunction()

file(GLOB programs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/conformance/semantics/*.js")

function(reheat_add_emulated_semantics configuration label)
    foreach(program IN LISTS programs)
        cmake_path(GET program STEM name)
        reheat_add_emulated_test(semantics/${configuration}/${name} ${label}
            check-like-native.mjs "${program}" ${ARGN})
    endforeach()
endfunction()

reheat_add_emulated_semantics(none thorough --tiers=none)
reheat_add_emulated_semantics(baseline quick --tiers=baseline)
reheat_add_emulated_semantics(optimizing quick --tiers=optimizing)
reheat_add_emulated_semantics(default quick)
reheat_add_emulated_semantics(eager thorough --stress=eager)
reheat_add_emulated_semantics(deopt thorough --stress=deopt)
reheat_add_emulated_semantics(osr thorough --stress=osr)
reheat_add_emulated_semantics(swap thorough --stress=swap)
reheat_add_emulated_semantics(all-stress quick --stress=eager,deopt,osr)

foreach(page_size 16384 65536)
    set(name pages/${page_size})
    reheat_add_emulated_test(${name} quick check-like-native.mjs
        "${PROJECT_SOURCE_DIR}/conformance/semantics/classes.js" --stress=eager,deopt,osr)
    set_property(TEST arm64/${name} APPEND PROPERTY ENVIRONMENT QEMU_PAGESIZE=${page_size})
endforeach()

reheat_add_emulated_test(large-functions quick check-like-native.mjs
    "${CMAKE_CURRENT_SOURCE_DIR}/large-functions.js" --expose-jit)
reheat_add_emulated_test(unfused-arithmetic quick check-like-native.mjs
    "${CMAKE_CURRENT_SOURCE_DIR}/unfused-arithmetic.js" --expose-jit)

file(GLOB programs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/conformance/jit/*.js")
foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    reheat_add_emulated_test(jit/${name} thorough ../suites/check-jit-program.mjs "${program}")
endforeach()

# Each run loads the tiers anew. Preloading keeps them mapped, and so keeps the emulator's
# translation of them, which more than halves the time.
list(TRANSFORM REHEAT_TIER_NAMES REPLACE ".+" "${PROJECT_BINARY_DIR}/tiers/reheat-\\0.so"
    OUTPUT_VARIABLE tier_files)
list(JOIN tier_files ":" tier_files)

function(reheat_add_emulated_test262 name label)
    add_test(NAME arm64/test262/${name} COMMAND reheat conform --config eager --config deopt ${ARGN}
        "${TEST262_DIR}/test/language")
    set_tests_properties(arm64/test262/${name} PROPERTIES
        ENVIRONMENT "QEMU_SET_ENV=LD_PRELOAD=${tier_files}"
        LABELS ${label}
        RUN_SERIAL ON
        TIMEOUT 14400)
endfunction()

if(TEST262_DIR)
    reheat_add_emulated_test262(sample quick --sample 1000 --seed 4 ${REHEAT_WITHOUT_EVAL_TESTS})
    reheat_add_emulated_test262(language thorough --timeout 1800)
endif()
