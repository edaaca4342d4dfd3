# What find_package(Reheat) reads. It defines Reheat::qjs, Reheat::qjs-static, Reheat::reheat and
# Reheat::plugin-abi.

include("${CMAKE_CURRENT_LIST_DIR}/ReheatTargets.cmake")

# The name that hosts of the engine already link.
if(NOT TARGET qjs AND REHEAT_STATIC)
    add_library(qjs ALIAS Reheat::qjs-static)
elseif(NOT TARGET qjs)
    add_library(qjs ALIAS Reheat::qjs)
endif()
