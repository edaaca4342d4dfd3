/* A host that knows nothing of the JIT, and ends a thread from inside script.
 *
 * usage: unwinding SCRIPT
 *
 * When the script calls leave(true), is interrupted after arm(true) or drops a newMine(true), the
 * host prints whether backtrace() reaches the thread's own function, and calls pthread_exit. That
 * unwinds as a C++ exception does, and must run the thread's cleanup with its registers restored.
 */
#include <assert.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "quickjs.h"

static void *return_into_thread;

__attribute__((noinline)) static _Noreturn void end_thread(void)
{
    void *addresses[1000];
    int count = backtrace(addresses, 1000);
    while (count > 0 && addresses[count - 1] != return_into_thread)
        count--;
    puts(count ? "traced" : "lost");
    pthread_exit(NULL);
}

static JSValue leave(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver, (void)argc;
    if (JS_ToBool(ctx, argv[0]))
        end_thread();
    return JS_UNDEFINED;
}

static int leave_when_interrupted(JSRuntime *rt, void *opaque)
{
    (void)rt, (void)opaque;
    end_thread();
}

static JSValue arm(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver, (void)argc;
    if (JS_ToBool(ctx, argv[0]))
        JS_SetInterruptHandler(JS_GetRuntime(ctx), leave_when_interrupted, NULL);
    return JS_UNDEFINED;
}

static void leave_when_freed(JSRuntime *rt, JSValueConst value)
{
    (void)rt, (void)value;
    end_thread();
}

static JSValue new_mine(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver, (void)argc;
    if (!JS_ToBool(ctx, argv[0]))
        return JS_NewObject(ctx);
    JSClassID id = 0;
    JS_NewClassID(JS_GetRuntime(ctx), &id);
    JS_NewClass(JS_GetRuntime(ctx), id, &(JSClassDef){"Mine", .finalizer = leave_when_freed});
    return JS_NewObjectClass(ctx, id);
}

__attribute__((noinline)) static void run_script(const char *script)
{
    return_into_thread = __builtin_return_address(0);
    JSContext *ctx = JS_NewContext(JS_NewRuntime());
    JSValue global = JS_GetGlobalObject(ctx);
    JS_SetPropertyStr(ctx, global, "leave", JS_NewCFunction(ctx, leave, "leave", 1));
    JS_SetPropertyStr(ctx, global, "arm", JS_NewCFunction(ctx, arm, "arm", 1));
    JS_SetPropertyStr(ctx, global, "newMine", JS_NewCFunction(ctx, new_mine, "newMine", 1));
    JS_Eval(ctx, script, strlen(script), "script", JS_EVAL_TYPE_GLOBAL);
    JS_RunGC(JS_GetRuntime(ctx));
    puts("returned");
}

typedef struct witnesses {
    size_t values[4];
} witnesses;

/* Inlined, so that the values stay in the registers that calls must keep. */
static inline __attribute__((always_inline)) void report(const witnesses *kept)
{
    printf("cleaned up %zu %zu %zu %zu\n", kept->values[0], kept->values[1], kept->values[2],
           kept->values[3]);
}

static void *run_thread(void *script)
{
    static volatile size_t seed = 10;
    __attribute__((cleanup(report), unused))
    witnesses kept = {{seed, seed * 2, seed * 3, seed * 4}};
    run_script(script);
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    assert(argc == 2 && pthread_create(&thread, NULL, run_thread, argv[1]) == 0);
    return pthread_join(thread, NULL);
}
