/* Hot code that builds a large dictionary does not make the engine copy its shape for each key,
 * as it would if a cache held that shape. Such copies show in the bytes that are allocated. */
#include <inttypes.h>

#include "conformance/limits/support/embedding.h"

enum {
    KEYS = 100000,
    /* For compiling, which the interpreter does not do. */
    ALLOWANCE_BYTES = 8 << 20,
};

static uint64_t bytes_to_build(const char *tiers, const char *builder)
{
    char call[64];
    snprintf(call, sizeof(call), "Object.keys(builders.%s(%d)).length", builder, KEYS);
    embedding *engine = open_embedding(tiers, NULL);
    run_script(engine->ctx, "dictionary.js");
    uint64_t before = engine->heap.total_bytes;
    assert(evaluate_number(engine->ctx, call) >= KEYS);
    uint64_t bytes = engine->heap.total_bytes - before;
    reheat_tier_stats stats = top_tier_stats(engine->rt);
    assert(!stats.name || stats.entered > 0);
    close_embedding(engine);
    return bytes;
}

int main(int argc, char **argv)
{
    static const char *const builders[] = {"byKey", "readingByName", "callingMethods",
                                           "asPrototype"};
    const char *tiers = tiers_to_test(argc, argv);
    for (size_t i = 0; i < sizeof(builders) / sizeof(builders[0]); i++) {
        uint64_t interpreted = bytes_to_build("none", builders[i]);
        uint64_t compiled = bytes_to_build(tiers, builders[i]);
        printf("%s: %" PRIu64 " bytes, against %" PRIu64 "\n", builders[i], compiled, interpreted);
        assert(compiled <= interpreted + interpreted / 4 + ALLOWANCE_BYTES);
    }
    return 0;
}
