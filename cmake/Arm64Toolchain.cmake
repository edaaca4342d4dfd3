# Cross-builds for arm64 with Debian's compiler, and runs the results under qemu-user.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)

execute_process(
    COMMAND "${CMAKE_CURRENT_LIST_DIR}/../scripts/find-arm64-libraries.sh"
    OUTPUT_VARIABLE arm64_libraries
    OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)

set(CMAKE_FIND_ROOT_PATH "${arm64_libraries}" /usr/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES
    "${arm64_libraries}/usr/include/aarch64-linux-gnu" "${arm64_libraries}/usr/include")
set(CMAKE_C_STANDARD_LIBRARIES "-L\"${arm64_libraries}/usr/lib/aarch64-linux-gnu\"")
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${arm64_libraries}")
set(ENV{PKG_CONFIG_LIBDIR} "${arm64_libraries}/usr/lib/aarch64-linux-gnu/pkgconfig")
