/* Small blocks are handed out in the order of their addresses, however they were freed, and empty
 * pages go back to the allocator. */
#include "conformance/limits/support/embedding.h"

enum {
    COUNT = 1 << 16,
    SIZE = 88,
    /* Odd, so that its multiples visit each index once. */
    SCRAMBLER = 40503,
    KEPT_ONE_IN = 16,
};

static void *blocks[COUNT];

/* Returns how many of the new blocks lie after the one before them. */
static size_t fill(JSRuntime *rt)
{
    size_t rises = 0;
    uintptr_t previous = 0;
    for (size_t i = 0; i < COUNT; i++) {
        if (blocks[i])
            continue;
        blocks[i] = js_malloc_rt(rt, SIZE);
        assert(blocks[i]);
        rises += (uintptr_t)blocks[i] > previous;
        previous = (uintptr_t)blocks[i];
    }
    return rises;
}

static void free_scrambled(JSRuntime *rt, bool keeps_some)
{
    for (size_t step = 0; step < COUNT; step++) {
        size_t index = step * SCRAMBLER % COUNT;
        if (keeps_some && index % KEPT_ONE_IN == 0)
            continue;
        js_free_rt(rt, blocks[index]);
        blocks[index] = NULL;
    }
}

int main(int argc, char **argv)
{
    embedding *engine = open_embedding(tiers_to_test(argc, argv), NULL);
    JS_RunGC(engine->rt);
    uint64_t bytes_before = engine->heap.live_bytes;
    fill(engine->rt);
    uint64_t bytes_when_full = engine->heap.live_bytes;

    /* The blocks that stay keep every page, so the same blocks come back. */
    free_scrambled(engine->rt, true);
    JS_RunGC(engine->rt);
    size_t rises = fill(engine->rt);
    assert(rises > (size_t)(COUNT - COUNT / KEPT_ONE_IN) / 10 * 9);
    assert(engine->heap.live_bytes <= bytes_when_full + bytes_when_full / 100);

    free_scrambled(engine->rt, false);
    JS_RunGC(engine->rt);
    assert(engine->heap.live_bytes == bytes_before);
    close_embedding(engine);
    return 0;
}
