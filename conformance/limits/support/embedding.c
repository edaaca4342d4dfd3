#include "conformance/limits/support/embedding.h"

#include <stdlib.h>
#include <string.h>

static _Noreturn void fail(const char *subject, const char *cause)
{
    fprintf(stderr, "%s: %s\n", subject, cause);
    abort();
}

const char *tiers_to_test(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s TIER_MODULE[,TIER_MODULE]\n", argv[0]);
        exit(2);
    }
    /* What was printed must not be lost when an assertion fails. */
    setvbuf(stdout, NULL, _IONBF, 0);
    return argv[1];
}

JSContext *new_realm(JSRuntime *rt)
{
    JSContext *ctx = JS_NewContext(rt);
    assert(ctx && reheat_expose(ctx));
    JS_FreeValue(ctx, evaluate(ctx, "var topTier = jit.tiers().at(-1) ?? 'interpreter'"));
    return ctx;
}

static void attach(JSRuntime *rt, const char *tiers, const char *option)
{
    reheat_config *config = reheat_config_new();
    assert(rt && config);
    reheat_error error;
    if (!reheat_config_set_tiers(config, tiers, &error) ||
        (option && !reheat_config_set_option(config, option, &error)) ||
        !reheat_attach(rt, config, &error))
        fail(tiers, error.message);
    reheat_config_free(config);
}

void attach_with_regexp_tier(JSRuntime *rt, const char *tiers)
{
    char *list;
    assert(asprintf(&list, "%s,%s", REGEXP_MODULE, tiers) > 0);
    attach(rt, list, NULL);
    free(list);
}

embedding *open_embedding(const char *tiers, const char *option)
{
    embedding *engine = calloc(1, sizeof(*engine));
    assert(engine);
    engine->rt = JS_NewRuntime2(&test_heap_functions, &engine->heap);
    attach(engine->rt, tiers, option);
    engine->ctx = new_realm(engine->rt);
    return engine;
}

void close_embedding(embedding *engine)
{
    JS_FreeContext(engine->ctx);
    JS_FreeRuntime(engine->rt);
    assert(engine->heap.live_bytes == 0);
    free(engine);
}

reheat_tier_stats top_tier_stats(JSRuntime *rt)
{
    reheat_tier_stats stats = {0};
    unsigned index = 0;
    while (reheat_get_tier_stats(rt, index, &stats))
        index++;
    return stats;
}

char *read_script(const char *name)
{
    char *path;
    assert(asprintf(&path, "%s/%s", SCRIPTS_DIR, name) > 0);
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;
    if (!file || getdelim(&text, &capacity, '\0', file) < 0)
        fail(path, "it cannot be read");
    fclose(file);
    free(path);
    return text;
}

static JSValue evaluate_named(JSContext *ctx, const char *source, const char *name)
{
    JSValue result = JS_Eval(ctx, source, strlen(source), name, JS_EVAL_TYPE_GLOBAL);
    if (JS_IsException(result))
        fail(name, JS_ToCString(ctx, JS_GetException(ctx)));
    return result;
}

void run_script(JSContext *ctx, const char *name)
{
    char *source = read_script(name);
    JS_FreeValue(ctx, evaluate_named(ctx, source, name));
    free(source);
}

JSValue evaluate(JSContext *ctx, const char *source)
{
    return evaluate_named(ctx, source, source);
}

double evaluate_number(JSContext *ctx, const char *source)
{
    JSValue result = evaluate(ctx, source);
    double number;
    assert(JS_IsNumber(result) && JS_ToFloat64(ctx, &number, result) == 0);
    return number;
}

char *evaluate_text(JSContext *ctx, const char *source)
{
    JSValue result = evaluate(ctx, source);
    const char *text = JS_ToCString(ctx, result);
    assert(text);
    char *copy = strdup(text);
    assert(copy);
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, result);
    return copy;
}

void expect_text(JSContext *ctx, const char *source, const char *expected)
{
    char *text = evaluate_text(ctx, source);
    if (strcmp(text, expected) != 0) {
        fprintf(stderr, "%s\ngives\n%s\ninstead of\n%s\n", source, text, expected);
        abort();
    }
    free(text);
}

char *interpreted_text(const char *script, const char *source)
{
    embedding *engine = open_embedding("none", NULL);
    run_script(engine->ctx, script);
    char *text = evaluate_text(engine->ctx, source);
    close_embedding(engine);
    return text;
}
