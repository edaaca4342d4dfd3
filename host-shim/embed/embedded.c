/* A small CommonJS loader for the embedded JavaScript. A file is read when it is first required. */
#include "host-shim/embed/embedded.h"

#include <stdlib.h>
#include <string.h>

#include "host-shim/embed/wrapper.h"

#define LONGEST_PATH 128

/* The values that a file's `require` closes over. */
enum {
    PATH,    /* of that file */
    MODULES, /* the record of each loaded module, by path */
    LOADER_SIZE,
};

static const rh_embedded_file *find_file(const char *path)
{
    for (const rh_embedded_file *file = rh_embedded_files; file->path; file++) {
        if (strcmp(file->path, path) == 0)
            return file;
    }
    return NULL;
}

/* `name` starts with "./", or with "../" once or more. */
static void resolve_path(char path[LONGEST_PATH], const char *parent, const char *name)
{
    const char *end = strrchr(parent, '/');
    if (strncmp(name, "./", strlen("./")) == 0)
        name += strlen("./");
    for (; end && strncmp(name, "../", strlen("../")) == 0; name += strlen("../"))
        end = memrchr(parent, '/', end - parent);
    snprintf(path, LONGEST_PATH, "%.*s/%s", end ? (int)(end - parent) : 0, parent, name);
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

static JSValue load_file(JSContext *ctx, JSValueConst modules, const char *path)
{
    const rh_embedded_file *file = find_file(path);
    if (!file)
        return JS_ThrowReferenceError(ctx, "'%s' is not built into reheat", path);

    JSValue wrapper = read_wrapper(ctx, file);
    if (JS_IsException(wrapper))
        return wrapper;
    JSValue module = add_module(ctx, modules, path, JS_NewObject(ctx));
    JSValue loader[LOADER_SIZE] = {[PATH] = JS_NewString(ctx, path), [MODULES] = modules};
    JSValue arguments[] = {JS_NewCFunctionData(ctx, require, 1, 0, LOADER_SIZE, loader), module};
    bool is_ready =
        !JS_IsException(loader[PATH]) && !JS_IsException(arguments[0]) && !JS_IsException(module);
    JSValue result = is_ready ? JS_Call(ctx, wrapper, JS_UNDEFINED, 2, arguments) : JS_EXCEPTION;
    JS_FreeValue(ctx, loader[PATH]);
    JS_FreeValue(ctx, arguments[0]);
    JS_FreeValue(ctx, wrapper);
    if (!JS_IsException(result))
        return module;
    /* A first use at the stack's limit fails, and the next one must start afresh. */
    JS_FreeValue(ctx, module);
    JS_SetPropertyStr(ctx, modules, path, JS_UNDEFINED);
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
    const char *parent = name ? JS_ToCString(ctx, loader[PATH]) : NULL;
    if (!parent) {
        JS_FreeCString(ctx, name);
        return JS_EXCEPTION;
    }
    char path[LONGEST_PATH];
    bool is_file = name[0] == '.';
    if (is_file)
        resolve_path(path, parent, name);
    JSValue module = JS_GetPropertyStr(ctx, loader[MODULES], is_file ? path : name);
    if (JS_IsUndefined(module) && is_file)
        module = load_file(ctx, loader[MODULES], path);
    else if (JS_IsUndefined(module))
        module = add_module(ctx, loader[MODULES], name, rh_import_now(ctx, argv[0]));
    JS_FreeCString(ctx, parent);
    JS_FreeCString(ctx, name);
    return exports_of(ctx, module);
}

JSValue rh_run_embedded(JSContext *ctx, const char *folder, JSValue native)
{
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "%s/native.js", folder);
    JSValue modules = JS_NewObjectProto(ctx, JS_NULL);
    JSValue module = add_module(ctx, modules, path, native);
    if (!JS_IsException(module)) {
        JS_FreeValue(ctx, module);
        snprintf(path, sizeof path, "%s/main.js", folder);
        module = load_file(ctx, modules, path);
    }
    JS_FreeValue(ctx, modules);
    return exports_of(ctx, module);
}
