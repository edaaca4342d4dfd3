/* Gives lib/ the parts of the engine's API that script cannot reach. */
#include <time.h>

#include "host-shim/embed/embedded.h"
#include "host-shim/node/native.h"
#include "quickjs-libc.h"

RH_NATIVE(evaluate)
{
    JSEvalOptions options = {.version = JS_EVAL_OPTIONS_VERSION};
    if (JS_ToInt32(ctx, &options.line_num, argv[2]) < 0)
        return JS_EXCEPTION;
    bool only_checks = JS_ToBool(ctx, argv[3]);
    options.eval_flags = JS_EVAL_TYPE_GLOBAL | (only_checks ? JS_EVAL_FLAG_COMPILE_ONLY : 0);
    size_t length;
    const char *text = JS_ToCStringLen(ctx, &length, argv[0]);
    options.filename = text ? JS_ToCString(ctx, argv[1]) : NULL;
    JSValue result = options.filename ? JS_Eval2(ctx, text, length, &options) : JS_EXCEPTION;
    JS_FreeCString(ctx, options.filename);
    JS_FreeCString(ctx, text);
    if (!only_checks || JS_IsException(result))
        return result;
    JS_FreeValue(ctx, result);
    return JS_UNDEFINED;
}

/* A C function runs in the context that made it, and keeps that context alive. */
RH_NATIVE(new_realm)
{
    JSContext *realm = JS_NewContext(JS_GetRuntime(ctx));
    if (!realm)
        return JS_ThrowOutOfMemory(ctx);
    JSValue evaluator = JS_NewCFunction(realm, evaluate, "evaluate", 4);
    JS_FreeContext(realm);
    return evaluator;
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

typedef struct time_limit {
    double deadline;
    bool has_passed;
    struct time_limit *outer;
} time_limit;

static time_limit *innermost_limit;

static int is_past_a_limit(JSRuntime *rt, void *opaque)
{
    (void)rt;
    (void)opaque;
    double now = now_ms();
    for (time_limit *limit = innermost_limit; limit; limit = limit->outer) {
        if (now >= limit->deadline)
            return limit->has_passed = true;
    }
    return false;
}

RH_NATIVE(call_within)
{
    double ms;
    if (JS_ToFloat64(ctx, &ms, argv[0]) < 0)
        return JS_EXCEPTION;
    time_limit limit = {.deadline = now_ms() + ms, .outer = innermost_limit};
    innermost_limit = &limit;
    JS_SetInterruptHandler(JS_GetRuntime(ctx), is_past_a_limit, NULL);
    JSValue result = JS_Call(ctx, argv[1], JS_UNDEFINED, 0, NULL);
    innermost_limit = limit.outer;
    if (!limit.outer)
        JS_SetInterruptHandler(JS_GetRuntime(ctx), NULL, NULL);
    if (!JS_IsException(result) || !limit.has_passed)
        return result;
    JS_FreeValue(ctx, JS_GetException(ctx));
    return JS_Call(ctx, argv[2], JS_UNDEFINED, 0, NULL);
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

RH_NATIVE(proxy_handler)
{
    return JS_GetProxyHandler(ctx, argv[0]);
}

RH_NATIVE(engine_version)
{
    return JS_NewString(ctx, JS_GetVersion());
}

bool rh_add_engine_functions(JSContext *ctx, JSValueConst native)
{
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("evaluate", 4, evaluate),
        JS_CFUNC_DEF("importNow", 1, import_now),
        JS_CFUNC_DEF("startImport", 1, start_import),
        JS_CFUNC_DEF("runMicrotasks", 0, run_microtasks),
        JS_CFUNC_DEF("runEngineLoop", 0, run_engine_loop),
        JS_CFUNC_DEF("newRealm", 0, new_realm),
        JS_CFUNC_DEF("callWithin", 3, call_within),
        JS_CFUNC_DEF("classOf", 1, class_of),
        JS_CFUNC_DEF("promiseState", 1, promise_state),
        JS_CFUNC_DEF("promiseResult", 1, promise_result),
        JS_CFUNC_DEF("proxyTarget", 1, proxy_target),
        JS_CFUNC_DEF("proxyHandler", 1, proxy_handler),
        JS_CFUNC_DEF("engineVersion", 0, engine_version),
    };
    return RH_ADD_FUNCTIONS(ctx, native, functions);
}
