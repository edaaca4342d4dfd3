/* Code that gets hot at the very end of a small stack is not compiled there, and is later. */
#include <pthread.h>

#include "conformance/limits/support/embedding.h"

#ifdef __SANITIZE_ADDRESS__
#define STACK_SLACK (128 << 10)
#else
#define STACK_SLACK (16 << 10)
#endif

enum {
    STACK_LIMIT = 128 << 10,
};

static void *run_on_small_stack(void *tiers)
{
    JSRuntime *rt = JS_NewRuntime();
    JS_SetMaxStackSize(rt, STACK_LIMIT);
    attach_with_regexp_tier(rt, tiers);
    JSContext *ctx = new_realm(rt);
    run_script(ctx, "deep-work.js");
    expect_text(ctx, "atTheEndOfTheStack(work)", "6000");
    expect_text(ctx, "atTheEndOfTheStack(() => { try { jit.use([]); } catch (e) { return e; } })",
                "Error: jit.use: too little of the stack is left");
    expect_text(ctx, "jit.tierOf(work), jit.stats().tiers.regexp.compiled", "0");
    expect_text(ctx, "Object.keys(jit.stats().decline_reasons)", "");

    expect_text(ctx, "work() + work()", "12000");
    expect_text(ctx, "jit.tierOf(nested) === jit.tiers().at(-1)", "true");
    expect_text(ctx, "jit.stats().tiers.regexp.compiled", "1");
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_attr_t attributes;
    pthread_t thread;
    assert(pthread_attr_init(&attributes) == 0);
    assert(pthread_attr_setstacksize(&attributes, STACK_LIMIT + STACK_SLACK) == 0);
    assert(pthread_create(&thread, &attributes, run_on_small_stack,
                          (void *)tiers_to_test(argc, argv)) == 0);
    return pthread_join(thread, NULL);
}
