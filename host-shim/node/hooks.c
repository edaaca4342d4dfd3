/* Passes the engine's questions about modules, and its news of rejected promises, to JavaScript. */
#include <string.h>

#include "host-shim/ffi/module.h"
#include "host-shim/node/native.h"
#include "quickjs-libc.h"

/* Consumes the arguments. */
static JSValue call_hook(JSContext *ctx, void *opaque, const char *name, int argc, JSValue *argv)
{
    JSValue hook = JS_GetPropertyStr(ctx, JS_MKPTR(JS_TAG_OBJECT, opaque), name);
    bool is_ready = !JS_IsException(hook);
    for (int i = 0; i < argc; i++)
        is_ready &= !JS_IsException(argv[i]);
    JSValue result = is_ready ? JS_Call(ctx, hook, JS_UNDEFINED, argc, argv) : JS_EXCEPTION;
    JS_FreeValue(ctx, hook);
    for (int i = 0; i < argc; i++)
        JS_FreeValue(ctx, argv[i]);
    return result;
}

static bool is_native_module(const char *name)
{
    return strncmp(name, "qjs:", strlen("qjs:")) == 0 || strcmp(name, "reheat:ffi") == 0;
}

static char *resolve(JSContext *ctx, const char *parent, const char *specifier, void *opaque)
{
    if (is_native_module(specifier))
        return js_strdup(ctx, specifier);
    JSValue arguments[] = {JS_NewString(ctx, specifier), JS_NewString(ctx, parent)};
    JSValue resolved = call_hook(ctx, opaque, "resolve", 2, arguments);
    const char *name = JS_IsException(resolved) ? NULL : JS_ToCString(ctx, resolved);
    char *copy = name ? js_strdup(ctx, name) : NULL;
    JS_FreeCString(ctx, name);
    JS_FreeValue(ctx, resolved);
    return copy;
}

/* Consumes `source`. */
static JSModuleDef *compile_module(JSContext *ctx, const char *name, JSValue source)
{
    size_t length;
    const char *text = JS_IsException(source) ? NULL : JS_ToCStringLen(ctx, &length, source);
    JS_FreeValue(ctx, source);
    if (!text)
        return NULL;
    JSValue module =
        JS_Eval(ctx, text, length, name, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    JS_FreeCString(ctx, text);
    if (JS_IsException(module))
        return NULL;
    /* The context's list of modules keeps it. */
    JSModuleDef *definition = JS_VALUE_GET_PTR(module);
    JS_FreeValue(ctx, module);
    return definition;
}

static JSModuleDef *load(JSContext *ctx, const char *name, void *opaque, JSValueConst attributes)
{
    if (is_native_module(name))
        return rh_load_module_or_ffi(ctx, name, NULL, attributes);
    JSValue request[] = {JS_NewString(ctx, name), JS_DupValue(ctx, attributes)};
    JSModuleDef *module = compile_module(ctx, name, call_hook(ctx, opaque, "load", 2, request));
    if (!module)
        return NULL;
    JSValue arguments[] = {JS_GetImportMeta(ctx, module), JS_NewString(ctx, name)};
    return JS_IsException(call_hook(ctx, opaque, "fillMeta", 2, arguments)) ? NULL : module;
}

static void track_rejection(JSContext *ctx, JSValueConst promise, JSValueConst reason,
                            bool is_handled, void *opaque)
{
    JSValue arguments[] = {JS_DupValue(ctx, promise), JS_DupValue(ctx, reason),
                           JS_NewBool(ctx, is_handled)};
    /* The engine cannot take an exception here. Only a full stack or heap causes one. */
    if (JS_IsException(call_hook(ctx, opaque, "trackRejection", 3, arguments)))
        JS_FreeValue(ctx, JS_GetException(ctx));
}

void rh_install_hooks(JSContext *ctx, JSValueConst hooks)
{
    JSRuntime *rt = JS_GetRuntime(ctx);
    JS_SetModuleLoaderFunc2(rt, resolve, load, js_module_check_attributes, JS_VALUE_GET_PTR(hooks));
    JS_SetHostPromiseRejectionTracker(rt, track_rejection, JS_VALUE_GET_PTR(hooks));
}
