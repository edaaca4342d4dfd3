/* Gives a program the modules, helpers and event loop that it has in qjs, and runs it. */
#include "conformance/runner/program.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "conformance/runner/runtimes.h"
#include "host-shim/ffi/module.h"
#include "host-shim/program/globals.h"
#include "quickjs-libc.h"

/* Exit handlers and the engine's hooks for os.Worker take no argument. */
static struct {
    const reheat_config *config;
    void (*send_reply)(const rh_run_reply *reply);
    pthread_t thread;
    JSRuntime *live_runtime;
    rh_run_reply reply;
} program;

static void reply_at_exit(void)
{
    program.reply.called_exit = program.live_runtime != NULL;
    if (program.live_runtime && pthread_equal(pthread_self(), program.thread))
        rh_collect_jit_work(program.live_runtime, &program.reply.work);
    program.send_reply(&program.reply);
}

static void furnish_context(JSContext *ctx)
{
    static const JSCFunctionListEntry gc = JS_CFUNC_DEF("gc", 0, rh_collect_garbage);
    rh_add_system_modules(ctx);
    JSValue global = JS_GetGlobalObject(ctx);
    if (JS_SetPropertyFunctionList(ctx, global, &gc, 1) < 0)
        rh_give_up("cannot define gc");
    JS_FreeValue(ctx, global);
}

static JSRuntime *new_worker_runtime(void)
{
    JSRuntime *rt = JS_NewRuntime();
    reheat_error error;
    if (rt && !reheat_attach(rt, program.config, &error))
        rh_give_up("%s", error.message);
    return rt;
}

static JSContext *new_worker_context(JSRuntime *rt)
{
    JS_SetModuleLoaderFunc2(rt, NULL, rh_load_module_or_ffi, js_module_check_attributes, NULL);
    JSContext *ctx = JS_NewContext(rt);
    if (ctx)
        furnish_context(ctx);
    return ctx;
}

/* The engine's own guess is a module whenever that parses, which would make sloppy code strict. */
bool rh_is_module(const char *path, const rh_blob *text)
{
    if (strcmp(strrchr(path, '.'), ".mjs") == 0)
        return true;
    rh_blob as_script = rh_save_bytecode(&(rh_test_source){.path = path, .text = text});
    bool is_script = as_script.bytes != NULL;
    free(as_script.bytes);
    return !is_script && JS_DetectModule(text->bytes, text->length);
}

static JSValue evaluate(JSContext *ctx, const char *path, bool through_bytecode)
{
    rh_blob text = rh_must_read(path);
    bool is_module = rh_is_module(path, &text);
    rh_test_source source = {path, &text, is_module};
    JSValue compiled = rh_compile_test_source(ctx, &source, through_bytecode);
    free(text.bytes);
    if (JS_IsException(compiled))
        return compiled;
    if (!is_module)
        return JS_EvalFunction(ctx, compiled);
    if (js_module_set_import_meta(ctx, compiled, true, true) < 0) {
        JS_FreeValue(ctx, compiled);
        return JS_EXCEPTION;
    }
    return js_std_await(ctx, JS_EvalFunction(ctx, compiled));
}

static void report_exception(JSContext *ctx)
{
    JSValue exception = JS_GetException(ctx);
    char *description = rh_describe_value(ctx, exception);
    rh_fail_run(&program.reply, "%s", description);
    free(description);
    JS_Throw(ctx, exception);
    js_std_dump_error(ctx);
}

void rh_run_test_program(const rh_conform_plan *plan, const rh_run_order *order,
                         void (*send_reply)(const rh_run_reply *reply))
{
    char *path = plan->suite.tests[order->test].path;
    program.config = plan->matrix.rows[order->row].config;
    program.send_reply = send_reply;
    program.thread = pthread_self();
    JSContext *ctx = rh_open_test_runtime(program.config);
    program.live_runtime = JS_GetRuntime(ctx);
    atexit(reply_at_exit);

    js_std_set_worker_new_runtime_func(new_worker_runtime);
    js_std_set_worker_new_context_func(new_worker_context);
    JS_SetHostPromiseRejectionTracker(program.live_runtime, js_std_promise_rejection_tracker, NULL);
    furnish_context(ctx);
    js_std_add_helpers(ctx, 1, &path);

    JSValue result = evaluate(ctx, path, plan->settings.through_bytecode);
    bool threw = JS_IsException(result);
    JS_FreeValue(ctx, result);
    if (threw || js_std_loop(ctx) != 0)
        report_exception(ctx);

    program.live_runtime = NULL;
    rh_close_test_runtime(ctx, &program.reply.work);
    exit(EXIT_SUCCESS);
}
