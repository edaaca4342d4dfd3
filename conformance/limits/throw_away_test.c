/* Functions that are compiled and dropped leave neither memory nor code behind. */
#include <inttypes.h>

#include "conformance/limits/support/embedding.h"

enum {
    /* Less than three bytes for each function. */
    TOLERATED_BYTES = 256 * 1024,
    TOLERATED_CODE_BYTES = 16 * 1024,
};

typedef struct usage {
    uint64_t live_bytes;
    uint64_t peak_bytes;
    uint64_t code_bytes;
} usage;

static usage run_batch(embedding *engine, const char *function, unsigned count)
{
    char call[64];
    snprintf(call, sizeof(call), "%s(%u)", function, count);
    uint64_t entered = top_tier_stats(engine->rt).entered;
    JS_FreeValue(engine->ctx, evaluate(engine->ctx, call));
    assert(top_tier_stats(engine->rt).entered - entered >= count);
    JS_RunGC(engine->rt);
    usage used = {engine->heap.live_bytes, engine->heap.peak_bytes,
                  (uint64_t)evaluate_number(engine->ctx, "jit.stats().code_bytes")};
    printf("%s: %" PRIu64 " bytes, %" PRIu64 " at the peak, %" PRIu64 " of code\n", call,
           used.live_bytes, used.peak_bytes, used.code_bytes);
    return used;
}

static void test_flat(const char *tiers, const char *function, unsigned first, unsigned rest)
{
    embedding *engine = open_embedding(tiers, NULL);
    run_script(engine->ctx, "throw-away.js");
    usage early = run_batch(engine, function, first);
    usage late = run_batch(engine, function, rest);
    assert(late.live_bytes <= early.live_bytes + TOLERATED_BYTES);
    assert(late.peak_bytes <= early.peak_bytes + TOLERATED_BYTES);
    assert(late.code_bytes <= early.code_bytes + TOLERATED_CODE_BYTES);
    close_embedding(engine);
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    test_flat(tiers, "compileAndDrop", 10000, 90000);
    /* The first batch must span several collections to show the peak between two. */
    test_flat(tiers, "heatAndDrop", 4000, 4000);
    return 0;
}
