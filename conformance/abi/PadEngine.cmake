# Copies the engine with padding in the structures that compiled code reaches.
#
# usage: cmake -DFROM=quickjs.c -DTO=quickjs.c -P PadEngine.cmake

file(READ "${FROM}" engine)

# Adds BYTES after the line of struct NAME that has ANCHOR.
function(pad name anchor bytes)
    string(REGEX MATCH "struct ${name} {[^}]*${anchor}[^\n]*\n" start "${engine}")
    if(start STREQUAL "")
        message(FATAL_ERROR "${FROM} has no struct ${name} with '${anchor}'")
    endif()
    string(REPLACE "${start}" "${start}    uint64_t test_padding[${bytes} / 8];\n" padded "${engine}")
    set(engine "${padded}" PARENT_SCOPE)
endfunction()

# The collector needs its header to come first.
set(header "JSGCObjectHeader header")
pad(JSRuntime "JSMallocFunctions mf" 200)
pad(JSStackFrame "prev_frame" 48)
pad(JSContext "${header}" 24)
pad(JSObject "${header}" 24)
pad(JSShape "${header}" 16)
pad(JSVarRef "${header}" 8)
pad(JSFunctionBytecode "${header}" 136)
pad(JSString "is_wide_char" 8)
pad(JSArrayBuffer "int byte_length" 8)
pad(JSTypedArray "struct list_head link" 16)

file(WRITE "${TO}" "${engine}")
