/* Implements `print` and `$262`, apart from `$262.agent`. */
#include "conformance/runner/realm.h"

#include <string.h>

#include "host-shim/program/globals.h"

#define HOST_PROPERTY (JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE)

static void note_async_result(rh_test262_host *host, const char *text)
{
    static const char failure[] = "Test262:AsyncTestFailure:";
    if (strcmp(text, "Test262:AsyncTestComplete") == 0)
        host->async_complete = true;
    else if (!host->async_failure && strncmp(text, failure, strlen(failure)) == 0)
        host->async_failure = rh_must_format("%s", text + strlen(failure));
}

static JSValue print(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    size_t length;
    const char *text = JS_ToCStringLen(ctx, &length, argv[0]);
    if (!text)
        return JS_EXCEPTION;
    fwrite(text, 1, length, stdout);
    putchar('\n');
    rh_test262_host *host = JS_GetContextOpaque(ctx);
    if (!host->agent)
        note_async_result(host, text);
    JS_FreeCString(ctx, text);
    return JS_UNDEFINED;
}

static JSValue create_realm(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    (void)argv;
    JSContext *realm = JS_NewContext(JS_GetRuntime(ctx));
    if (!realm)
        return JS_ThrowOutOfMemory(ctx);
    rh_furnish_test262_realm(realm, JS_GetContextOpaque(ctx));
    JSValue global = JS_GetGlobalObject(realm);
    JSValue api = JS_GetPropertyStr(realm, global, "$262");
    JS_FreeValue(realm, global);
    /* Its functions keep the realm alive from here on. */
    JS_FreeContext(realm);
    return api;
}

static JSValue detach_buffer(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    JS_DetachArrayBuffer(ctx, argv[0]);
    return JS_NULL;
}

static JSValue eval_script(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    size_t length;
    const char *text = JS_ToCStringLen(ctx, &length, argv[0]);
    if (!text)
        return JS_EXCEPTION;
    JSValue result = JS_Eval(ctx, text, length, "<evalScript>", JS_EVAL_TYPE_GLOBAL);
    JS_FreeCString(ctx, text);
    return result;
}

static JSValue return_null(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)ctx;
    (void)receiver;
    (void)argc;
    (void)argv;
    return JS_NULL;
}

/* Consumes `value`. */
static void define(JSContext *ctx, JSValueConst object, const char *name, JSValue value)
{
    if (JS_IsException(value) ||
        JS_DefinePropertyValueStr(ctx, object, name, value, HOST_PROPERTY) < 0)
        rh_give_up("cannot define %s", name);
}

/* Only a test that asks gets one, since code is compiled differently once there is any. */
static JSValue make_falsy_object(JSContext *ctx, JSValueConst api)
{
    JSValue document_all = JS_NewCFunction(ctx, return_null, "IsHTMLDDA", 0);
    JS_SetIsHTMLDDA(ctx, document_all);
    define(ctx, api, "IsHTMLDDA", JS_DupValue(ctx, document_all));
    return document_all;
}

void rh_furnish_test262_realm(JSContext *ctx, rh_test262_host *host)
{
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("createRealm", 0, create_realm),
        JS_CFUNC_DEF("detachArrayBuffer", 1, detach_buffer),
        JS_CFUNC_DEF("evalScript", 1, eval_script),
        JS_CFUNC_DEF("gc", 0, rh_collect_garbage),
        JS_CGETSET_DEF("IsHTMLDDA", make_falsy_object, NULL),
    };
    JS_SetContextOpaque(ctx, host);
    JSValue api = JS_NewObject(ctx);
    if (JS_IsException(api) ||
        JS_SetPropertyFunctionList(ctx, api, functions, sizeof functions / sizeof *functions) < 0)
        rh_give_up("cannot define $262");
    define(ctx, api, "agent", rh_new_agent_api(ctx));
    define(ctx, api, "global", JS_GetGlobalObject(ctx));

    JSValue global = JS_GetGlobalObject(ctx);
    define(ctx, global, "$262", api);
    define(ctx, global, "print", JS_NewCFunction(ctx, print, "print", 1));
    JS_FreeValue(ctx, global);
}
