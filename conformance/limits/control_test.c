/* An embedder steers the JIT from C, and may swap tiers wherever script can be stopped. */
#include <stdlib.h>
#include <string.h>

#include "conformance/limits/support/embedding.h"

typedef struct swapper {
    const char *modules[2];
    size_t module_count;
    unsigned polls;
    unsigned swaps;
} swapper;

/* Goes through none of the modules, the first, and all. */
static int swap_in_turn(JSRuntime *rt, void *opaque)
{
    swapper *state = opaque;
    reheat_error error;
    /* A swap makes hot functions poll at once, before they are compiled again. */
    if (++state->polls % 5)
        return 0;
    size_t count = state->swaps++ % (state->module_count + 1);
    assert(reheat_use_tiers(rt, state->modules, count, &error));
    assert(!reheat_tier_in_use(rt, (unsigned)count));
    assert(count == 0 || reheat_tier_in_use(rt, (unsigned)count - 1));
    return 0;
}

static void test_swaps_at_interrupts(const char *tiers, swapper *state)
{
    static const char source[] =
        "function* numbers(n) { for (let i = 0; i < n; i++) yield { i }; }"
        "function sum(list, n) {"
        "    list = [...list];"
        "    for (const { i } of numbers(n)) list[i % 3] += [i].map((x) => x / 2)[0];"
        "    return list;"
        "}"
        "sum([1, 2, 3], 300000).join()";
    embedding *oracle = open_embedding("none", NULL);
    char *expected = evaluate_text(oracle->ctx, source);
    close_embedding(oracle);

    embedding *engine = open_embedding(tiers, NULL);
    JS_SetInterruptHandler(engine->rt, swap_in_turn, state);
    expect_text(engine->ctx, source, expected);
    assert(state->swaps > 20 && top_tier_stats(engine->rt).entered > 5);
    close_embedding(engine);
    free(expected);
}

/* If the frame sank a little at each trip through the interpreter, this would overflow. */
static void test_stack_stays_level(const char *tiers, swapper *state)
{
    embedding *engine = open_embedding(tiers, NULL);
    JSValue global = JS_GetGlobalObject(engine->ctx);
    JS_SetPropertyStr(engine->ctx, global, "module", JS_NewString(engine->ctx, state->modules[0]));
    JS_FreeValue(engine->ctx, global);
    JS_SetMaxStackSize(engine->rt, 128 << 10);
    expect_text(engine->ctx,
                "(function (kept, assigned) {"
                "    for (let round = 0; round < 1000; round++) {"
                "        jit.use(round % 2 ? [module] : []);"
                "        for (let i = 0; i < 3; i++) assigned = [round];"
                "    }"
                "    return kept + assigned;"
                "})(['last '], [])",
                "last 999");
    close_embedding(engine);
}

static JSValue name_current_tier(JSContext *ctx, JSValueConst this_value, int argc,
                                 JSValueConst *argv)
{
    (void)this_value, (void)argc, (void)argv;
    return JS_NewString(ctx, reheat_current_tier(JS_GetRuntime(ctx)));
}

static void test_control_of_a_function(const char *tiers)
{
    embedding *engine = open_embedding(tiers, NULL);
    JSRuntime *rt = engine->rt;
    reheat_error error;
    const char *top = top_tier_stats(rt).name;
    JSValue function = evaluate(engine->ctx, "(function (callback) { return [callback()][0]; })");
    JSValue callback = JS_NewCFunction(engine->ctx, name_current_tier, "callback", 0);
    assert(!strcmp(reheat_tier_of(rt, function), "interpreter"));
    assert(!reheat_compile(rt, callback, top, &error) && strstr(error.message, "not a function"));
    assert(!reheat_compile(rt, function, "other", &error) && strstr(error.message, "'other'"));
    assert(reheat_compile(rt, function, top, &error) && !strcmp(reheat_tier_of(rt, function), top));

    JSValue answer = JS_Call(engine->ctx, function, JS_UNDEFINED, 1, &callback);
    const char *text = JS_ToCString(engine->ctx, answer);
    assert(!strcmp(text, top) && !strcmp(reheat_current_tier(rt), "interpreter"));

    bool optimizes = !strcmp(top, "optimizing");
    char *listing = reheat_ir(rt, function, &error);
    assert(optimizes ? strstr(listing, "return") : strstr(error.message, "no optimizing tier"));
    assert(reheat_deoptimize(rt, function, &error));
    assert(strcmp(reheat_tier_of(rt, function), "optimizing") != 0);

    free(listing);
    JS_FreeCString(engine->ctx, text);
    JS_FreeValue(engine->ctx, answer);
    JS_FreeValue(engine->ctx, callback);
    JS_FreeValue(engine->ctx, function);
    close_embedding(engine);
}

static void swap_in_finalizer(JSRuntime *rt, JSValueConst value)
{
    (void)value;
    assert(!reheat_use_tiers(rt, NULL, 0, JS_GetRuntimeOpaque(rt)));
}

static void test_refusals(const char *tiers)
{
    reheat_error error;
    JSRuntime *bare = JS_NewRuntime();
    assert(!reheat_use_tiers(bare, NULL, 0, &error) && strstr(error.message, "not have the JIT"));
    assert(!reheat_tier_in_use(bare, 0) && !strcmp(reheat_current_tier(bare), "interpreter"));
    JS_FreeRuntime(bare);

    embedding *engine = open_embedding(tiers, NULL);
    JSClassID id = 0;
    JS_NewClassID(engine->rt, &id);
    JS_NewClass(engine->rt, id,
                &(JSClassDef){.class_name = "Rash", .finalizer = swap_in_finalizer});
    JS_SetRuntimeOpaque(engine->rt, &error);
    JS_FreeValue(engine->ctx, JS_NewObjectClass(engine->ctx, id));
    assert(strstr(error.message, "finalizer") && reheat_tier_in_use(engine->rt, 0));
    close_embedding(engine);
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    char *list = strdup(tiers);
    swapper state = {0};
    for (char *rest = list; rest && state.module_count < 2;)
        state.modules[state.module_count++] = strsep(&rest, ",");
    test_swaps_at_interrupts(tiers, &state);
    test_stack_stays_level(tiers, &state);
    test_control_of_a_function(tiers);
    test_refusals(tiers);
    free(list);
    return 0;
}
