/* Converts values. Nothing here runs script, so one argument cannot free another's memory. */
#include "host-shim/ffi/values.h"

#include <string.h>

#include "host-shim/ffi/callback.h"
#include "host-shim/ffi/prototype.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "narrow values are read from low bytes");

static int64_t narrow(rh_ffi_type type, int64_t value)
{
    switch (type) {
    case RH_FFI_I8:
        return (int8_t)value;
    case RH_FFI_U8:
        return (uint8_t)value;
    case RH_FFI_I16:
        return (int16_t)value;
    case RH_FFI_U16:
        return (uint16_t)value;
    case RH_FFI_I32:
        return (int32_t)value;
    case RH_FFI_U32:
        return (uint32_t)value;
    default:
        return value;
    }
}

static bool to_integer(JSContext *ctx, JSValueConst value, rh_ffi_value *result)
{
    return (JS_IsNumber(value) || JS_IsBigInt(value)) &&
           JS_ToInt64Ext(ctx, &result->integer, value) == 0;
}

/* Fails for a detached buffer, and for a view that no longer fits in its buffer. */
static bool to_memory(JSContext *ctx, JSValueConst value, rh_ffi_value *result)
{
    size_t offset = 0;
    size_t size;
    JSValue buffer = JS_GetTypedArrayType(value) >= 0
                         ? JS_GetTypedArrayBuffer(ctx, value, &offset, NULL, NULL)
                         : JS_DupValue(ctx, value);
    uint8_t *bytes = JS_IsException(buffer) ? NULL : JS_GetArrayBuffer(ctx, &size, buffer);
    JS_FreeValue(ctx, buffer);
    if (bytes)
        result->pointer = bytes + offset;
    else
        JS_FreeValue(ctx, JS_GetException(ctx));
    return bytes != NULL;
}

static bool to_pointer(JSContext *ctx, rh_ffi_type type, JSValueConst value, rh_ffi_value *result)
{
    result->pointer = rh_ffi_callback_address(value);
    if (result->pointer)
        return type != RH_FFI_CSTRING;
    if (JS_IsObject(value))
        return type != RH_FFI_FUNCTION && to_memory(ctx, value, result);
    return JS_IsNull(value) || JS_IsUndefined(value) || to_integer(ctx, value, result);
}

bool rh_ffi_to_c(JSContext *ctx, rh_ffi_type type, JSValueConst value, rh_ffi_value *result)
{
    result->integer = 0;
    switch (type) {
    case RH_FFI_VOID:
        return true;
    case RH_FFI_BOOL:
        result->integer = JS_ToBool(ctx, value);
        return JS_IsBool(value) || JS_IsNumber(value);
    case RH_FFI_I64:
    case RH_FFI_U64:
        return to_integer(ctx, value, result);
    case RH_FFI_F32:
    case RH_FFI_F64:
        if (!JS_IsNumber(value) || JS_ToFloat64(ctx, &result->f64, value) < 0)
            return false;
        if (type == RH_FFI_F32)
            *result = (rh_ffi_value){.f32 = (float)result->f64};
        return true;
    case RH_FFI_PTR:
    case RH_FFI_CSTRING:
    case RH_FFI_FUNCTION:
        return to_pointer(ctx, type, value, result);
    default:
        if (!JS_IsNumber(value) || !to_integer(ctx, value, result))
            return false;
        result->integer = narrow(type, result->integer);
        return true;
    }
}

JSValue rh_ffi_to_js(JSContext *ctx, rh_ffi_type type, const void *address)
{
    rh_ffi_value value = {0};
    memcpy(&value, address, rh_ffi_type_size(type));
    switch (type) {
    case RH_FFI_VOID:
        return JS_UNDEFINED;
    case RH_FFI_BOOL:
        return JS_NewBool(ctx, value.integer != 0);
    case RH_FFI_I64:
        return JS_NewBigInt64(ctx, value.integer);
    case RH_FFI_U64:
        return JS_NewBigUint64(ctx, value.integer);
    case RH_FFI_F32:
        return JS_NewFloat64(ctx, value.f32);
    case RH_FFI_F64:
        return JS_NewFloat64(ctx, value.f64);
    case RH_FFI_CSTRING:
        return value.pointer ? JS_NewString(ctx, value.pointer) : JS_NULL;
    case RH_FFI_PTR:
    case RH_FFI_FUNCTION:
        return value.pointer ? JS_NewInt64(ctx, value.integer) : JS_NULL;
    default:
        return JS_NewInt64(ctx, narrow(type, value.integer));
    }
}

static const char *accepted_values(rh_ffi_type type)
{
    switch (type) {
    case RH_FFI_BOOL:
        return "a boolean or a number";
    case RH_FFI_I64:
    case RH_FFI_U64:
        return "a number or a BigInt";
    case RH_FFI_PTR:
        return "an address, null, or a typed array or buffer that is not detached";
    case RH_FFI_CSTRING:
        return "a string, a typed array, an address or null";
    case RH_FFI_FUNCTION:
        return "an open JSCallback, made with new JSCallback(fn, { args, returns }), or an address";
    default:
        return "a number";
    }
}

JSValue rh_ffi_throw_mismatch(JSContext *ctx, const char *function, int position, rh_ffi_type type)
{
    if (position > 0)
        return JS_ThrowTypeError(ctx, "%s: argument %d (%s) must be %s", function, position,
                                 rh_ffi_type_name(type), accepted_values(type));
    /* Nothing would own the bytes of a returned string. */
    return JS_ThrowTypeError(ctx, "%s: the result (%s) must be %s", function,
                             rh_ffi_type_name(type),
                             accepted_values(type == RH_FFI_CSTRING ? RH_FFI_PTR : type));
}
