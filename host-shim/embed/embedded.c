/* A small CommonJS loader for the embedded JavaScript. A file is read when it is first required. */
#include "host-shim/embed/embedded.h"

#include <stdlib.h>
#include <string.h>

#include "host-shim/embed/wrapper.h"

/* The values that a folder's `require` closes over. */
enum {
    FOLDER,
    MODULES,
    LOADER_SIZE,
};

static const rh_embedded_file *find_file(const char *folder, const char *name)
{
    char path[128];
    snprintf(path, sizeof path, "%s/%s", folder, name + strlen("./"));
    for (const rh_embedded_file *file = rh_embedded_files; file->path; file++) {
        if (strcmp(file->path, path) == 0)
            return file;
    }
    return NULL;
}

static JSValue read_wrapper(JSContext *ctx, const rh_embedded_file *file)
{
    size_t size = file->end - file->start;
    JSValue code = rh_embedded_as_bytecode ? JS_ReadObject(ctx, (const uint8_t *)file->start, size,
                                                           JS_READ_OBJ_BYTECODE)
                                           : rh_compile_wrapper(ctx, file->path, file->start, size);
    return JS_IsException(code) ? code : JS_EvalFunction(ctx, code);
}

JSValue rh_import_now(JSContext *ctx, JSValueConst specifier)
{
    JSValue quoted = JS_JSONStringify(ctx, specifier, JS_UNDEFINED, JS_UNDEFINED);
    const char *literal = JS_ToCString(ctx, quoted);
    JS_FreeValue(ctx, quoted);
    if (!literal)
        return JS_EXCEPTION;
    char *text;
    int length = asprintf(&text, "export * as namespace from %s;", literal);
    JS_FreeCString(ctx, literal);
    if (length < 0)
        return JS_ThrowOutOfMemory(ctx);
    JSValue importer =
        JS_Eval(ctx, text, length, "<require>", JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    free(text);
    if (JS_IsException(importer))
        return importer;

    JSModuleDef *definition = JS_VALUE_GET_PTR(importer);
    JSValue evaluation = JS_EvalFunction(ctx, importer);
    JSValue result = JS_UNDEFINED;
    if (JS_IsException(evaluation)) {
        result = JS_EXCEPTION;
    } else if (JS_PromiseState(ctx, evaluation) == JS_PROMISE_REJECTED) {
        JS_PromiseMarkAsHandled(ctx, evaluation);
        result = JS_Throw(ctx, JS_PromiseResult(ctx, evaluation));
    } else if (JS_PromiseState(ctx, evaluation) == JS_PROMISE_FULFILLED) {
        JSValue exports = JS_GetModuleNamespace(ctx, definition);
        result = JS_IsException(exports) ? exports : JS_GetPropertyStr(ctx, exports, "namespace");
        JS_FreeValue(ctx, exports);
    }
    JS_FreeValue(ctx, evaluation);
    return result;
}

/* Consumes `exports`, and returns the module's record. */
static JSValue add_module(JSContext *ctx, JSValueConst modules, const char *name, JSValue exports)
{
    if (JS_IsException(exports))
        return exports;
    JSValue module = JS_NewObjectProto(ctx, JS_NULL);
    if (JS_SetPropertyStr(ctx, module, "exports", exports) < 0 ||
        JS_SetPropertyStr(ctx, modules, name, JS_DupValue(ctx, module)) < 0) {
        JS_FreeValue(ctx, module);
        return JS_EXCEPTION;
    }
    return module;
}

static JSValue require(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                       int magic, JSValueConst *loader);

static JSValue load_file(JSContext *ctx, JSValueConst *loader, const char *name)
{
    const char *folder = JS_ToCString(ctx, loader[FOLDER]);
    if (!folder)
        return JS_EXCEPTION;
    const rh_embedded_file *file = find_file(folder, name);
    JS_FreeCString(ctx, folder);
    if (!file)
        return JS_ThrowReferenceError(ctx, "'%s' is not built into reheat", name);

    JSValue wrapper = read_wrapper(ctx, file);
    if (JS_IsException(wrapper))
        return wrapper;
    JSValue module = add_module(ctx, loader[MODULES], name, JS_NewObject(ctx));
    JSValue arguments[] = {JS_NewCFunctionData(ctx, require, 1, 0, LOADER_SIZE, loader), module};
    JSValue result = JS_IsException(arguments[0]) || JS_IsException(module)
                         ? JS_EXCEPTION
                         : JS_Call(ctx, wrapper, JS_UNDEFINED, 2, arguments);
    JS_FreeValue(ctx, arguments[0]);
    JS_FreeValue(ctx, wrapper);
    if (!JS_IsException(result))
        return module;
    /* A first use at the stack's limit fails, and the next one must start afresh. */
    JS_FreeValue(ctx, module);
    JS_SetPropertyStr(ctx, loader[MODULES], name, JS_UNDEFINED);
    return JS_EXCEPTION;
}

static JSValue exports_of(JSContext *ctx, JSValue module)
{
    JSValue exports = JS_IsException(module) ? module : JS_GetPropertyStr(ctx, module, "exports");
    JS_FreeValue(ctx, module);
    return exports;
}

static JSValue require(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                       int magic, JSValueConst *loader)
{
    (void)receiver;
    (void)argc;
    (void)magic;
    const char *name = JS_ToCString(ctx, argv[0]);
    if (!name)
        return JS_EXCEPTION;
    JSValue module = JS_GetPropertyStr(ctx, loader[MODULES], name);
    if (JS_IsUndefined(module) && strncmp(name, "./", strlen("./")) == 0)
        module = load_file(ctx, loader, name);
    else if (JS_IsUndefined(module))
        module = add_module(ctx, loader[MODULES], name, rh_import_now(ctx, argv[0]));
    JS_FreeCString(ctx, name);
    return exports_of(ctx, module);
}

JSValue rh_run_embedded(JSContext *ctx, const char *folder, JSValue native)
{
    JSValue loader[LOADER_SIZE] = {
        [FOLDER] = JS_NewString(ctx, folder),
        [MODULES] = JS_NewObjectProto(ctx, JS_NULL),
    };
    JSValue module = add_module(ctx, loader[MODULES], "./native.js", native);
    if (!JS_IsException(module)) {
        JS_FreeValue(ctx, module);
        module = load_file(ctx, loader, "./main.js");
    }
    JS_FreeValue(ctx, loader[FOLDER]);
    JS_FreeValue(ctx, loader[MODULES]);
    return exports_of(ctx, module);
}
