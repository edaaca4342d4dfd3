/* Bytecode that JS_WriteObject saved gets hot like any other, and getting hot does not alter it. */
#include <stdlib.h>
#include <string.h>

#include "conformance/limits/support/embedding.h"

typedef struct saved {
    uint8_t *bytes;
    size_t size;
} saved;

static saved save(JSContext *ctx, JSValueConst script, int flags)
{
    saved result;
    uint8_t *bytes = JS_WriteObject(ctx, &result.size, script, JS_WRITE_OBJ_BYTECODE | flags);
    result.bytes = malloc(result.size);
    assert(bytes && result.bytes);
    memcpy(result.bytes, bytes, result.size);
    js_free(ctx, bytes);
    return result;
}

static saved compile(const char *name, int eval_type, int flags)
{
    embedding *engine = open_embedding("none", NULL);
    char *source = read_script(name);
    JSValue script =
        JS_Eval(engine->ctx, source, strlen(source), name, eval_type | JS_EVAL_FLAG_COMPILE_ONLY);
    assert(!JS_IsException(script));
    saved result = save(engine->ctx, script, flags);
    JS_FreeValue(engine->ctx, script);
    free(source);
    close_embedding(engine);
    return result;
}

static void test_round_trip(const char *tiers, int flags, const char *expected)
{
    saved original = compile("workload.js", JS_EVAL_TYPE_GLOBAL, flags);
    embedding *engine = open_embedding(tiers, NULL);
    JSContext *ctx = engine->ctx;
    JSValue script = JS_ReadObject(ctx, original.bytes, original.size, JS_READ_OBJ_BYTECODE);
    assert(!JS_IsException(script));
    saved cold = save(ctx, script, flags);
    JSValue result = JS_EvalFunction(ctx, JS_DupValue(ctx, script));
    assert(!JS_IsException(result));
    JS_FreeValue(ctx, result);

    expect_text(ctx, "workload()", expected);
    assert(top_tier_stats(engine->rt).entered > 0);
    expect_text(ctx, "Object.keys(jit.stats().decline_reasons)", "");
    saved hot = save(ctx, script, flags);
    assert(hot.size == cold.size && !memcmp(hot.bytes, cold.bytes, hot.size));

    free(hot.bytes);
    free(cold.bytes);
    free(original.bytes);
    JS_FreeValue(ctx, script);
    close_embedding(engine);
}

/* Bytecode does not record which variables are final, so loading has to find them again. */
static void test_captured_let_folds(const char *tiers, int eval_type, int flags)
{
    saved original = compile("captured-let.js", eval_type, flags);
    embedding *engine = open_embedding(tiers, NULL);
    JSContext *ctx = engine->ctx;
    JSValue script = JS_ReadObject(ctx, original.bytes, original.size, JS_READ_OBJ_BYTECODE);
    assert(!JS_IsException(script) && JS_ResolveModule(ctx, script) == 0);
    JSValue result = JS_EvalFunction(ctx, script);
    assert(!JS_IsException(result));
    JS_FreeValue(ctx, result);

    if (evaluate_number(ctx, "+(topTier === 'optimizing')")) {
        expect_text(ctx, "loadsFoldedIn(readFinal)", "1");
        expect_text(ctx, "loadsFoldedIn(readAssigned)", "0");
    }
    expect_text(ctx, "assign(3), [readFinal(), readAssigned()]", "1,3");

    free(original.bytes);
    close_embedding(engine);
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    char *expected = interpreted_text("workload.js", "workload()");
    const int stripped = JS_WRITE_OBJ_STRIP_SOURCE | JS_WRITE_OBJ_STRIP_DEBUG;
    test_round_trip(tiers, 0, expected);
    test_round_trip(tiers, stripped, expected);
    test_captured_let_folds(tiers, JS_EVAL_TYPE_GLOBAL, 0);
    test_captured_let_folds(tiers, JS_EVAL_TYPE_GLOBAL, stripped);
    test_captured_let_folds(tiers, JS_EVAL_TYPE_MODULE, stripped);
    free(expected);
    return 0;
}
