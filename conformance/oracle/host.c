/* Runs a script in a host that lets it see what only C can: promise hooks, the rejection tracker,
 * the job queue, realms and the count of blocks. It uses nothing but quickjs.h.
 *
 * usage: PROGRAM SOURCE */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "quickjs.h"

enum {
    REALM_COUNT = 2,
};

static JSContext *realms[REALM_COUNT];
static JSValue listener;

static void check(JSContext *ctx, JSValue result)
{
    if (JS_IsException(result)) {
        (void)fprintf(stderr, "%s\n", JS_ToCString(ctx, JS_GetException(ctx)));
        exit(1);
    }
    JS_FreeValue(ctx, result);
}

static void tell(JSContext *ctx, const char *event, JSValueConst promise, JSValueConst detail)
{
    JSValue arguments[] = {JS_NewString(ctx, event), JS_NewInt32(ctx, ctx != realms[0]), promise,
                           detail};
    check(ctx, JS_Call(ctx, listener, JS_UNDEFINED, 4, arguments));
    JS_FreeValue(ctx, arguments[0]);
}

static void hook(JSContext *ctx, JSPromiseHookType type, JSValueConst promise, JSValueConst parent,
                 void *opaque)
{
    static const char *const names[] = {"init", "before", "after", "resolve"};
    (void)opaque;
    tell(ctx, names[type], promise, parent);
}

static void track(JSContext *ctx, JSValueConst promise, JSValueConst reason, bool is_handled,
                  void *opaque)
{
    (void)opaque;
    tell(ctx, is_handled ? "handled" : "unhandled", promise, reason);
}

static JSValue run_job(JSContext *ctx, int argc, JSValueConst *argv)
{
    (void)argc;
    return JS_Call(ctx, argv[0], JS_UNDEFINED, 0, NULL);
}

/* Returns the realm of each job, as a digit. */
static JSValue run_jobs(JSContext *ctx)
{
    char digits[256];
    size_t count = 0;
    JSContext *realm;
    for (int status; (status = JS_ExecutePendingJob(JS_GetRuntime(ctx), &realm));) {
        if (status < 0)
            return JS_EXCEPTION;
        if (count < sizeof(digits))
            digits[count++] = realm == realms[0] ? '0' : '1';
    }
    return JS_NewStringLen(ctx, digits, count);
}

typedef enum service {
    PRINT,
    LISTEN, /* (listener, whether it also hears the hook) */
    ENQUEUE,
    RUN_JOBS,
    THEN,
    COUNT_BLOCKS,
    OTHER_GLOBAL,
    SERVICE_COUNT,
} service;

static JSValue serve(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv, int which)
{
    (void)receiver, (void)argc;
    JSRuntime *rt = JS_GetRuntime(ctx);
    switch (which) {
    case PRINT: {
        const char *text = JS_ToCString(ctx, argv[0]);
        puts(text);
        JS_FreeCString(ctx, text);
        return JS_UNDEFINED;
    }
    case LISTEN:
        JS_FreeValue(ctx, listener);
        listener = JS_DupValue(ctx, argv[0]);
        JS_SetHostPromiseRejectionTracker(rt, track, NULL);
        JS_SetPromiseHook(rt, JS_ToBool(ctx, argv[1]) ? hook : NULL, NULL);
        return JS_UNDEFINED;
    case ENQUEUE:
        return JS_EnqueueJob(ctx, run_job, 1, argv) ? JS_EXCEPTION : JS_UNDEFINED;
    case RUN_JOBS:
        return run_jobs(ctx);
    case THEN:
        return JS_PromiseThen(ctx, argv[0], argv[1], JS_UNDEFINED);
    case COUNT_BLOCKS: {
        JSMemoryUsage usage;
        JS_RunGC(rt);
        JS_ComputeMemoryUsage(rt, &usage);
        return JS_NewInt64(ctx, usage.memory_used_count);
    }
    default:
        return JS_GetGlobalObject(realms[1]);
    }
}

int main(int argc, char **argv)
{
    static const char *const names[SERVICE_COUNT] = {
        "print", "listen", "enqueue", "runJobs", "hostThen", "countBlocks", "otherGlobal"};
    if (argc != 2)
        return 2;
    JSRuntime *rt = JS_NewRuntime();
    for (int i = 0; i < REALM_COUNT; i++)
        realms[i] = JS_NewContext(rt);
    JSContext *ctx = realms[0];
    listener = JS_UNDEFINED;
    JSValue global = JS_GetGlobalObject(ctx);
    for (int i = 0; i < SERVICE_COUNT; i++) {
        JS_SetPropertyStr(ctx, global, names[i],
                          JS_NewCFunctionMagic(ctx, serve, names[i], 2, JS_CFUNC_generic_magic, i));
    }
    JS_FreeValue(ctx, global);
    check(ctx, JS_Eval(ctx, argv[1], strlen(argv[1]), "script", JS_EVAL_TYPE_GLOBAL));
    JS_FreeValue(ctx, listener);
    for (int i = 0; i < REALM_COUNT; i++)
        JS_FreeContext(realms[i]);
    JS_FreeRuntime(rt);
    return 0;
}
