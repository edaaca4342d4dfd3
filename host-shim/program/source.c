/* Runs files and strings as classic scripts or as modules. */
#include "host-shim/program/source.h"

#include <string.h>

#include "quickjs-libc.h"

/* Names such as "<cmdline>" and "/dev/stdin" do not resolve to a file that imports could use. */
static bool names_real_file(const char *name)
{
    return name[0] != '<' && strncmp(name, "/dev/", strlen("/dev/")) != 0;
}

static JSValue compile(JSContext *ctx, const char *name, rh_source_kind kind, const char *text,
                       size_t length)
{
    int type = kind == RH_SOURCE_SCRIPT ? JS_EVAL_TYPE_GLOBAL : JS_EVAL_TYPE_MODULE;
    return JS_Eval(ctx, text, length, name, type | JS_EVAL_FLAG_COMPILE_ONLY);
}

static JSValue evaluate_module(JSContext *ctx, const char *name, JSValue module)
{
    if (js_module_set_import_meta(ctx, module, names_real_file(name), true) < 0) {
        JS_FreeValue(ctx, module);
        return JS_EXCEPTION;
    }
    return js_std_await(ctx, JS_EvalFunction(ctx, module));
}

static bool says_require_is_missing(JSContext *ctx, JSValueConst error)
{
    if (!JS_IsError(error))
        return false;
    /* Reading the property could run a getter, which qjs would not do. */
    JSAtom key = JS_NewAtom(ctx, "message");
    JSPropertyDescriptor message;
    bool is_own = key != JS_ATOM_NULL && JS_GetOwnProperty(ctx, &message, error, key) > 0;
    JS_FreeAtom(ctx, key);
    if (!is_own)
        return false;
    const char *text = JS_IsString(message.value) ? JS_ToCString(ctx, message.value) : NULL;
    bool matches = text && strcmp(text, "require is not defined") == 0;
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, message.value);
    JS_FreeValue(ctx, message.getter);
    JS_FreeValue(ctx, message.setter);
    return matches;
}

static void print_uncaught_error(JSContext *ctx)
{
    JSValue error = JS_GetException(ctx);
    bool wants_node = says_require_is_missing(ctx, error);
    JS_Throw(ctx, error);
    js_std_dump_error(ctx);
    if (wants_node)
        fputs("reheat: to run a program written for Node.js, use 'reheat run FILE'\n", stderr);
}

/* Takes over the code, which may be an exception. */
static bool run(JSContext *ctx, const char *name, JSValue code)
{
    JSValue result = JS_IsException(code) ? code
                     : JS_IsModule(code)  ? evaluate_module(ctx, name, code)
                                          : JS_EvalFunction(ctx, code);
    if (JS_IsException(result)) {
        print_uncaught_error(ctx);
        return false;
    }
    JS_FreeValue(ctx, result);
    return true;
}

static rh_source_kind detect_kind(const char *path, const char *text, size_t length)
{
    const char *extension = strrchr(path, '.');
    if ((extension && strcmp(extension, ".mjs") == 0) || JS_DetectModule(text, length))
        return RH_SOURCE_MODULE;
    return RH_SOURCE_SCRIPT;
}

bool rh_run_text(JSContext *ctx, const char *name, rh_source_kind kind, const char *text)
{
    return run(ctx, name, compile(ctx, name, kind, text, strlen(text)));
}

bool rh_run_file(JSContext *ctx, const char *path, rh_source_kind kind)
{
    size_t length;
    char *text = (char *)js_load_file(ctx, &length, path);
    if (!text) {
        perror(path);
        return false;
    }
    if (kind == RH_SOURCE_DETECT)
        kind = detect_kind(path, text, length);
    JSValue code = compile(ctx, path, kind, text, length);
    /* A bundle's text is large, and most programs do all their work in this call. */
    js_free(ctx, text);
    return run(ctx, path, code);
}

bool rh_run_event_loop(JSContext *ctx)
{
    if (js_std_loop(ctx) == 0)
        return true;
    print_uncaught_error(ctx);
    return false;
}
