/* Matchers under an embedder: the interrupt handler stops them, and may unload their tier. */
#include <stdlib.h>
#include <string.h>

#include "conformance/limits/support/embedding.h"

enum {
    PATIENCE = 3,
};

static int interrupt_in_the_end(JSRuntime *rt, void *opaque)
{
    (void)rt;
    int *polls = opaque;
    return ++*polls > PATIENCE;
}

static void test_interrupt(const char *tiers, const char *source)
{
    printf("%s\n", source);
    embedding *engine = open_embedding(tiers, "stress=eager");
    JSContext *ctx = engine->ctx;
    int polls = 0;
    expect_text(ctx, "var short = 'a'.repeat(80), long = 'a'.repeat(4e6); short.length", "80");
    JS_SetInterruptHandler(engine->rt, interrupt_in_the_end, &polls);
    assert(JS_IsException(JS_Eval(ctx, source, strlen(source), "call", JS_EVAL_TYPE_GLOBAL)));
    JS_SetInterruptHandler(engine->rt, NULL, NULL);
    JSValue error = JS_GetException(ctx);
    assert(polls == PATIENCE + 1 && JS_IsUncatchableError(error));
    JS_FreeValue(ctx, error);
    assert(top_tier_stats(engine->rt).compiled == 1);
    close_embedding(engine);
}

typedef struct unloading {
    embedding *engine;
    int polls;
} unloading;

static int unload_tiers(JSRuntime *rt, void *opaque)
{
    unloading *state = opaque;
    reheat_error error;
    if (++state->polls != PATIENCE)
        return 0;
    assert(top_tier_stats(rt).compiled == 1);
    bool is_unloaded = reheat_use_tiers(rt, NULL, 0, &error);
    assert(is_unloaded);
    expect_text(state->engine->ctx, "jit.stats().code_bytes > 0 && /other/.test('other')", "true");
    return 0;
}

static void test_unloading_under_a_matcher(const char *tiers)
{
    unloading state = {open_embedding(tiers, "stress=eager"), 0};
    JS_SetInterruptHandler(state.engine->rt, unload_tiers, &state);
    expect_text(state.engine->ctx,
                "('a'.repeat(20) + ' ab ab').replace(/(a+)+b/g, '$1!').slice(19)", "a a! a!");
    assert(state.polls > PATIENCE);
    expect_text(state.engine->ctx, "jit.stats().code_bytes", "0");
    close_embedding(state.engine);
}

/* Each realm's builtins are trusted on their own, and its results are its own arrays. */
static void test_realms(const char *tiers)
{
    const char *use =
        "var parts = 'a,b'.split(/,/); [parts instanceof Array, parts, /a/.test('a')].join()";
    embedding *engine = open_embedding(tiers, "stress=eager");
    JSContext *other = new_realm(engine->rt);
    expect_text(engine->ctx, use, "true,a,b,true");
    expect_text(other, use, "true,a,b,true");
    expect_text(engine->ctx, "RegExp.prototype.exec = () => null; 0", "0");
    expect_text(other, use, "true,a,b,true");
    expect_text(engine->ctx, use, "true,a,b,false");
    JS_FreeContext(other);
    JS_RunGC(engine->rt);
    expect_text(engine->ctx, use, "true,a,b,false");
    close_embedding(engine);
}

int main(int argc, char **argv)
{
    static const char *const runaways[] = {
        "try { /(a+)+b/.test(short) } catch {}",
        "/(?:a|aa)*b/.exec(short)",
        "short.replace(RegExp('a?'.repeat(60) + 'a'.repeat(60) + '[b-z]'), '')",
        "short.split(/a*?a*?a*?a*?a*?a*?a*?a*?a*?[b-z]/)",
        "long.search(/(?=a*$)[a-z]\\B\\b/)",
        "/(?:(?:){1000000000}){1000000000}/d.exec(short)",
        "long.match(/a/g)",
    };
    const char *tiers = tiers_to_test(argc, argv);
    for (size_t i = 0; i < sizeof(runaways) / sizeof(runaways[0]); i++)
        test_interrupt(tiers, runaways[i]);
    test_unloading_under_a_matcher(tiers);
    test_realms(tiers);
    return 0;
}
