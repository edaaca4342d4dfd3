/* Makes and frees the runtimes of tests, and compiles sources for them. */
#include "conformance/runner/runtimes.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/runner/statistics.h"
#include "host-shim/ffi/module.h"
#include "quickjs-libc.h"

JSContext *rh_open_test_runtime(const reheat_config *config)
{
    JSRuntime *rt = JS_NewRuntime();
    if (!rt)
        rh_give_up("out of memory");
    reheat_error error;
    if (config && !reheat_attach(rt, config, &error))
        rh_give_up("%s", error.message);
    /* Only an engine that was built with assertions acts on this. */
    JS_SetDumpFlags(rt, JS_ABORT_ON_LEAKS);
    js_std_init_handlers(rt);
    JS_SetModuleLoaderFunc2(rt, NULL, rh_load_module_or_ffi, js_module_check_attributes, NULL);
    JSContext *ctx = JS_NewContext(rt);
    if (!ctx)
        rh_give_up("out of memory");
    return ctx;
}

/* Only the JSON statistics say why functions were declined. */
static void collect_verifier_fault(JSRuntime *rt, rh_jit_work *work)
{
    rh_blob json;
    FILE *stream = rh_must_open_blob(&json);
    reheat_write_stats(rt, REHEAT_STATS_JSON, stream);
    rh_must_close_blob(stream);
    rh_jit_work described = {0};
    rh_read_statistics(&json, &described);
    rh_note_verifier_fault(work, described.verifier_fault);
    free(json.bytes);
}

void rh_collect_jit_work(JSRuntime *rt, rh_jit_work *work)
{
    bool has_declined = false;
    reheat_tier_stats stats;
    for (unsigned i = 0; reheat_get_tier_stats(rt, i, &stats); i++) {
        rh_add_tier_work(work, stats.name, &stats);
        has_declined |= stats.declined > 0;
    }
    if (has_declined)
        collect_verifier_fault(rt, work);
}

void rh_close_test_runtime(JSContext *ctx, rh_jit_work *work)
{
    JSRuntime *rt = JS_GetRuntime(ctx);
    if (work)
        rh_collect_jit_work(rt, work);
    js_std_free_handlers(rt);
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
}

void rh_add_system_modules(JSContext *ctx)
{
    if (!js_init_module_std(ctx, "qjs:std") || !js_init_module_os(ctx, "qjs:os") ||
        !js_init_module_bjson(ctx, "qjs:bjson"))
        rh_give_up("out of memory");
}

static JSValue compile(JSContext *ctx, const rh_test_source *source)
{
    int type = source->is_module ? JS_EVAL_TYPE_MODULE : JS_EVAL_TYPE_GLOBAL;
    JSValue compiled = JS_Eval(ctx, source->text->bytes, source->text->length, source->path,
                               type | JS_EVAL_FLAG_COMPILE_ONLY);
    /* The stock parser leaks an atom on some syntax errors. Leaked objects are still caught. */
    if (JS_IsException(compiled))
        JS_SetDumpFlags(JS_GetRuntime(ctx), 0);
    return compiled;
}

rh_blob rh_save_bytecode(const rh_test_source *source)
{
    JSContext *ctx = rh_open_test_runtime(NULL);
    /* Compiling a module resolves its imports. */
    if (source->is_module)
        rh_add_system_modules(ctx);
    rh_blob bytecode = {0};
    JSValue compiled = compile(ctx, source);
    if (!JS_IsException(compiled)) {
        uint8_t *bytes = JS_WriteObject(ctx, &bytecode.length, compiled, JS_WRITE_OBJ_BYTECODE);
        if (!bytes)
            rh_give_up("JS_WriteObject failed for '%s'", source->path);
        bytecode.bytes = rh_must_allocate(bytecode.length + 1, 1);
        memcpy(bytecode.bytes, bytes, bytecode.length);
        js_free(ctx, bytes);
    }
    JS_FreeValue(ctx, compiled);
    rh_close_test_runtime(ctx, NULL);
    return bytecode;
}

JSValue rh_load_bytecode(JSContext *ctx, const rh_blob *bytecode)
{
    JSValue loaded = JS_ReadObject(ctx, (const uint8_t *)bytecode->bytes, bytecode->length,
                                   JS_READ_OBJ_BYTECODE);
    /* A module that fails to resolve is freed by the engine, whatever its count. */
    return JS_ResolveModule(ctx, loaded) < 0 ? JS_EXCEPTION : loaded;
}

JSValue rh_compile_test_source(JSContext *ctx, const rh_test_source *source, bool through_bytecode)
{
    rh_blob bytecode = through_bytecode ? rh_save_bytecode(source) : (rh_blob){0};
    /* A source that could not be saved is compiled again here, for the sake of its error. */
    JSValue compiled = bytecode.bytes ? rh_load_bytecode(ctx, &bytecode) : compile(ctx, source);
    free(bytecode.bytes);
    return compiled;
}

bool rh_run_pending_jobs(JSContext *ctx)
{
    for (;;) {
        JSContext *job_context;
        int status = JS_ExecutePendingJob(JS_GetRuntime(ctx), &job_context);
        if (status <= 0)
            return status == 0;
    }
}

char *rh_describe_value(JSContext *ctx, JSValueConst value)
{
    const char *text = JS_ToCString(ctx, value);
    if (!text)
        JS_FreeValue(ctx, JS_GetException(ctx));
    char *copy = rh_must_format("%s", text ? text : "a value that has no string form");
    JS_FreeCString(ctx, text);
    return copy;
}
