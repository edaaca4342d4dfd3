/* The JIT works with an allocator whose blocks are aligned to 8 bytes and no more, as are those of
 * bindings that keep a block's size in front of it. */
#include <stdlib.h>
#include <string.h>

#include "conformance/limits/support/embedding.h"

static size_t *header_of(const void *block)
{
    return block ? (size_t *)block - 1 : NULL;
}

static void *reallocate(void *opaque, void *block, size_t size)
{
    (void)opaque;
    size_t *header = realloc(header_of(block), sizeof(*header) + size);
    assert(header);
    *header = size;
    return header + 1;
}

static void *allocate(void *opaque, size_t size)
{
    return reallocate(opaque, NULL, size);
}

static void *allocate_zeroed(void *opaque, size_t count, size_t size)
{
    return memset(allocate(opaque, count * size), 0, count * size);
}

static void release(void *opaque, void *block)
{
    (void)opaque;
    free(header_of(block));
}

static size_t usable_size(const void *block)
{
    return block ? *header_of(block) : 0;
}

int main(int argc, char **argv)
{
    static const JSMallocFunctions functions = {allocate_zeroed, allocate, release, reallocate,
                                                usable_size};
    JSRuntime *rt = JS_NewRuntime2(&functions, NULL);
    attach_with_regexp_tier(rt, tiers_to_test(argc, argv));
    JSContext *ctx = new_realm(rt);
    char *expected = interpreted_text("workload.js", "workload()");
    run_script(ctx, "workload.js");
    expect_text(ctx, "workload()", expected);
    expect_text(ctx, "Array(99).fill('a1b22').map((s) => /b(\\d+)/.exec(s)[1])[98]", "22");
    expect_text(ctx, "Object.values(jit.stats().tiers).every((tier) => tier.entered > 0)", "true");
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    free(expected);
    return 0;
}
