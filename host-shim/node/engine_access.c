/* Gives lib/ the parts of the engine's API that script cannot reach. */
#include "host-shim/embed/embedded.h"
#include "host-shim/node/native.h"
#include "quickjs-libc.h"

RH_NATIVE(evaluate)
{
    size_t length;
    const char *text = JS_ToCStringLen(ctx, &length, argv[0]);
    const char *name = text ? JS_ToCString(ctx, argv[1]) : NULL;
    JSValue result = name ? JS_Eval(ctx, text, length, name, JS_EVAL_TYPE_GLOBAL) : JS_EXCEPTION;
    JS_FreeCString(ctx, name);
    JS_FreeCString(ctx, text);
    return result;
}

RH_NATIVE(import_now)
{
    return rh_import_now(ctx, argv[0]);
}

RH_NATIVE(start_import)
{
    const char *specifier = JS_ToCString(ctx, argv[0]);
    JSValue promise = specifier ? JS_LoadModule(ctx, "", specifier) : JS_EXCEPTION;
    JS_FreeCString(ctx, specifier);
    return promise;
}

RH_NATIVE(run_microtasks)
{
    JSContext *job_context;
    int status;
    do
        status = JS_ExecutePendingJob(JS_GetRuntime(ctx), &job_context);
    while (status > 0);
    return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

RH_NATIVE(run_engine_loop)
{
    return js_std_loop(ctx) ? JS_EXCEPTION : JS_UNDEFINED;
}

RH_NATIVE(poll_descriptors)
{
    js_std_poll_io(ctx, 0);
    return JS_HasException(ctx) ? JS_EXCEPTION : JS_UNDEFINED;
}

RH_NATIVE(class_of)
{
    if (!JS_IsObject(argv[0]))
        return JS_NewString(ctx, "");
    if (JS_IsProxy(argv[0]))
        return JS_NewString(ctx, "Proxy");
    JSAtom name = JS_GetClassName(JS_GetRuntime(ctx), JS_GetClassID(argv[0]));
    JSValue text = JS_AtomToString(ctx, name);
    JS_FreeAtom(ctx, name);
    return text;
}

RH_NATIVE(promise_state)
{
    return JS_NewInt32(ctx, JS_PromiseState(ctx, argv[0]));
}

RH_NATIVE(promise_result)
{
    return JS_PromiseResult(ctx, argv[0]);
}

RH_NATIVE(proxy_target)
{
    return JS_GetProxyTarget(ctx, argv[0]);
}

RH_NATIVE(engine_version)
{
    return JS_NewString(ctx, JS_GetVersion());
}

bool rh_add_engine_functions(JSContext *ctx, JSValueConst native)
{
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("evaluate", 2, evaluate),
        JS_CFUNC_DEF("importNow", 1, import_now),
        JS_CFUNC_DEF("startImport", 1, start_import),
        JS_CFUNC_DEF("runMicrotasks", 0, run_microtasks),
        JS_CFUNC_DEF("runEngineLoop", 0, run_engine_loop),
        JS_CFUNC_DEF("pollDescriptors", 0, poll_descriptors),
        JS_CFUNC_DEF("classOf", 1, class_of),
        JS_CFUNC_DEF("promiseState", 1, promise_state),
        JS_CFUNC_DEF("promiseResult", 1, promise_result),
        JS_CFUNC_DEF("proxyTarget", 1, proxy_target),
        JS_CFUNC_DEF("engineVersion", 0, engine_version),
    };
    return RH_ADD_FUNCTIONS(ctx, native, functions);
}
