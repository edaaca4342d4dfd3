/* Calls a C function through libffi. */
#include "host-shim/ffi/symbol.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "host-shim/ffi/activity.h"
#include "host-shim/ffi/prototype.h"
#include "host-shim/ffi/values.h"

typedef struct symbol {
    rh_ffi_prototype prototype;
    rh_ffi_library *library;
    char name[];
} symbol;

_Static_assert(offsetof(symbol, prototype.signature) == 0, "signature.h promises this");

_Thread_local rh_ffi_activity rh_ffi_thread;

void rh_ffi_release_library(rh_ffi_library *library)
{
    if (!library || --library->references > 0)
        return;
    if (!library->stays_loaded)
        dlclose(library->handle);
    free(library);
}

void rh_ffi_release_symbol(void *signature)
{
    symbol *bound = signature;
    rh_ffi_release_library(bound->library);
    free(bound);
}

static bool is_text(rh_ffi_type type, JSValueConst value)
{
    return type == RH_FFI_CSTRING && JS_IsString(value);
}

static bool convert_argument(JSContext *ctx, const symbol *bound, int index, JSValueConst value,
                             rh_ffi_value *result)
{
    rh_ffi_type type = bound->prototype.signature.arguments[index];
    if (!is_text(type, value)) {
        if (rh_ffi_to_c(ctx, type, value, result))
            return true;
        rh_ffi_throw_mismatch(ctx, bound->name, index + 1, type);
        return false;
    }
    /* The engine may lend the string's own bytes, and C may write to what it is given. */
    size_t length;
    const char *text = JS_ToCStringLen(ctx, &length, value);
    result->pointer = text ? js_strndup(ctx, text, length) : NULL;
    JS_FreeCString(ctx, text);
    return result->pointer != NULL;
}

static JSValue invoke(JSContext *ctx, rh_ffi_prototype *prototype, void **arguments)
{
    rh_ffi_call call = {0};
    rh_ffi_call *outer = rh_ffi_thread.innermost_call;
    rh_ffi_value result = {0};
    rh_ffi_thread.innermost_call = &call;
    ffi_call(&prototype->interface, FFI_FN(prototype->signature.address), &result, arguments);
    rh_ffi_thread.innermost_call = outer;
    if (call.has_thrown)
        return JS_Throw(ctx, call.exception);
    return rh_ffi_to_js(ctx, prototype->signature.result, &result);
}

static JSValue call_symbol(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                           int magic, void *opaque)
{
    (void)receiver;
    (void)magic;
    symbol *bound = opaque;
    const rh_ffi_signature *signature = &bound->prototype.signature;
    if (argc != signature->argument_count)
        return JS_ThrowTypeError(ctx, "%s: expected %d argument%s, but got %d", bound->name,
                                 signature->argument_count,
                                 signature->argument_count == 1 ? "" : "s", argc);

    rh_ffi_value values[RH_FFI_MAX_ARGUMENTS];
    void *arguments[RH_FFI_MAX_ARGUMENTS];
    int count = 0;
    for (; count < argc && convert_argument(ctx, bound, count, argv[count], &values[count]);
         count++)
        arguments[count] = &values[count];
    JSValue result = count == argc ? invoke(ctx, &bound->prototype, arguments) : JS_EXCEPTION;
    for (int i = 0; i < count; i++) {
        if (is_text(signature->arguments[i], argv[i]))
            js_free(ctx, values[i].pointer);
    }
    return result;
}

JSValue rh_ffi_bind(JSContext *ctx, const char *name, void *address, JSValueConst definition,
                    rh_ffi_library *library)
{
    size_t name_size = strlen(name) + 1;
    symbol *bound = calloc(1, sizeof *bound + name_size);
    if (!bound)
        return JS_ThrowOutOfMemory(ctx);
    memcpy(bound->name, name, name_size);
    rh_ffi_signature *signature = &bound->prototype.signature;
    signature->address = address;
    signature->open_callbacks = &rh_ffi_thread.open_callbacks;
    if (!rh_ffi_read_prototype(ctx, definition, name, &bound->prototype)) {
        free(bound);
        return JS_EXCEPTION;
    }
    bound->library = library;
    if (library)
        library->references++;
    /* If memory runs out here, the engine may or may not have released `bound`, so we must not. */
    return JS_NewCClosure(ctx, call_symbol, name, rh_ffi_release_symbol, signature->argument_count,
                          0, bound);
}
