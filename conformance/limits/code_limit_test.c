/* Wherever code-limit cuts compilation short, the program is correct and the limit holds. */
#include <stdlib.h>

#include "conformance/limits/support/embedding.h"

/* Returns whether the limit was reached. */
static bool run_with_limit(const char *tiers, unsigned limit, const char *expected)
{
    char option[32];
    snprintf(option, sizeof(option), "code-limit=%u", limit);
    puts(option);
    embedding *engine = open_embedding(tiers, option);
    run_script(engine->ctx, "workload.js");
    expect_text(engine->ctx, "workload()", expected);
    assert(evaluate_number(engine->ctx, "jit.stats().code_bytes") <= limit);
    bool is_reached =
        evaluate_number(engine->ctx, "jit.stats().decline_reasons['code-limit is reached'] ?? 0") >
        0;
    assert(is_reached || top_tier_stats(engine->rt).entered > 0);
    close_embedding(engine);
    return is_reached;
}

static void check_retry_once_there_is_room(const char *tiers)
{
    embedding *engine = open_embedding(tiers, "code-limit=40000");
    expect_text(engine->ctx,
                "const make = (k) => new Function('o', `return o.a + o.b + ${k};`);"
                "const heat = (f) => { Array(20000).fill({ a: 1, b: 2 }).forEach(f); return f; };"
                "let fillers = Array.from({ length: 300 }, (_, k) => heat(make(k)));"
                "const late = heat(make(-1));"
                "jit.tierOf(late)",
                "interpreter");
    evaluate_number(engine->ctx, "fillers.length = 0");
    JS_RunGC(engine->rt);
    JS_RunGC(engine->rt);
    expect_text(engine->ctx, "jit.tierOf(heat(late)) !== 'interpreter'", "true");
    close_embedding(engine);
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    char *expected = interpreted_text("workload.js", "workload()");
    assert(run_with_limit(tiers, 0, expected));
    unsigned limit = 256;
    while (run_with_limit(tiers, limit, expected))
        limit += limit / 2;
    free(expected);
    check_retry_once_there_is_room(tiers);
    return 0;
}
