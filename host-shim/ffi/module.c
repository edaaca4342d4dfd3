/* The exports of reheat:ffi, and those of them that work on raw addresses. */
#include "host-shim/ffi/module.h"

#include <string.h>

#include "host-shim/ffi/callback.h"
#include "host-shim/ffi/library.h"
#include "host-shim/ffi/prototype.h"
#include "host-shim/ffi/symbol.h"
#include "host-shim/ffi/values.h"
#include "quickjs-libc.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Reads the arguments (pointer, byteOffset = 0). Returns NULL after throwing. */
static char *address_from(JSContext *ctx, const char *function, JSValueConst *argv)
{
    rh_ffi_value base;
    rh_ffi_value offset = {0};
    if (!rh_ffi_to_c(ctx, RH_FFI_PTR, argv[0], &base))
        rh_ffi_throw_mismatch(ctx, function, 1, RH_FFI_PTR);
    else if (!JS_IsUndefined(argv[1]) && !rh_ffi_to_c(ctx, RH_FFI_I64, argv[1], &offset))
        rh_ffi_throw_mismatch(ctx, function, 2, RH_FFI_I64);
    else if (!base.pointer || base.integer == -offset.integer)
        JS_ThrowTypeError(ctx, "%s: the pointer is null", function);
    else
        return (char *)base.pointer + offset.integer;
    return NULL;
}

/* Reads the arguments (pointer, byteOffset, byteLength). Without a length, a NUL ends the bytes. */
static char *bytes_from(JSContext *ctx, const char *function, JSValueConst *argv, size_t *size)
{
    char *address = address_from(ctx, function, argv);
    if (!address)
        return NULL;
    rh_ffi_value length;
    if (JS_IsUndefined(argv[2])) {
        *size = strlen(address);
    } else if (rh_ffi_to_c(ctx, RH_FFI_I64, argv[2], &length) && length.integer >= 0) {
        *size = length.integer;
    } else {
        JS_ThrowRangeError(ctx, "%s: the length must be a number that is not negative", function);
        return NULL;
    }
    return address;
}

static JSValue pointer_to(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    char *address = address_from(ctx, "ptr", argv);
    return address ? rh_ffi_to_js(ctx, RH_FFI_PTR, &address) : JS_EXCEPTION;
}

static JSValue read_value(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                          int type)
{
    (void)receiver;
    (void)argc;
    const char *address = address_from(ctx, "read", argv);
    return address ? rh_ffi_to_js(ctx, type, address) : JS_EXCEPTION;
}

static JSValue to_array_buffer(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    size_t size;
    uint8_t *bytes = (uint8_t *)bytes_from(ctx, "toArrayBuffer", argv, &size);
    return bytes ? JS_NewArrayBuffer(ctx, bytes, size, 0, NULL, NULL, false) : JS_EXCEPTION;
}

/* With `new` the result has to be an object, so it is a String object. */
static JSValue copy_string(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv)
{
    (void)argc;
    size_t size;
    const char *bytes = bytes_from(ctx, "CString", argv, &size);
    JSValue string = bytes ? JS_NewStringLen(ctx, bytes, size) : JS_EXCEPTION;
    if (JS_IsUndefined(new_target) || JS_IsException(string))
        return string;
    JSValue object = JS_ToObject(ctx, string);
    JS_FreeValue(ctx, string);
    return object;
}

static JSValue bind_pointer(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    JSValue pointer = JS_IsObject(argv[0]) ? JS_GetPropertyStr(ctx, argv[0], "ptr") : JS_NULL;
    if (JS_IsException(pointer))
        return pointer;
    rh_ffi_value address;
    bool is_valid = rh_ffi_to_c(ctx, RH_FFI_FUNCTION, pointer, &address) && address.pointer;
    JS_FreeValue(ctx, pointer);
    if (!is_valid)
        return JS_ThrowTypeError(ctx, "CFunction: ptr must be the address of a function");
    return rh_ffi_bind(ctx, "CFunction", address.pointer, argv[0], NULL);
}

static JSValue new_readers(JSContext *ctx)
{
    JSValue readers = JS_NewObject(ctx);
    for (rh_ffi_type type = RH_FFI_BOOL; type <= RH_FFI_CSTRING; type++) {
        const char *name = rh_ffi_type_name(type);
        JS_SetPropertyStr(
            ctx, readers, name,
            JS_NewCFunctionMagic(ctx, read_value, name, 2, JS_CFUNC_generic_magic, type));
    }
    return readers;
}

static JSValue new_string_class(JSContext *ctx)
{
    return JS_NewCFunction2(ctx, copy_string, "CString", 3, JS_CFUNC_constructor_or_func, 0);
}

static JSValue new_function_class(JSContext *ctx)
{
    return JS_NewCFunction2(ctx, bind_pointer, "CFunction", 1, JS_CFUNC_constructor_or_func, 0);
}

static const JSCFunctionListEntry plain_exports[] = {
    JS_CFUNC_DEF("dlopen", 2, rh_ffi_dlopen),
    JS_CFUNC_DEF("ptr", 2, pointer_to),
    JS_CFUNC_DEF("toArrayBuffer", 3, to_array_buffer),
    JS_PROP_STRING_DEF("suffix", "so", 0),
};

static const struct {
    const char *name;
    JSValue (*make)(JSContext *ctx);
} made_exports[] = {
    {"CFunction", new_function_class},
    {"CString", new_string_class},
    {"FFIType", rh_ffi_new_type_names},
    {"JSCallback", rh_ffi_new_callback_class},
    {"read", new_readers},
};

static int evaluate(JSContext *ctx, JSModuleDef *module)
{
    for (size_t i = 0; i < COUNT_OF(made_exports); i++) {
        JS_SetModuleExport(ctx, module, made_exports[i].name, made_exports[i].make(ctx));
        if (JS_HasException(ctx))
            return -1;
    }
    return JS_SetModuleExportList(ctx, module, plain_exports, COUNT_OF(plain_exports));
}

JSModuleDef *rh_load_module_or_ffi(JSContext *ctx, const char *name, void *opaque,
                                   JSValueConst attributes)
{
    if (strcmp(name, "reheat:ffi") != 0)
        return js_module_loader(ctx, name, opaque, attributes);
    JSModuleDef *module = JS_NewCModule(ctx, name, evaluate);
    if (!module || JS_AddModuleExportList(ctx, module, plain_exports, COUNT_OF(plain_exports)) < 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(made_exports); i++) {
        if (JS_AddModuleExport(ctx, module, made_exports[i].name) < 0)
            return NULL;
    }
    return module;
}
