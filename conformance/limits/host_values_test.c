/* A host's finalizers may change anything, and a call keeps alive what the host passes to it. */
#include <stdlib.h>

#include "conformance/limits/support/embedding.h"

static JSClassID owner_class;
static JSContext *realm;
static int made;
static int finalized;

/* An owner detaches the buffer that it was given, if any, as one over mapped memory would. */
static void finalize_owner(JSRuntime *rt, JSValueConst owner)
{
    JSValue *buffer = JS_GetOpaque(owner, owner_class);
    JS_DetachArrayBuffer(realm, *buffer);
    JS_FreeValueRT(rt, *buffer);
    free(buffer);
    finalized++;
}

static JSValue new_owner(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    JSValue owner = JS_NewObjectClass(ctx, owner_class);
    JSValue *buffer = malloc(sizeof(*buffer));
    assert(buffer);
    *buffer = argc ? JS_DupValue(ctx, argv[0]) : JS_UNDEFINED;
    JS_SetOpaque(owner, buffer);
    made++;
    return owner;
}

static JSValue count_living(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver, (void)argc, (void)argv;
    return JS_NewInt32(ctx, made - finalized);
}

static JSValue passed[2];

static JSValue drop_passed(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    for (int i = 0; i < 2; i++) {
        JS_FreeValue(ctx, passed[i]);
        passed[i] = JS_UNDEFINED;
    }
    return count_living(ctx, receiver, argc, argv);
}

static void test_a_call_keeps_its_receiver_and_arguments(const char *source)
{
    JSValue function = evaluate(realm, source);
    for (int i = 0; i < 3000; i++) {
        passed[0] = new_owner(realm, JS_UNDEFINED, 0, NULL);
        passed[1] = new_owner(realm, JS_UNDEFINED, 0, NULL);
        JSValue living = JS_Call(realm, function, passed[0], 1, &passed[1]);
        assert(JS_VALUE_GET_TAG(living) == JS_TAG_INT && JS_VALUE_GET_INT(living) == 2);
        assert(made == finalized);
    }
    JS_FreeValue(realm, function);
}

/* The buffer is whole or detached at each access, and detached by the next call into C. */
static void test_a_finalizer_detaches(void)
{
    expect_text(realm,
                "function fill(box, view) { view[0] = 1; box.owner = null; view[1] = 2;"
                "  const seen = view[1]; countLiving(); return [seen ?? 2, view.length].join(); }"
                "for (let i = 0; i < 5000; i++) fill({ owner: {} }, new Uint8Array(8));"
                "const view = new Uint8Array(1 << 24);"
                "jit.tierOf(fill) === topTier && fill({ owner: newOwner(view.buffer) }, view)",
                "2,0");
}

/* The collection comes while code allocates, between its check of the view and its store. */
static void test_a_finalizer_in_a_cycle_detaches(void)
{
    expect_text(
        realm,
        "function churn(view, n) { for (let i = 0; i < n; i++) {"
        "  view[0] = i; const cycle = globalThis.last = {}; cycle.self = cycle; view[1] = i; } }"
        "for (let i = 0; i < 5000; i++) churn(new Uint8Array(8), 2);"
        "const large = new Uint8Array(1 << 24);"
        "(() => { const owner = newOwner(large.buffer); owner.self = owner; })();"
        "churn(large, 1e6); [countLiving(), large.length].join()",
        "0,0");
}

int main(int argc, char **argv)
{
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_DEF("newOwner", 0, new_owner),
        JS_CFUNC_DEF("countLiving", 0, count_living),
        JS_CFUNC_DEF("dropPassed", 0, drop_passed),
    };
    embedding *engine = open_embedding(tiers_to_test(argc, argv), NULL);
    realm = engine->ctx;
    JS_NewClass(engine->rt, JS_NewClassID(engine->rt, &owner_class),
                &(JSClassDef){.class_name = "Owner", .finalizer = finalize_owner});
    JSValue global = JS_GetGlobalObject(realm);
    JS_SetPropertyFunctionList(realm, global, functions, sizeof(functions) / sizeof(*functions));
    JS_FreeValue(realm, global);

    test_a_call_keeps_its_receiver_and_arguments(
        "(function (event) { const n = dropPassed(); return this.x ?? event.x ?? n; })");
    test_a_call_keeps_its_receiver_and_arguments(
        "(function (...all) { const n = dropPassed(); return this.x ?? all[0].x ?? n; })");
    test_a_finalizer_detaches();
    test_a_finalizer_in_a_cycle_detaches();
    assert(top_tier_stats(engine->rt).entered > 0);
    close_embedding(engine);
    assert(made == finalized);
    return 0;
}
