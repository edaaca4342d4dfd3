/* Arrays with holes take memory as they are used, serve the C API as sparse ones do, and stay whole
 * when memory runs out or a finalizer changes them. So do the lists of keys of for-in. */
#include "conformance/limits/support/embedding.h"

static JSContext *realm;

static int64_t heap_size(JSRuntime *rt)
{
    JSMemoryUsage usage;
    JS_RunGC(rt);
    JS_ComputeMemoryUsage(rt, &usage);
    return usage.malloc_size;
}

static void expect_small(JSRuntime *rt, const char *source)
{
    enum {
        MOST_BYTES = 64 * 1024,
    };
    int64_t before = heap_size(rt);
    JSValue array = evaluate(realm, source);
    assert(heap_size(rt) - before < MOST_BYTES);
    JS_FreeValue(realm, array);
}

static void test_memory_follows_use(JSRuntime *rt)
{
    expect_small(rt, "Object.assign(new Array(1e9), { 7: 1, 999999999: 2 })");
    expect_small(rt, "Object.assign(new Array(1e5), { 7: 1 })");
    expect_small(rt, "Object.assign(new Array(250000), { 249999: 1 })");
    expect_small(rt, "(() => {"
                     "  const table = Array.from({ length: 100000 }, () => 0);"
                     "  for (let i = 0; i < 99998; i++) delete table[i];"
                     "  return table;"
                     "})()");
    expect_small(rt, "Object.assign([], { 1: 1, 100000: 2 })");
    expect_small(rt, "(() => {"
                     "  const queue = [];"
                     "  for (let i = 0; i < 100000; i++) queue[i + 5] = i, delete queue[i];"
                     "  return queue;"
                     "})()");
}

static void test_the_api(void)
{
    JSValue array = evaluate(realm, "globalThis.list = []");
    assert(JS_SetPropertyUint32(realm, array, 5, JS_NewInt32(realm, 50)) == 1);
    assert(JS_DefinePropertyValueUint32(realm, array, 2, JS_TRUE, JS_PROP_C_W_E) == 1);
    assert(JS_SetPropertyStr(realm, array, "3", JS_NULL) == 1);
    assert(JS_IsUndefined(JS_GetPropertyUint32(realm, array, 4)));
    assert(JS_IsNull(JS_GetPropertyInt64(realm, array, 3)));
    JSPropertyEnum *keys;
    uint32_t count;
    assert(JS_GetOwnPropertyNames(realm, &keys, &count, array, JS_GPN_STRING_MASK) == 0);
    assert(count == 4);
    JSPropertyDescriptor description;
    assert(JS_GetOwnProperty(realm, &description, array, keys[2].atom) == 1);
    assert(description.flags == JS_PROP_C_W_E && JS_VALUE_GET_INT(description.value) == 50);
    assert(JS_DeleteProperty(realm, array, keys[1].atom, 0) == 1);
    assert(JS_HasProperty(realm, array, keys[1].atom) == 0);
    JS_FreePropertyEnum(realm, keys, count);
    assert(JS_SetLength(realm, array, 5) >= 0);
    assert(JS_DefinePropertyValueUint32(realm, array, 0, JS_FALSE, JS_PROP_ENUMERABLE) == 1);
    expect_text(realm, "Object.entries(list).join(' ') + ' ' + list.length", "0,false 2,true 5");
    JS_FreeValue(realm, array);
}

/* Each request for memory is refused in turn, alone or with all that follow it. */
static void test_without_memory(embedding *engine, bool stays_exhausted)
{
    JSValue work = evaluate(realm, "(function () {"
                                   "  const list = (globalThis.list = []);"
                                   "  for (let i = 1; i < 900; i += 2) list[i] = i;"
                                   "  list[100001] = 100001;"
                                   "  list.length = 900;"
                                   "  for (let i = 901; i < 999; i += 2) list[i] = i;"
                                   "  Object.freeze(list);"
                                   "  const names = {};"
                                   "  for (let i = 0; i < 99; i++) names['p' + i] = i;"
                                   "  let sum = 0;"
                                   "  for (const key in names) sum += names[key];"
                                   "  return sum;"
                                   "})");
    test_heap *heap = &engine->heap;
    int failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        JS_FreeValue(realm, evaluate(realm, "globalThis.list = []"));
        heap->first_failure = heap->requests + (uint64_t)failures + 1;
        heap->last_failure = stays_exhausted ? UINT64_MAX : heap->first_failure;
        JSValue result = JS_Call(realm, work, JS_UNDEFINED, 0, NULL);
        has_failed = heap->requests >= heap->first_failure;
        heap->last_failure = 0;
        assert(JS_IsException(result) ? has_failed : JS_VALUE_GET_INT(result) == 4851);
        JS_FreeValue(realm, JS_IsException(result) ? JS_GetException(realm) : result);
        expect_text(realm, "Object.keys(list).every((key) => list[key] === +key && key % 2)",
                    "true");
    }
    assert(failures > 1);
    JS_FreeValue(realm, work);
}

static JSValue shortened;
static uint32_t far_index;

static void store_far(JSRuntime *rt, JSValueConst object)
{
    (void)rt, (void)object;
    JS_SetPropertyUint32(realm, shortened, far_index, JS_NewArray(realm));
}

/* The store moves the block, or makes the array sparse. */
static void test_a_finalizer_changes_what_is_shortened(JSRuntime *rt)
{
    JSClassID class_id = 0;
    JS_NewClass(rt, JS_NewClassID(rt, &class_id),
                &(JSClassDef){.class_name = "Storer", .finalizer = store_far});
    for (far_index = 100; far_index <= 100000; far_index *= 1000) {
        shortened = evaluate(realm, "globalThis.list = [0, , 2, 3, 4, 5]");
        JS_SetPropertyUint32(realm, shortened, 4, JS_NewObjectClass(realm, class_id));
        assert(JS_SetLength(realm, shortened, 3) >= 0);
        expect_text(realm, "Object.keys(list) + ' ' + list.length", "0,2 3");
        JS_FreeValue(realm, shortened);
    }
}

int main(int argc, char **argv)
{
    embedding *engine = open_embedding(tiers_to_test(argc, argv), NULL);
    realm = engine->ctx;
    test_memory_follows_use(engine->rt);
    test_the_api();
    test_without_memory(engine, false);
    test_without_memory(engine, true);
    test_a_finalizer_changes_what_is_shortened(engine->rt);
    close_embedding(engine);
    return 0;
}
