# Lays out a relocatable install. The libraries go to lib/reheat with the tiers. The dynamic linker
# does not look there unless it is told to, so the system's own libqjs is never displaced.

include(CMakePackageConfigHelpers)

set(private_dir lib/reheat)
set(package_dir lib/cmake/Reheat)
set(doc_dir share/doc/reheat)
set(generated_dir "${PROJECT_BINARY_DIR}/install")

set(libraries reheat-libqjs reheat-libqjs-static reheat-libreheat)
add_custom_target(reheat-products DEPENDS reheat ${libraries})

install(TARGETS reheat RUNTIME DESTINATION bin)
install(TARGETS ${libraries} EXPORT Reheat DESTINATION ${private_dir})
foreach(tier IN LISTS REHEAT_TIER_NAMES)
    install(TARGETS reheat-${tier} LIBRARY DESTINATION ${private_dir}/tiers)
endforeach()

install(DIRECTORY plugin-abi/include/reheat host-shim/include/reheat DESTINATION include)
# The last two are not public, but hosts that vendor the engine use them.
install(FILES "${REHEAT_ENGINE_DIR}/quickjs.h" "${REHEAT_ENGINE_DIR}/quickjs-libc.h"
    "${REHEAT_ENGINE_DIR}/cutils.h" "${REHEAT_ENGINE_DIR}/list.h" DESTINATION include/reheat/engine)
# reheat.h finds this copy with no further search path.
install(FILES "${REHEAT_ENGINE_DIR}/quickjs.h" DESTINATION include/reheat)

configure_file(cmake/reheat.pc.in "${generated_dir}/reheat.pc" @ONLY)
install(FILES "${generated_dir}/reheat.pc" DESTINATION lib/pkgconfig)

install(TARGETS reheat-plugin-abi EXPORT Reheat)
install(EXPORT Reheat NAMESPACE Reheat:: FILE ReheatTargets.cmake DESTINATION ${package_dir})
write_basic_package_version_file("${generated_dir}/ReheatConfigVersion.cmake"
    COMPATIBILITY SameMinorVersion)
install(FILES cmake/ReheatConfig.cmake "${generated_dir}/ReheatConfigVersion.cmake"
    DESTINATION ${package_dir})

# These go by the engine's own names, so they too lie where no tool looks by itself.
file(STRINGS "${REHEAT_ENGINE_DIR}/quickjs.h" numbers REGEX "^#define QJS_VERSION_.* [0-9]+$")
list(TRANSFORM numbers REPLACE ".* " "")
list(JOIN numbers . engine_version)
configure_file(cmake/engine.pc.in "${generated_dir}/engine.pc" @ONLY)
write_basic_package_version_file("${generated_dir}/EngineConfigVersion.cmake"
    VERSION ${engine_version} COMPATIBILITY AnyNewerVersion)
foreach(name qjs quickjs-ng)
    install(FILES "${generated_dir}/engine.pc" DESTINATION ${private_dir}/pkgconfig RENAME ${name}.pc)
    install(FILES cmake/EngineConfig.cmake DESTINATION ${private_dir}/cmake RENAME ${name}Config.cmake)
    install(FILES "${generated_dir}/EngineConfigVersion.cmake" DESTINATION ${private_dir}/cmake
        RENAME ${name}ConfigVersion.cmake)
endforeach()

# Sources for those who write a tier.
set(kit_dir share/reheat/tier-kit)
install(DIRECTORY arch support DESTINATION ${kit_dir} PATTERN tests EXCLUDE)
install(FILES deopt/record.h DESTINATION ${kit_dir}/deopt)
install(DIRECTORY cmake/tier-kit/ DESTINATION ${kit_dir})
install(DIRECTORY examples/tier tiers/baseline DESTINATION share/reheat/examples
    PATTERN tests EXCLUDE PATTERN *.so EXCLUDE)

configure_file(docs/reheat.1.in "${generated_dir}/reheat.1" @ONLY)
install(FILES "${generated_dir}/reheat.1" DESTINATION share/man/man1)
install(FILES README.md DESTINATION ${doc_dir})
install(DIRECTORY docs DESTINATION ${doc_dir} FILES_MATCHING PATTERN *.md PATTERN *.svg)

install(FILES LICENSE DESTINATION ${doc_dir} RENAME copyright)
install(DIRECTORY "${REHEAT_LICENCES_DIR}/" DESTINATION ${doc_dir})
# The program holds these libraries too.
foreach(library ffi jemalloc)
    file(REAL_PATH /usr/share/doc/lib${library}-dev/copyright licence)
    install(FILES "${licence}" DESTINATION ${doc_dir} RENAME copyright.${library} OPTIONAL)
endforeach()
