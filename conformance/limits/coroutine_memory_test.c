/* Wherever memory runs out among coroutines, promises and the fast paths of classes and builtins,
 * nothing leaks, and they work afterwards. */
#include "conformance/limits/support/embedding.h"

enum {
    WARMING_RUNS = 30,
    LIMIT_STEP = 8,
    MOST_ROOM = 6000,
};

/* What fails ends a job or rejects a promise, and either is right. */
static void run(const embedding *engine, JSValueConst start)
{
    JSContext *ctx = engine->ctx;
    JS_FreeValue(ctx, JS_Call(ctx, start, JS_UNDEFINED, 0, NULL));
    do
        JS_FreeValue(engine->ctx, JS_GetException(engine->ctx));
    while (JS_ExecutePendingJob(engine->rt, &ctx));
}

static void test_each_limit(const embedding *engine, JSValueConst start)
{
    for (size_t room = 0; room < MOST_ROOM; room += LIMIT_STEP) {
        JSMemoryUsage usage;
        JS_RunGC(engine->rt);
        JS_ComputeMemoryUsage(engine->rt, &usage);
        JS_SetMemoryLimit(engine->rt, (size_t)usage.malloc_size + room);
        run(engine, start);
        JS_SetMemoryLimit(engine->rt, 0);
    }
}

/* A build with sanitizers has no arenas, and so asks for every block. */
static void test_each_request(embedding *engine, JSValueConst start)
{
    test_heap *heap = &engine->heap;
    for (uint64_t n = 1; n == 1 || heap->requests >= heap->first_failure; n++) {
        JS_RunGC(engine->rt);
        heap->first_failure = heap->last_failure = heap->requests + n;
        run(engine, start);
        heap->last_failure = 0;
    }
}

static void test_with(const char *tiers, const char *option, const char *script,
                      const char *expected)
{
    embedding *engine = open_embedding(tiers, option);
    run_script(engine->ctx, script);
    JSValue start = evaluate(engine->ctx, "start");
    for (int i = 0; i < WARMING_RUNS; i++)
        run(engine, start);
    test_each_request(engine, start);
    test_each_limit(engine, start);
    run(engine, start);
    expect_text(engine->ctx, "finished", expected);
    JS_FreeValue(engine->ctx, start);
    close_embedding(engine);
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    static const char *const options[] = {NULL, "stress=eager"};
    for (size_t i = 0; i < sizeof(options) / sizeof(*options); i++) {
        test_with(tiers, options[i], "coroutines.js", "1,3,4,5");
        test_with(tiers, options[i], "members-and-builtins.js",
                  "3,a,b,c,me,1,2,1,1,4,4,bound method,0,3,4");
    }
    return 0;
}
