/* The reheat program: sets up a runtime with the JIT, and runs what the command line names. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "conformance/runner/conform.h"
#include "host-shim/bench/bench.h"
#include "host-shim/cli/allocator.h"
#include "host-shim/cli/control.h"
#include "host-shim/cli/flags.h"
#include "host-shim/cli/huge_pages.h"
#include "host-shim/cli/packer.h"
#include "host-shim/cli/repl.h"
#include "host-shim/cli/standalone.h"
#include "host-shim/cli/stats_report.h"
#include "host-shim/cli/tier_list.h"
#include "host-shim/node/run.h"
#include "host-shim/program/globals.h"
#include "host-shim/program/source.h"
#include "quickjs-libc.h"

/* The engine's worker hooks take no argument, and workers can outlive main, so this is global
 * and never freed. It does not change once it is parsed. */
static rh_options options;

/* A worker's runtime is unattached if its tiers failed to load, and then has no `jit` to offer. */
static _Thread_local bool jit_attached;

static JSRuntime *new_worker_runtime(void)
{
    JSRuntime *rt = rh_new_growing_runtime();
    if (!rt)
        return NULL;
    reheat_error error;
    jit_attached = reheat_attach(rt, options.jit_config, &error);
    if (jit_attached)
        rh_report_stats_of(rt);
    else
        fprintf(stderr, "reheat: a worker runs without the JIT: %s\n", error.message);
    return rt;
}

static JSContext *new_context(JSRuntime *rt)
{
    /* A worker sets its loader after it has made its runtime, so ours is set here. */
    JS_SetModuleLoaderFunc2(rt, NULL, rh_load_carried_module, js_module_check_attributes, NULL);
    JSContext *ctx = rh_new_program_context(rt, &options);
    if (ctx && options.expose_jit && jit_attached && !reheat_expose(ctx)) {
        JS_FreeContext(ctx);
        return NULL;
    }
    return ctx;
}

static JSRuntime *new_main_runtime(void)
{
    JSRuntime *rt = options.trace_allocations ? rh_new_traced_runtime() : rh_new_growing_runtime();
    if (!rt)
        rh_fail_setup("cannot allocate JS runtime");
    reheat_error error;
    jit_attached = reheat_attach(rt, options.jit_config, &error);
    if (!jit_attached) {
        JS_FreeRuntime(rt);
        rh_fail_setup("%s", error.message);
    }
    rh_report_stats_of(rt);
    rh_prepare_stats_report(&options);

    if (options.memory_limit >= 0)
        JS_SetMemoryLimit(rt, options.memory_limit);
    if (options.stack_size >= 0)
        JS_SetMaxStackSize(rt, options.stack_size);
    if (options.dump_flags)
        JS_SetDumpFlags(rt, options.dump_flags);
    js_std_init_handlers(rt);
    JS_SetHostPromiseRejectionTracker(rt, js_std_promise_rejection_tracker, NULL);
    return rt;
}

static bool run_sources(JSContext *ctx)
{
    for (int i = 0; i < options.include_count; i++) {
        if (!rh_run_file(ctx, options.includes[i], RH_SOURCE_SCRIPT))
            return false;
    }
    if (options.expression)
        return rh_run_text(ctx, "<cmdline>", options.source_kind, options.expression);
    if (options.script_argc > 0)
        return rh_run_file(ctx, options.script_argv[0], options.source_kind);
    return true;
}

static bool run_program(JSContext *ctx)
{
    if (options.as_node) {
        rh_run_node_program(ctx, &options);
        return false;
    }
    if (options.file_to_compile)
        return rh_pack_standalone(ctx, &options);
    js_std_add_helpers(ctx, options.script_argc, options.script_argv);
    if (options.is_standalone)
        return rh_run_standalone(ctx) && rh_run_event_loop(ctx);
    if (options.std_globals && !rh_define_std_globals(ctx))
        return false;
    if (!run_sources(ctx))
        return false;
    if (options.interactive || (!options.expression && options.script_argc == 0)) {
        /* A rejected promise must not end the program while the user is still typing. */
        JS_SetHostPromiseRejectionTracker(JS_GetRuntime(ctx), NULL, NULL);
        if (!options.std_globals && !rh_define_std_globals(ctx))
            return false;
        rh_run_repl(ctx);
    }
    return rh_run_event_loop(ctx);
}

static void print_memory_usage(JSRuntime *rt)
{
    JSMemoryUsage usage;
    JS_ComputeMemoryUsage(rt, &usage);
    JS_DumpMemoryUsage(stdout, &usage, rt);
}

/* Lowers *best_ms to the time since *start, and starts the next lap. */
static void end_lap(clock_t *start, double *best_ms)
{
    clock_t now = clock();
    *best_ms = fmin(*best_ms, 1e3 * (double)(now - *start) / CLOCKS_PER_SEC);
    *start = now;
}

/* What qjs adds for -q with -d: the best times to make and free a runtime and a context. */
static void print_instantiation_times(void)
{
    double ms[] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int round = 0; round < 100; round++) {
        clock_t start = clock();
        JSRuntime *rt = JS_NewRuntime();
        end_lap(&start, &ms[0]);
        JSContext *ctx = rt ? JS_NewContext(rt) : NULL;
        if (!ctx)
            rh_fail_setup("cannot allocate JS context");
        end_lap(&start, &ms[1]);
        JS_FreeContext(ctx);
        end_lap(&start, &ms[2]);
        JS_FreeRuntime(rt);
        end_lap(&start, &ms[3]);
    }
    printf("\nInstantiation times (ms): %.3f = %.3f+%.3f+%.3f+%.3f\n",
           ms[0] + ms[1] + ms[2] + ms[3], ms[0], ms[1], ms[2], ms[3]);
}

/* `run` is not here: it shares the flags and the runtime of the program itself. */
static const struct subcommand {
    const char *name;
    int (*main)(int argc, char **argv);
} subcommands[] = {
    {"bench", rh_bench_main},
    {"conform", rh_conform_main},
    {"control", rh_control_main},
    {"tiers", rh_tiers_main},
};

int main(int argc, char **argv)
{
    bool is_standalone = rh_start_standalone();
    bool has_subcommands = argc > 1 && !is_standalone && !rh_is_named_qjs(argv[0]);
    for (size_t i = 0; has_subcommands && i < sizeof subcommands / sizeof *subcommands; i++) {
        if (strcmp(argv[1], subcommands[i].name) == 0)
            return subcommands[i].main(argc - 1, argv + 1);
    }

    rh_parse_options(&options, argc, argv, is_standalone);
    /* A tool's heap soon grows large, and its run is short enough for the faults to count. */
    rh_use_huge_pages_beyond((size_t)(options.as_node ? 8 : 32) << 20);
    js_std_set_worker_new_runtime_func(new_worker_runtime);
    js_std_set_worker_new_context_func(new_context);
    JSRuntime *rt = new_main_runtime();
    JSContext *ctx = new_context(rt);
    if (!ctx)
        rh_fail_setup("cannot allocate JS context");

    bool succeeded = options.quit || run_program(ctx);
    if (succeeded && options.dump_memory)
        print_memory_usage(rt);
    bool reported = rh_write_stats_report();
    js_std_free_handlers(rt);
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);

    if (options.quit && options.dump_memory)
        print_instantiation_times();
    if (!succeeded)
        return EXIT_FAILURE;
    return reported ? EXIT_SUCCESS : RH_EXIT_SETUP_FAILED;
}
