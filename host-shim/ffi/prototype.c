/* Knows the types by name, and describes functions to libffi. */
#include "host-shim/ffi/prototype.h"

#include <string.h>

#define MOST_NAMES 4

static const struct {
    ffi_type *layout;
    const char *names[MOST_NAMES]; /* the first is the one that messages use */
} types[RH_FFI_TYPE_COUNT] = {
    [RH_FFI_VOID] = {&ffi_type_void, {"void"}},
    [RH_FFI_BOOL] = {&ffi_type_uint8, {"bool"}},
    [RH_FFI_I8] = {&ffi_type_sint8, {"i8", "int8_t", "char"}},
    [RH_FFI_U8] = {&ffi_type_uint8, {"u8", "uint8_t"}},
    [RH_FFI_I16] = {&ffi_type_sint16, {"i16", "int16_t"}},
    [RH_FFI_U16] = {&ffi_type_uint16, {"u16", "uint16_t"}},
    [RH_FFI_I32] = {&ffi_type_sint32, {"i32", "int32_t", "int"}},
    [RH_FFI_U32] = {&ffi_type_uint32, {"u32", "uint32_t"}},
    [RH_FFI_I64] = {&ffi_type_sint64, {"i64", "int64_t", "isize"}},
    [RH_FFI_U64] = {&ffi_type_uint64, {"u64", "uint64_t", "usize"}},
    [RH_FFI_F32] = {&ffi_type_float, {"f32", "float"}},
    [RH_FFI_F64] = {&ffi_type_double, {"f64", "double"}},
    [RH_FFI_PTR] = {&ffi_type_pointer, {"ptr", "pointer", "buffer"}},
    [RH_FFI_CSTRING] = {&ffi_type_pointer, {"cstring"}},
    [RH_FFI_FUNCTION] = {&ffi_type_pointer, {"function", "callback", "fn"}},
};

const char *rh_ffi_type_name(rh_ffi_type type)
{
    return types[type].names[0];
}

size_t rh_ffi_type_size(rh_ffi_type type)
{
    return types[type].layout->size;
}

JSValue rh_ffi_new_type_names(JSContext *ctx)
{
    JSValue object = JS_NewObject(ctx);
    for (rh_ffi_type type = 0; type < RH_FFI_TYPE_COUNT; type++) {
        for (int i = 0; i < MOST_NAMES && types[type].names[i]; i++) {
            const char *name = types[type].names[i];
            JS_SetPropertyStr(ctx, object, name, JS_NewString(ctx, name));
        }
    }
    return object;
}

static bool find_type(const char *name, uint8_t *result)
{
    for (rh_ffi_type type = 0; type < RH_FFI_TYPE_COUNT; type++) {
        for (int i = 0; i < MOST_NAMES && types[type].names[i]; i++) {
            if (strcmp(types[type].names[i], name) == 0) {
                *result = type;
                return true;
            }
        }
    }
    return false;
}

/* Consumes `value`. */
static bool read_type(JSContext *ctx, JSValue value, const char *function, uint8_t *result)
{
    const char *name = JS_IsException(value) ? NULL : JS_ToCString(ctx, value);
    bool found = name && find_type(name, result);
    if (name && !found)
        JS_ThrowTypeError(ctx,
                          "%s: unknown type '%s'; the types are i8, u8, i16, u16, i32, u32, i64, "
                          "u64, f32, f64, bool, ptr, cstring, function and void",
                          function, name);
    JS_FreeCString(ctx, name);
    JS_FreeValue(ctx, value);
    return found;
}

static bool read_arguments(JSContext *ctx, JSValueConst list, const char *name,
                           rh_ffi_signature *signature)
{
    if (JS_IsUndefined(list) || JS_IsException(list))
        return JS_IsUndefined(list);
    int64_t count;
    if (!JS_IsArray(list) || JS_GetLength(ctx, list, &count) < 0 || count > RH_FFI_MAX_ARGUMENTS) {
        JS_ThrowTypeError(ctx, "%s: args must be an array of at most %d types", name,
                          RH_FFI_MAX_ARGUMENTS);
        return false;
    }
    signature->argument_count = count;
    for (int i = 0; i < count; i++) {
        if (!read_type(ctx, JS_GetPropertyUint32(ctx, list, i), name, &signature->arguments[i]))
            return false;
        if (signature->arguments[i] == RH_FFI_VOID) {
            JS_ThrowTypeError(ctx, "%s: argument %d cannot have the type 'void'", name, i + 1);
            return false;
        }
    }
    return true;
}

bool rh_ffi_read_prototype(JSContext *ctx, JSValueConst definition, const char *name,
                           rh_ffi_prototype *prototype)
{
    if (!JS_IsObject(definition) || JS_IsArray(definition)) {
        JS_ThrowTypeError(ctx, "%s: the definition must be an object with args and returns", name);
        return false;
    }
    rh_ffi_signature *signature = &prototype->signature;
    JSValue list = JS_GetPropertyStr(ctx, definition, "args");
    bool has_arguments = read_arguments(ctx, list, name, signature);
    JS_FreeValue(ctx, list);
    if (!has_arguments)
        return false;
    JSValue result = JS_GetPropertyStr(ctx, definition, "returns");
    if (!JS_IsUndefined(result) && !read_type(ctx, result, name, &signature->result))
        return false;

    for (int i = 0; i < signature->argument_count; i++)
        prototype->argument_types[i] = types[signature->arguments[i]].layout;
    if (ffi_prep_cif(&prototype->interface, FFI_DEFAULT_ABI, signature->argument_count,
                     types[signature->result].layout, prototype->argument_types) == FFI_OK)
        return true;
    JS_ThrowTypeError(ctx, "%s: libffi does not support this signature", name);
    return false;
}
