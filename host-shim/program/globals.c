/* Gives a context the modules and globals that it has in qjs. Scripts can see the order and the
 * attributes of the properties, so those match too. */
#include "host-shim/program/globals.h"

#include "host-shim/program/source.h"
#include "quickjs-libc.h"

JSValue rh_collect_garbage(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    (void)argv;
    JS_RunGC(JS_GetRuntime(ctx));
    return JS_UNDEFINED;
}

/* Libraries choose their code paths by this, so it names the engine and not the JIT. */
static JSValue get_user_agent(JSContext *ctx, JSValueConst receiver)
{
    (void)receiver;
    char text[64];
    snprintf(text, sizeof text, "quickjs-ng/%s", JS_GetVersion());
    return JS_NewString(ctx, text);
}

static JSValue new_navigator(JSContext *ctx)
{
    static const JSCFunctionListEntry members[] = {
        JS_CGETSET_DEF2("userAgent", get_user_agent, NULL,
                        JS_PROP_CONFIGURABLE | JS_PROP_ENUMERABLE),
        JS_PROP_STRING_DEF("[Symbol.toStringTag]", "Navigator", JS_PROP_CONFIGURABLE),
    };
    JSValue prototype = JS_NewObject(ctx);
    if (JS_IsException(prototype))
        return prototype;
    JSValue navigator = JS_EXCEPTION;
    if (JS_SetPropertyFunctionList(ctx, prototype, members, sizeof members / sizeof *members) == 0)
        navigator = JS_NewObjectProto(ctx, prototype);
    JS_FreeValue(ctx, prototype);
    return navigator;
}

JSValue rh_new_string_array(JSContext *ctx, int count, char **strings)
{
    JSValue array = JS_NewArray(ctx);
    for (int i = 0; i < count && !JS_IsException(array); i++) {
        JSValue string = JS_NewString(ctx, strings[i]);
        if (JS_IsException(string) || JS_SetPropertyUint32(ctx, array, i, string) < 0) {
            JS_FreeValue(ctx, array);
            return JS_EXCEPTION;
        }
    }
    return array;
}

/* Consumes `value`, which may be the exception from making it. */
static bool define(JSContext *ctx, JSValueConst object, const char *name, JSValue value, int flags)
{
    return !JS_IsException(value) && JS_DefinePropertyValueStr(ctx, object, name, value, flags) > 0;
}

static bool define_program_globals(JSContext *ctx, int argc, char **argv)
{
    JSValue global = JS_GetGlobalObject(ctx);
    bool defined =
        define(ctx, global, "gc", JS_NewCFunction(ctx, rh_collect_garbage, "gc", 0),
               JS_PROP_CONFIGURABLE | JS_PROP_WRITABLE) &&
        define(ctx, global, "execArgv", rh_new_string_array(ctx, argc, argv), JS_PROP_C_W_E) &&
        define(ctx, global, "argv0", JS_NewString(ctx, argv[0]), JS_PROP_C_W_E) &&
        define(ctx, global, "navigator", new_navigator(ctx),
               JS_PROP_CONFIGURABLE | JS_PROP_ENUMERABLE);
    JS_FreeValue(ctx, global);
    return defined;
}

JSContext *rh_new_program_context(JSRuntime *rt, const rh_options *options)
{
    JSContext *ctx = JS_NewContext(rt);
    if (!ctx)
        return NULL;
    if (js_init_module_std(ctx, "qjs:std") && js_init_module_os(ctx, "qjs:os") &&
        js_init_module_bjson(ctx, "qjs:bjson") &&
        define_program_globals(ctx, options->argc, options->argv))
        return ctx;
    JS_FreeContext(ctx);
    return NULL;
}

bool rh_define_std_globals(JSContext *ctx)
{
    return rh_run_text(ctx, "<input>", RH_SOURCE_MODULE,
                       "import * as bjson from 'qjs:bjson';"
                       "import * as std from 'qjs:std';"
                       "import * as os from 'qjs:os';"
                       "Object.assign(globalThis, { bjson, std, os });");
}
