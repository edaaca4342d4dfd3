/* An embedder may attach the JIT late, and a runtime that it could not attach to stays usable. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "reheat/reheat.h"

static void run_hot_function(JSContext *ctx)
{
    static const char source[] = "var next = next || ((n) => n + 1);"
                                 "var total = 0;"
                                 "for (let i = 0; i < 200; i++) total = next(total);"
                                 "total";
    JSValue total = JS_Eval(ctx, source, strlen(source), "hot", JS_EVAL_TYPE_GLOBAL);
    assert(JS_IsStrictEqual(ctx, total, JS_NewInt32(ctx, 200)));
}

/* The settings are gone by the time that they are used. */
static bool attach(JSRuntime *rt, const char *tiers, const char *option, reheat_error *error)
{
    reheat_config *config = reheat_config_new();
    assert(config && reheat_config_set_tiers(config, tiers, error));
    assert(reheat_config_set_option(config, option, error));
    bool is_attached = reheat_attach(rt, config, error);
    reheat_config_free(config);
    return is_attached;
}

int main(int argc, char **argv)
{
    char *baseline;
    assert(argc == 3 && asprintf(&baseline, "%s/tiers/reheat-baseline.so", argv[2]) > 0);
    JSRuntime *rt = JS_NewRuntime();
    JSContext *ctx = JS_NewContext(rt);
    reheat_error error;
    reheat_tier_stats stats;

    run_hot_function(ctx);
    assert(!reheat_expose(ctx) && JS_HasException(ctx));
    JS_FreeValue(ctx, JS_GetException(ctx));

    assert(!attach(rt, "./absent.so", "seed=1", &error));
    assert(strstr(error.message, "absent.so"));
    assert(!attach(rt, baseline, "baseline.treshold=1", &error));
    assert(strstr(error.message, "did you mean 'baseline.threshold'"));
    run_hot_function(ctx);
    assert(!reheat_get_tier_stats(rt, 0, &stats));

    assert(attach(rt, baseline, "filter=<anonymous>", &error));
    assert(!attach(rt, baseline, "seed=1", &error));
    assert(strstr(error.message, "already"));
    run_hot_function(ctx);
    assert(reheat_get_tier_stats(rt, 0, &stats) && !strcmp(stats.name, "baseline"));
    assert(stats.compiled == 1 && stats.entered == 1 && stats.code_bytes > 0);
    assert(!reheat_get_tier_stats(rt, 1, &stats));

    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    free(baseline);
    return 0;
}
