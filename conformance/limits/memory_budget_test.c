/* Under a memory limit the JIT takes at most as much again, and script gets as far as without it.
 */
#include "conformance/limits/support/embedding.h"

enum {
    LIMIT = 2 << 20,
};

static const char fill_with_warm_functions[] =
    "var kept = [], count = 0;"
    "try {"
    "    for (;; count++) {"
    "        const read = new Function('o', `if (o) { ${'o.a.b.c.d.e.f.g.h;'.repeat(300)} }`);"
    "        kept.push(read);"
    "        for (let i = 0; i < 6; i++) read(0);"
    "    }"
    "} catch {}"
    "count";

/* Returns how many functions fitted. */
static double fill(const char *tiers, bool expects_code)
{
    embedding *engine = open_embedding(tiers, "stress=eager");
    JS_SetMemoryLimit(engine->rt, LIMIT);
    double count = evaluate_number(engine->ctx, fill_with_warm_functions);
    size_t peak = engine->heap.peak_bytes;
    JS_SetMemoryLimit(engine->rt, 0);
    assert(peak + evaluate_number(engine->ctx, "jit.stats().code_bytes") <= 2.0 * LIMIT);
    if (expects_code) {
        assert(top_tier_stats(engine->rt).entered > 0);
        expect_text(engine->ctx, "'the memory limit is reached' in jit.stats().decline_reasons",
                    "true");
    }
    close_embedding(engine);
    return count;
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    double without = fill("none", false);
    assert(without > 20 && fill(tiers, true) >= without - 1);
    return 0;
}
