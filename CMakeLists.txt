# Builds the reheat program, its tier modules, the stock engine to compare with, and the tests.
# Inside another project it only offers the libraries.
cmake_minimum_required(VERSION 3.25)

file(STRINGS host-shim/include/reheat/reheat.h version REGEX "^#define REHEAT_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Reheat VERSION ${version} DESCRIPTION "A pluggable JIT compiler for QuickJS-ng" LANGUAGES C)

option(REHEAT_ASSERTIONS "Keep the assertions of Reheat and of the engine" OFF)
option(REHEAT_SANITIZE "Build with AddressSanitizer and UBSan, without jemalloc" OFF)
option(REHEAT_WERROR "Fail on the compiler's warnings, as CI does" OFF)
option(REHEAT_STATIC "Inside another project: make the qjs target the static library" OFF)
if(PROJECT_IS_TOP_LEVEL)
    option(REHEAT_LIBRARIES_ONLY "Leave out the programs and the tests, and what they need" OFF)
else()
    set(REHEAT_LIBRARIES_ONLY ON)
endif()
set(REHEAT_OPTIMIZATION "-O2 -g" CACHE STRING "Flags for Reheat and the stock engine alike")
set(TEST262_DIR "$ENV{TEST262_DIR}" CACHE PATH "A test262 checkout; adds its tests")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "${REHEAT_OPTIMIZATION}")
if(NOT REHEAT_ASSERTIONS)
    string(APPEND CMAKE_C_FLAGS_RELEASE " -DNDEBUG")
endif()
if(NOT CMAKE_BUILD_TYPE)
    string(APPEND CMAKE_C_FLAGS " ${CMAKE_C_FLAGS_RELEASE}")
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The engine needs both. Our code follows it, so that `char` is the same in every unit.
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-funsigned-char)
set(REHEAT_SYSTEM_LIBRARIES ${CMAKE_DL_LIBS} m pthread)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$")
    set(REHEAT_ARCHITECTURE x64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    set(REHEAT_ARCHITECTURE arm64)
    # JavaScript rounds a product before it adds to it, and GCC would fuse the two.
    add_compile_options(-ffp-contract=off)
else()
    message(FATAL_ERROR "Reheat has back ends for x86-64 and arm64, not ${CMAKE_SYSTEM_PROCESSOR}")
endif()

include(cmake/Engine.cmake)
include(cmake/Licences.cmake)
if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    enable_testing()
    include(cmake/StockEngine.cmake)
    # Settings from here on reach only later targets, which leaves the stock engine as it is.
    add_compile_options(-Wall -Wextra $<$<BOOL:${REHEAT_WERROR}>:-Werror>)
    # The rows of a table leave out the fields that are zero.
    add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-missing-field-initializers>)
else()
    # A host's settings are for its own code. Here they would hide the engine's API, fail on the
    # engine's warnings, or join files whose private names clash.
    add_compile_options(-fvisibility=default -w)
    set(CMAKE_UNITY_BUILD OFF)
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
endif()
include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/plugin-abi/include")
if(REHEAT_SANITIZE)
    add_compile_options(
        -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Parts.cmake)
reheat_add_part(reheat-support support/*.c)
reheat_add_part(reheat-arch arch/*.c arch/${REHEAT_ARCHITECTURE}/*.c)
reheat_add_part(reheat-deopt deopt/*.c)
reheat_add_tiers(REHEAT_TIER_NAMES)

add_library(reheat-plugin-abi INTERFACE)
add_library(Reheat::plugin-abi ALIAS reheat-plugin-abi)
set_target_properties(reheat-plugin-abi PROPERTIES EXPORT_NAME plugin-abi)
target_include_directories(reheat-plugin-abi INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/plugin-abi/include>" $<INSTALL_INTERFACE:include>)

if(REHEAT_LIBRARIES_ONLY)
    add_subdirectory(host-shim EXCLUDE_FROM_ALL)
    # The name that hosts of the engine already link.
    if(NOT TARGET qjs AND REHEAT_STATIC)
        add_library(qjs ALIAS reheat-libqjs-static)
    elseif(NOT TARGET qjs)
        add_library(qjs ALIAS reheat-libqjs)
    endif()
    return()
endif()

reheat_add_unit_tests(support reheat-support)
reheat_add_unit_tests(arch reheat-arch reheat-support)
reheat_add_unit_tests(arch/${REHEAT_ARCHITECTURE} reheat-arch reheat-support capstone)
if(NOT REHEAT_ARCHITECTURE STREQUAL arm64)
    # Reading arm64 code takes neither the processor nor an emulator.
    reheat_add_part(reheat-arch-arm64 arch/*.c arch/arm64/*.c)
    target_compile_definitions(reheat-arch-arm64-objects PRIVATE RH_TARGET_ARM64)
    target_compile_definitions(reheat-arch-arm64 INTERFACE RH_TARGET_ARM64)
    reheat_add_unit_tests(arch/arm64 reheat-arch-arm64 reheat-support capstone)
endif()
reheat_add_unit_tests(deopt reheat-deopt reheat-arch reheat-support)

add_subdirectory(host-shim)
add_subdirectory(conformance)
include(cmake/Install.cmake)
include(cmake/Package.cmake)
