/* Whichever allocation of a compilation fails, the program goes on correctly and nothing leaks. */
#include <stdlib.h>

#include "conformance/limits/support/embedding.h"

static const char probe[] = "[walk(40, 1), walk(40, 0.5)]";

typedef struct scenario {
    const char *name;
    const char *preparation;
    bool stays_exhausted; /* later allocations of the compilation fail too */
} scenario;

/* Calls jit.compile(walk, topTier) while the n-th allocation fails. Returns whether there was an
 * n-th, and counts the refusal if there is one. */
static bool compile_with_failure(embedding *engine, const scenario *test, uint64_t n, int *refusals)
{
    JSContext *ctx = engine->ctx;
    JSValue compile = evaluate(ctx, "jit.compile.bind(jit, walk, topTier)");
    test_heap *heap = &engine->heap;
    heap->first_failure = heap->requests + n;
    heap->last_failure = test->stays_exhausted ? UINT64_MAX : heap->first_failure;
    JSValue result = JS_Call(ctx, compile, JS_UNDEFINED, 0, NULL);
    bool has_failed = heap->requests >= heap->first_failure;
    heap->last_failure = 0;
    if (JS_IsException(result)) {
        assert(has_failed);
        JS_FreeValue(ctx, JS_GetException(ctx));
        ++*refusals;
    }
    JS_FreeValue(ctx, compile);
    return has_failed;
}

static void test_each_allocation(const char *tiers, const scenario *test, const char *expected)
{
    int refusals = 0;
    uint64_t n = 0;
    for (bool has_failed = true; has_failed;) {
        embedding *engine = open_embedding(tiers, NULL);
        run_script(engine->ctx, "workload.js");
        JS_FreeValue(engine->ctx, evaluate(engine->ctx, test->preparation));
        has_failed = compile_with_failure(engine, test, ++n, &refusals);
        expect_text(engine->ctx, probe, expected);
        expect_text(engine->ctx, "jit.compile(walk, topTier), jit.tierOf(walk) === topTier",
                    "true");
        expect_text(engine->ctx, probe, expected);
        close_embedding(engine);
    }
    printf("%s: %d allocations, %d refusals\n", test->name, (int)n - 1, refusals);
    assert(refusals > 0);
}

int main(int argc, char **argv)
{
    static const char warm_up[] = "for (let i = 0; i < 100; i++) walk(5, 1)";
    static const scenario scenarios[] = {
        {"cold, one failure", "", false},
        {"cold, exhausted", "", true},
        {"warm, one failure", warm_up, false},
        {"warm, exhausted", warm_up, true},
    };
    const char *tiers = tiers_to_test(argc, argv);
    char *expected = interpreted_text("workload.js", probe);
    for (size_t i = 0; i < sizeof(scenarios) / sizeof(scenarios[0]); i++)
        test_each_allocation(tiers, &scenarios[i], expected);
    free(expected);
    return 0;
}
