/* Nothing that the JIT does in mid-script changes errno, even when its own system calls fail. */
#include <errno.h>
#include <unistd.h>

#include "conformance/limits/support/embedding.h"

static JSValue get_errno(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver, (void)argc, (void)argv;
    return JS_NewInt32(ctx, errno);
}

int main(int argc, char **argv)
{
    const char *tiers = tiers_to_test(argc, argv);
    static const char *const options[] = {"trace=tiering,deopt", "stress=swap,deopt"};
    for (size_t i = 0; i < sizeof(options) / sizeof(options[0]); i++) {
        embedding *engine = open_embedding(tiers, options[i]);
        JSContext *ctx = engine->ctx;
        JSValue global = JS_GetGlobalObject(ctx);
        JS_SetPropertyStr(ctx, global, "errno", JS_NewCFunction(ctx, get_errno, "errno", 0));
        JS_FreeValue(ctx, global);
        run_script(ctx, "workload.js");

        /* Every line of the trace then fails to be written. */
        int standard_error = dup(STDERR_FILENO);
        close(STDERR_FILENO);
        errno = EDOM;
        double seen = evaluate_number(ctx, "workload(), errno()");
        dup2(standard_error, STDERR_FILENO);
        close(standard_error);
        assert(seen == EDOM && top_tier_stats(engine->rt).entered > 0);
        close_embedding(engine);
    }
    return 0;
}
