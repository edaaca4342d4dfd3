/* Runs a script with the JIT, and prints its result and what each tier compiled. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <reheat/reheat.h>

static const char script[] = "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
                             "fib(30)";

/* A runtime that this fails on still works, in the interpreter. */
static void attach_jit(JSRuntime *rt)
{
    reheat_error error = {"out of memory"};
    reheat_config *config = reheat_config_new();
    if (!config || !reheat_config_read_environment(config, &error) ||
        !reheat_attach(rt, config, &error))
        fprintf(stderr, "embedder: no JIT: %s\n", error.message);
    reheat_config_free(config);
}

static bool run_script(JSContext *ctx)
{
    JSValue result = JS_Eval(ctx, script, strlen(script), "fib.js", JS_EVAL_TYPE_GLOBAL);
    bool has_thrown = JS_IsException(result);
    if (has_thrown)
        result = JS_GetException(ctx);
    const char *text = JS_ToCString(ctx, result);
    puts(text ? text : "out of memory");
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, result);
    return text && !has_thrown;
}

int main(void)
{
    JSRuntime *rt = JS_NewRuntime();
    JSContext *ctx = rt ? JS_NewContext(rt) : NULL;
    if (!ctx) {
        fputs("embedder: out of memory\n", stderr);
        return 1;
    }
    attach_jit(rt);
    bool has_succeeded = run_script(ctx);

    reheat_tier_stats tier;
    for (unsigned i = 0; reheat_get_tier_stats(rt, i, &tier); i++)
        printf("%s compiled %" PRIu64 "\n", tier.name, tier.compiled);

    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    return has_succeeded ? 0 : 1;
}
