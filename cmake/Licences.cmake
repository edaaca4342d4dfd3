# Gathers in REHEAT_LICENCES_DIR the notices that go with every copy of the engine.

set(REHEAT_LICENCES_DIR "${PROJECT_BINARY_DIR}/licences")

function(reheat_gather_licences)
    file(READ "${REHEAT_STOCK_ENGINE_DIR}/quickjs.h" header LIMIT 4096)
    string(REGEX REPLACE "\\*/.*" "*/\n" engine_licence "${header}")
    file(CONFIGURE OUTPUT "${REHEAT_LICENCES_DIR}/copyright.quickjs-ng" CONTENT "${engine_licence}")

    # Upstream's Unicode tables open with their licence. Debian generates the tables again from its
    # own package of the data, and leaves the licence in that package.
    set(debian_licence /usr/share/doc/unicode-data/copyright)
    file(READ "${REHEAT_STOCK_ENGINE_DIR}/libunicode-table.h" tables LIMIT 4096)
    string(REGEX MATCH "UNICODE LICENSE[^*]*" unicode_licence "${tables}")
    if(NOT unicode_licence AND EXISTS "${debian_licence}")
        file(READ "${debian_licence}" unicode_licence)
    endif()
    if(unicode_licence)
        file(CONFIGURE OUTPUT "${REHEAT_LICENCES_DIR}/copyright.unicode"
            CONTENT "${unicode_licence}")
    else()
        message(WARNING "These engine sources lack the Unicode licence, which has to go with "
            "binaries that you distribute. Use upstream's archive, or install unicode-data.")
    endif()
endfunction()

reheat_gather_licences()
