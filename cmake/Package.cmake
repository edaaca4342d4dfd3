# Describes the Debian package and the tarball, which both hold what Install.cmake lays out.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME reheat)
set(CPACK_PACKAGE_CONTACT "The Reheat authors")
set(CPACK_PACKAGE_FILE_NAME reheat-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION
    "Holds the reheat program, its compiler tiers, and a libqjs.so.0 that speeds up\n"
    "programs built for QuickJS-ng. It leaves the system's own libqjs in place.")
string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION interpreters)
# `reheat run` opens these when a script needs them. ICU's package is named for its version.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libbrotli1, libicu72 | libicu74 | libicu76 | libicu78, libssl3 | libssl3t64, zlib1g")
if(CMAKE_CROSSCOMPILING)
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6)
else()
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()

include(CPack)
