/* When the allocator runs dry under optimized code, script catches that, as in the interpreter. */
#include "conformance/limits/support/embedding.h"

/* The array and its holder are only made by the exit that throws. */
static const char exhaust[] = "function grow(count) {"
                              "    let head = null;"
                              "    try {"
                              "        for (let n = 0; n < count; n++) {"
                              "            const pair = { items: [n, n] };"
                              "            head = { next: head, name: 'k' + n, items: pair.items };"
                              "        }"
                              "    } catch {"
                              "        head = null;"
                              "        return 'caught';"
                              "    }"
                              "}"
                              "for (let i = 0; i < 300; i++) grow(100);";

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    for (size_t room = 200000; room < 400000; room += 9973) {
        embedding *engine = open_embedding(tiers, NULL);
        JS_FreeValue(engine->ctx, evaluate(engine->ctx, exhaust));
        expect_text(engine->ctx, "jit.compile(grow, topTier), jit.tierOf(grow) === topTier",
                    "true");
        engine->heap.capacity = engine->heap.live_bytes + room;
        expect_text(engine->ctx, "grow(1e9)", "caught");
        close_embedding(engine);
    }
    return 0;
}
