/* A huge function is compiled into code, and with memory, in proportion to its size, or else is
 * declined for a reason. The memory that a compilation takes stands in for its time. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/limits/support/embedding.h"

enum {
    GROWTH = 10,
    /* Arrays that grow by doubling may be up to twice as large as they need to be. */
    TOLERATED_MEMORY_GROWTH = 5 * GROWTH / 2,
    TOLERATED_CODE_GROWTH = 3 * GROWTH / 2,
};

typedef struct cost {
    uint64_t memory;
    uint64_t code; /* zero if it is declined */
} cost;

static cost cost_of(const char *tiers, const char *form, unsigned size)
{
    char call[64];
    snprintf(call, sizeof(call), "prepare('%s', %u)", form, size);
    /* Nothing is compiled but on demand. */
    embedding *engine = open_embedding(tiers, "filter=nothing");
    run_script(engine->ctx, "huge-functions.js");
    JS_FreeValue(engine->ctx, evaluate(engine->ctx, call));
    uint64_t before = engine->heap.total_bytes;
    char *refusal = evaluate_text(engine->ctx, "compile()");
    cost paid = {engine->heap.total_bytes - before, top_tier_stats(engine->rt).code_bytes};
    printf("%s: %" PRIu64 " bytes of memory, %" PRIu64 " of code %s\n", call, paid.memory,
           paid.code, refusal);
    assert((paid.code == 0) == (*refusal != '\0'));
    char *reason = evaluate_text(engine->ctx, "Object.keys(jit.stats().decline_reasons)");
    assert((*reason != '\0') == (*refusal != '\0'));
    assert(strstr(refusal, reason) && !strstr(reason, "out of memory"));
    free(reason);
    expect_text(engine->ctx, "isStillRight()", "true");
    free(refusal);
    close_embedding(engine);
    return paid;
}

static void test_form(const char *tiers, const char *form, unsigned largest)
{
    cost smaller = cost_of(tiers, form, largest / GROWTH / GROWTH);
    assert(smaller.code > 0);
    for (unsigned size = largest / GROWTH; size <= largest; size *= GROWTH) {
        cost larger = cost_of(tiers, form, size);
        assert(larger.memory <= TOLERATED_MEMORY_GROWTH * smaller.memory);
        assert(larger.code <= TOLERATED_CODE_GROWTH * smaller.code);
        smaller = larger;
    }
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    test_form(tiers, "statements", 100000);
    test_form(tiers, "branches", 100000);
    test_form(tiers, "calls", 100000);
    test_form(tiers, "locals", 10000);
    test_form(tiers, "localsAcrossBranches", 10000);
    test_form(tiers, "localsInLoop", 10000);
    return 0;
}
