# Lays out a relocatable install. The libraries go to lib/reheat with the tiers. The dynamic linker
# does not look there unless it is told to, so the system's own libqjs is never displaced.

include(CMakePackageConfigHelpers)

set(private_dir lib/reheat)
set(package_dir lib/cmake/Reheat)
set(doc_dir share/doc/reheat)
set(generated_dir "${PROJECT_BINARY_DIR}/install")

add_custom_target(reheat-products DEPENDS reheat reheat-libqjs reheat-libreheat)

install(TARGETS reheat RUNTIME DESTINATION bin)
install(TARGETS reheat-libqjs reheat-libreheat EXPORT Reheat LIBRARY DESTINATION ${private_dir})
foreach(tier IN LISTS REHEAT_TIER_NAMES)
    install(TARGETS reheat-${tier} LIBRARY DESTINATION ${private_dir}/tiers)
endforeach()

install(DIRECTORY plugin-abi/include/reheat host-shim/include/reheat DESTINATION include)
install(FILES "${REHEAT_ENGINE_DIR}/quickjs.h" "${REHEAT_ENGINE_DIR}/quickjs-libc.h"
    DESTINATION include/reheat/engine)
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
