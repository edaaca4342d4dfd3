# What find_package reads under the engine's own names. It defines the target qjs.

include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/Reheat/ReheatConfig.cmake")
