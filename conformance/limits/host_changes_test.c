/* What a host does through quickjs.h has the same effect under hot code as in the interpreter. */
#include <string.h>

#include "conformance/limits/support/embedding.h"

#define HOST_FUNCTION(name) \
    static JSValue name(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
#define IGNORE_CALL() ((void)receiver, (void)argc, (void)argv)

static const char *tiers;
static double total;

static double add_to_total(double step)
{
    return total += step;
}

HOST_FUNCTION(clear_constructor_bit)
{
    IGNORE_CALL();
    return JS_NewBool(ctx, JS_SetConstructorBit(ctx, argv[0], false));
}

HOST_FUNCTION(make_falsy)
{
    IGNORE_CALL();
    JS_SetIsHTMLDDA(ctx, argv[0]);
    return JS_UNDEFINED;
}

/* Of the class of the first argument. */
HOST_FUNCTION(set_class_prototype)
{
    IGNORE_CALL();
    JS_SetClassProto(ctx, JS_GetClassID(argv[0]), JS_DupValue(ctx, argv[1]));
    return JS_UNDEFINED;
}

static embedding *open_host(void)
{
    static const JSCFunctionListEntry functions[] = {
        JS_CFUNC_SPECIAL_DEF("addToTotal", 1, f_f, add_to_total),
        JS_CFUNC_DEF("clearConstructorBit", 1, clear_constructor_bit),
        JS_CFUNC_DEF("makeFalsy", 1, make_falsy),
        JS_CFUNC_DEF("setClassPrototype", 2, set_class_prototype),
    };
    embedding *engine = open_embedding(tiers, NULL);
    JSValue global = JS_GetGlobalObject(engine->ctx);
    JS_SetPropertyFunctionList(engine->ctx, global, functions,
                               sizeof(functions) / sizeof(*functions));
    JS_FreeValue(engine->ctx, global);
    expect_text(engine->ctx,
                "function heat(f) { for (let i = 0; i < 5000; i++) Reflect.apply(f, null, []);"
                "  if (jit.tierOf(f) !== topTier) throw new Error('cold'); }"
                "function outcome(f) { try { return f(); } catch (e) { return e.name; } } ''",
                "");
    return engine;
}

static void expect_in_new_host(const char *source, const char *expected)
{
    embedding *engine = open_host();
    expect_text(engine->ctx, source, expected);
    close_embedding(engine);
}

static void test_changes(void)
{
    expect_in_new_host("heat(() => { addToTotal(1); addToTotal(1); }); addToTotal(0)", "10000");
    expect_in_new_host("function F() {} const f = () => new F(); heat(f);"
                       "clearConstructorBit(F); outcome(f)",
                       "TypeError");
    expect_in_new_host("const o = {}, f = () => o ? 1 : 2; heat(f); makeFalsy(o); f()", "2");
    expect_in_new_host("let o = {}; const f = () => [!o, o == null, typeof o === 'object'];"
                       "o = {}; heat(f); o = {}; makeFalsy(o); f().join()",
                       "true,true,false");
    expect_in_new_host("const f = () => ({ a: 1 }).b; heat(f);"
                       "setClassPrototype({}, { b: 2 }); f()",
                       "2");
    expect_in_new_host("const f = () => 'a'.trim(); heat(f);"
                       "setClassPrototype(Object(''), { trim: () => 2 }); f()",
                       "2");
    expect_in_new_host("const f = () => (() => 1).b; heat(f); setClassPrototype(f, { b: 2 }); f()",
                       "2");
    expect_in_new_host("const s = [].slice; function g() { return s.call(arguments).b; }"
                       "const f = () => g(1); heat(f); setClassPrototype([], { b: 2 }); f()",
                       "2");
    /* The literals come after the change, in a call that began before it. */
    expect_in_new_host(
        "let o = { get x() {} }; const f = () => [o.x, {}.b, (() => 1).b].join();"
        "heat(f); o = { get x() {"
        "  setClassPrototype({}, { b: 2 }); setClassPrototype(f, { b: 3 }); } }; f()",
        ",2,3");
    expect_in_new_host("const f = () => { for (const x of [1]) return x; }; heat(f);"
                       "setClassPrototype([].values(), { next: () => ({ value: 2 }) }); f()",
                       "2");
}

/* It has no String, no iterators and no Function. */
static void test_raw_context(void)
{
    embedding *engine = open_embedding(tiers, NULL);
    JSContext *raw = JS_NewContextRaw(engine->rt);
    JS_AddIntrinsicEval(raw);
    expect_text(raw,
                "function probe(a) { let n = 0; try { for (const x of [a]) n = 9; } catch { n++; }"
                "  try { n += a instanceof probe ? 9 : 1; } catch { n++; }"
                "  return n + ('a'.trim ? 9 : 1) + arguments.length; }"
                "let sum = 0; for (let i = 0; i < 9000; i++) sum += probe({}); sum",
                "36000");
    assert(top_tier_stats(engine->rt).entered > 0);
    JS_AddIntrinsicBaseObjects(raw);
    expect_text(raw, "probe({})", "20");
    JS_FreeContext(raw);
    close_embedding(engine);
}

int main(int argc, char **argv)
{
    tiers = tiers_to_test(argc, argv);
    test_changes();
    test_raw_context();
    return 0;
}
