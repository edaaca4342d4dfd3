# Lays out a relocatable install. The tiers go to lib/reheat/tiers, where bin/reheat looks for them.

include(CMakePackageConfigHelpers)

set(private_dir lib/reheat)
set(package_dir lib/cmake/Reheat)

install(TARGETS reheat RUNTIME DESTINATION bin)

foreach(tier IN LISTS REHEAT_TIER_NAMES)
    install(TARGETS reheat-${tier} LIBRARY DESTINATION ${private_dir}/tiers)
endforeach()

install(DIRECTORY plugin-abi/include/reheat host-shim/include/reheat DESTINATION include)
# reheat.h finds the engine's header beside itself.
install(FILES "${REHEAT_ENGINE_DIR}/quickjs.h" DESTINATION include/reheat)

configure_file(cmake/reheat.pc.in install/reheat.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/install/reheat.pc" DESTINATION lib/pkgconfig)

add_library(reheat-plugin-abi INTERFACE)
add_library(Reheat::plugin-abi ALIAS reheat-plugin-abi)
set_target_properties(reheat-plugin-abi PROPERTIES EXPORT_NAME plugin-abi)
target_include_directories(reheat-plugin-abi INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/plugin-abi/include>" $<INSTALL_INTERFACE:include>)
install(TARGETS reheat-plugin-abi EXPORT Reheat)

install(EXPORT Reheat NAMESPACE Reheat:: FILE ReheatConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(install/ReheatConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/install/ReheatConfigVersion.cmake" DESTINATION ${package_dir})
