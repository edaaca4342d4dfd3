/* Converts between JavaScript and C values, by the rules in signature.h. */
#ifndef REHEAT_FFI_VALUES_H
#define REHEAT_FFI_VALUES_H

#include "host-shim/ffi/signature.h"
#include "quickjs.h"

/* Integers are held extended to 64 bits. Both targets are little-endian, so the same bytes serve
 * libffi as an argument of any width and as a callback's widened result. */
typedef union rh_ffi_value {
    int64_t integer;
    float f32;
    double f64;
    void *pointer;
} rh_ffi_value;

/* Returns false, with no exception, if the value does not suit the type. A string is not handled
 * here, since someone has to own its bytes. */
bool rh_ffi_to_c(JSContext *ctx, rh_ffi_type type, JSValueConst value, rh_ffi_value *result);

/* `address` need not be aligned. */
JSValue rh_ffi_to_js(JSContext *ctx, rh_ffi_type type, const void *address);

/* Throws the error for a value that rh_ffi_to_c refused. `position` 0 is a callback's result. */
JSValue rh_ffi_throw_mismatch(JSContext *ctx, const char *function, int position, rh_ffi_type type);

#endif
