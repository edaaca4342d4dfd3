/* The library's fast paths treat a host as the engine's own functions do: they poll its interrupt
 * handler, and stay right when memory runs out or a finalizer changes what they work on. */
#include <string.h>

#include "conformance/limits/support/embedding.h"

static JSContext *realm;

static JSValue try_to_evaluate(const char *source)
{
    return JS_Eval(realm, source, strlen(source), "test", JS_EVAL_TYPE_GLOBAL);
}

static int interrupt_at_third_poll(JSRuntime *rt, void *opaque)
{
    (void)rt;
    int *polls = opaque;
    return ++*polls >= 3;
}

/* The loop is too short to reach a poll by itself. */
static void test_skipped_calls_poll(JSRuntime *rt, const char *loop)
{
    expect_text(realm,
                "var numbers = Array.from({ length: 20000 }, (_, i) => i),"
                "  pairs = numbers.map((i) => [i, i]); ''",
                "");
    int polls = 0;
    JS_SetInterruptHandler(rt, interrupt_at_third_poll, &polls);
    assert(JS_IsException(try_to_evaluate(loop)));
    JS_SetInterruptHandler(rt, NULL, NULL);
    JSValue error = JS_GetException(realm);
    assert(JS_IsUncatchableError(error));
    JS_FreeValue(realm, error);
}

static void test_assign_without_memory(JSRuntime *rt)
{
    JSValue assign = evaluate(realm, "Object.assign");
    JSValue source =
        evaluate(realm, "Object.fromEntries(Array.from({ length: 60 }, (_, i) => ['p' + i, i]))");
    int failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        JSValue target = evaluate(realm, "globalThis.target = { p40: 40 }");
        JSMemoryUsage usage;
        JS_RunGC(rt);
        JS_ComputeMemoryUsage(rt, &usage);
        JS_SetMemoryLimit(rt, (size_t)usage.malloc_size + 100 * (size_t)failures);
        JSValue result = JS_Call(realm, assign, JS_UNDEFINED, 2, (JSValueConst[]){target, source});
        JS_SetMemoryLimit(rt, 0);
        has_failed = JS_IsException(result);
        JS_FreeValue(realm, has_failed ? JS_GetException(realm) : result);
        JS_FreeValue(realm, target);
        expect_text(realm, "Object.entries(target).every(([key, value]) => key === 'p' + value)",
                    "true");
    }
    assert(failures > 1);
    JS_FreeValue(realm, source);
    JS_FreeValue(realm, assign);
}

static JSValue filled;

static void make_a_hole(JSRuntime *rt, JSValueConst object)
{
    (void)rt, (void)object;
    JSAtom index = JS_NewAtomUInt32(realm, 2);
    JS_DeleteProperty(realm, filled, index, 0);
    JS_FreeAtom(realm, index);
}

static void test_a_finalizer_changes_what_is_filled(JSRuntime *rt)
{
    JSClassID class_id = 0;
    JS_NewClass(rt, JS_NewClassID(rt, &class_id),
                &(JSClassDef){.class_name = "Digger", .finalizer = make_a_hole});
    filled = evaluate(realm, "globalThis.list = [0, 1, 2, 3]");
    JS_SetPropertyUint32(realm, filled, 0, JS_NewObjectClass(realm, class_id));
    expect_text(realm, "list.fill(7).join()", "7,7,7,7");
    JS_FreeValue(realm, filled);
}

int main(int argc, char **argv)
{
    embedding *engine = open_embedding(tiers_to_test(argc, argv), NULL);
    JSRuntime *rt = engine->rt;
    realm = engine->ctx;
    test_skipped_calls_poll(rt, "for (let i = 0; i < 9; i++) numbers.sort((a, b) => a - b)");
    test_skipped_calls_poll(rt, "for (let i = 0; i < 9; i++) new Set(numbers)");
    test_skipped_calls_poll(rt, "for (let i = 0; i < 9; i++) new Map(pairs)");
    test_assign_without_memory(rt);
    test_a_finalizer_changes_what_is_filled(rt);
    close_embedding(engine);
    return 0;
}
