/* Starts lib/main.js, which does the rest. */
#include "host-shim/node/run.h"

#include <sys/resource.h>

#include "host-shim/embed/embedded.h"
#include "host-shim/node/native.h"
#include "host-shim/program/globals.h"
#include "quickjs-libc.h"

/* Start-up makes no garbage, and would pass the engine's first threshold. */
#define FIRST_COLLECTION_BYTES (1 << 20)
#define LARGEST_STACK ((rlim_t)8 << 20)

/* The engine's default of 1 MiB holds far fewer frames than Node's does, so use the stack that the
 * thread really has. The system lets arguments and environment take a quarter of it. */
static void widen_stack(JSRuntime *rt)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0)
        return;
    rlim_t size = limit.rlim_cur < LARGEST_STACK ? limit.rlim_cur : LARGEST_STACK;
    JS_SetMaxStackSize(rt, size / 4 * 3);
}

void rh_run_node_program(JSContext *ctx, const rh_options *options)
{
    if (options->stack_size < 0)
        widen_stack(JS_GetRuntime(ctx));
    JS_SetGCThreshold(JS_GetRuntime(ctx), FIRST_COLLECTION_BYTES);
    JSValue native = JS_NewObject(ctx);
    JSValue hooks = JS_NewObject(ctx);
    rh_install_hooks(ctx, hooks);
    JS_SetPropertyStr(ctx, native, "hooks", JS_DupValue(ctx, hooks));
    JS_SetPropertyStr(ctx, native, "args",
                      rh_new_string_array(ctx, options->script_argc, options->script_argv));
    if (!JS_HasException(ctx) && rh_add_engine_functions(ctx, native) &&
        rh_add_file_functions(ctx, native) && rh_add_process_functions(ctx, native) &&
        rh_add_text_functions(ctx, native) && rh_add_system_calls(ctx, native) &&
        rh_add_child_functions(ctx, native) && rh_add_iconv_functions(ctx, native))
        JS_FreeValue(ctx, rh_run_embedded(ctx, "node/lib", JS_DupValue(ctx, native)));
    js_std_dump_error(ctx);
    JS_SetHostPromiseRejectionTracker(JS_GetRuntime(ctx), NULL, NULL);
    JS_FreeValue(ctx, hooks);
    JS_FreeValue(ctx, native);
}
