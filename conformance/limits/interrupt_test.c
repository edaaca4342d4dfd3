/* The interrupt handler stops compiled code, and no script can catch that. */
#include <stdlib.h>
#include <string.h>

#include "conformance/limits/support/embedding.h"

enum {
    /* Polls that are let pass, so that the program is in the top tier when it is stopped. */
    PATIENCE = 20,
};

static int interrupt_in_the_end(JSRuntime *rt, void *opaque)
{
    (void)rt;
    int *polls = opaque;
    return ++*polls > PATIENCE;
}

static void expect_interrupt(embedding *engine, int program)
{
    JSContext *ctx = engine->ctx;
    char call[32];
    int polls = 0;
    snprintf(call, sizeof(call), "runProgram(%d)", program);
    JS_SetInterruptHandler(engine->rt, interrupt_in_the_end, &polls);
    assert(JS_IsException(JS_Eval(ctx, call, strlen(call), "call", JS_EVAL_TYPE_GLOBAL)));
    JS_SetInterruptHandler(engine->rt, NULL, NULL);

    JSValue error = JS_GetException(ctx);
    /* A builtin closes its iterator even then, which may poll again. */
    assert(polls > PATIENCE && JS_IsUncatchableError(error));
    const char *message = JS_ToCString(ctx, error);
    assert(message && !strcmp(message, "InternalError: interrupted"));
    JS_FreeCString(ctx, message);
    JS_FreeValue(ctx, error);
    expect_text(ctx, "wasHandled", "false");
}

/* Returns false if there is no such program. */
static bool test_program(const char *tiers, const char *option, int program)
{
    embedding *engine = open_embedding(tiers, option);
    run_script(engine->ctx, "endless.js");
    bool exists = program < evaluate_number(engine->ctx, "programCount");
    if (exists) {
        char source[32];
        snprintf(source, sizeof(source), "nameOfProgram(%d)", program);
        char *name = evaluate_text(engine->ctx, source);
        printf("%s, with %s\n", name, option ? option : "no stress");
        free(name);
        expect_interrupt(engine, program);
        assert(top_tier_stats(engine->rt).entered > 0);
        /* This run starts in the code that the first one left. */
        expect_interrupt(engine, program);
    }
    close_embedding(engine);
    return exists;
}

static void test_handler_set_after_compilation(const char *tiers)
{
    embedding *engine = open_embedding(tiers, NULL);
    expect_text(engine->ctx,
                "function spin(step) { for (let i = 0; i < 100; i += step); }"
                "for (let i = 0; i < 2000; i++) spin.call(null, 1);"
                "var wasHandled = false, runProgram = spin;"
                "jit.tierOf(spin) === topTier",
                "true");
    expect_interrupt(engine, 0);
    close_embedding(engine);
}

/* Each call runs one job, so a host that drains the queue meets the interrupt as a failed job. */
static void test_endless_jobs(const char *tiers, const char *source)
{
    embedding *engine = open_embedding(tiers, NULL);
    JSContext *ctx = engine->ctx;
    int polls = 0;
    JS_FreeValue(ctx, evaluate(ctx, source));
    JS_SetInterruptHandler(engine->rt, interrupt_in_the_end, &polls);
    int status;
    do
        status = JS_ExecutePendingJob(engine->rt, &ctx);
    while (status > 0);
    assert(status < 0 && !JS_IsJobPending(engine->rt));
    JSValue error = JS_GetException(ctx);
    assert(JS_IsUncatchableError(error));
    JS_FreeValue(ctx, error);
    close_embedding(engine);
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    for (int program = 0; test_program(tiers, NULL, program); program++)
        test_program(tiers, "stress=eager", program);
    test_handler_set_after_compilation(tiers);
    test_endless_jobs(tiers, "const same = async (value) => value;"
                             "(async () => { for (;;) await same({}); })()");
    test_endless_jobs(tiers, "const again = () => void Promise.resolve().then(again); again()");
    return 0;
}
