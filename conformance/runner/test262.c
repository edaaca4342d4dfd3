/* Runs a test as test262's INTERPRETING.md prescribes, or in the warm mode as a function.
 *
 * Feedback belongs to bytecode, so a tier only speculates if the same bytecode runs again. The
 * warm mode makes the test the body of a function and calls that for several rounds. The first
 * round decides whether the test passes. Later ones may fail because of what it left behind, so
 * their exceptions are only printed, to be compared with the interpreter's. */
#include "conformance/runner/test262.h"

#include <stdlib.h>
#include <string.h>

#include "conformance/runner/metadata.h"
#include "conformance/runner/realm.h"
#include "conformance/runner/runtimes.h"
#include "quickjs-libc.h"

typedef struct test_run {
    const rh_conform_settings *settings;
    const rh_suite_test *test;
    rh_test_variant variant;
    rh_blob text;
    rh_test_metadata metadata;
    JSContext *ctx;
    rh_test262_host host;
    const char *phase; /* as a negative test would name the one under way */
    unsigned round;    /* from 0 */
    rh_run_reply *reply;
} test_run;

static JSModuleDef *load_module(JSContext *ctx, const char *name, void *opaque,
                                JSValueConst attributes)
{
    test_run *run = opaque;
    /* The engine parses a module and loads its imports in one call, so only this tells when. */
    if (strcmp(run->phase, "parse") == 0)
        run->phase = "resolution";
    /* Code from eval has no folder of its own, and imports from the test's. */
    const char *slash = strchr(name, '/') ? NULL : strrchr(run->test->path, '/');
    int folder_length = slash ? (int)(slash - run->test->path) + 1 : 0;
    char *path = rh_must_format("%.*s%s", folder_length, run->test->path, name);
    JSModuleDef *module = js_module_loader(ctx, path, NULL, attributes);
    free(path);
    return module;
}

static bool is_expected_error(const test_run *run, JSValueConst exception)
{
    const rh_test_metadata *metadata = &run->metadata;
    if (!metadata->negative_type || !JS_IsObject(exception) ||
        strcmp(metadata->negative_phase, run->phase) != 0)
        return false;
    JSValue constructor = JS_GetPropertyStr(run->ctx, exception, "constructor");
    JSValue name = JS_GetPropertyStr(run->ctx, constructor, "name");
    char *type = rh_describe_value(run->ctx, name);
    bool matches = strcmp(type, metadata->negative_type) == 0;
    free(type);
    JS_FreeValue(run->ctx, name);
    JS_FreeValue(run->ctx, constructor);
    return matches;
}

static void judge_exception(test_run *run)
{
    const rh_test_metadata *metadata = &run->metadata;
    JSValue exception = JS_GetException(run->ctx);
    char *description = rh_describe_value(run->ctx, exception);
    printf("[round %u threw] %s\n", run->round + 1, description);
    if (run->round == 0 && !metadata->negative_phase)
        rh_fail_run(run->reply, "%s", description);
    else if (run->round == 0 && !is_expected_error(run, exception))
        rh_fail_run(run->reply, "expected a %s in the %s phase, but the %s phase threw %s",
                    metadata->negative_type ? metadata->negative_type : "named error",
                    metadata->negative_phase, run->phase, description);
    free(description);
    JS_FreeValue(run->ctx, exception);
}

static void judge_completion(test_run *run)
{
    const rh_test_metadata *metadata = &run->metadata;
    if (metadata->negative_phase)
        rh_fail_run(run->reply, "expected an error in the %s phase, but nothing was thrown",
                    metadata->negative_phase);
    else if (metadata->is_async && run->host.async_failure)
        rh_fail_run(run->reply, "%s", run->host.async_failure);
    else if (metadata->is_async && !run->host.async_complete)
        rh_fail_run(run->reply, "$DONE was never called");
}

/* Returns false, with an exception pending, unless a module's evaluation has succeeded. */
static bool module_was_evaluated(JSContext *ctx, JSValueConst promise)
{
    JSPromiseStateEnum state = JS_PromiseState(ctx, promise);
    if (state == JS_PROMISE_REJECTED)
        JS_Throw(ctx, JS_PromiseResult(ctx, promise));
    else if (state == JS_PROMISE_PENDING)
        JS_ThrowInternalError(ctx, "the module awaits a promise that never settles");
    return state == JS_PROMISE_FULFILLED;
}

/* Consumes what the test's body gave, and runs the jobs that it queued. */
static void finish_round(test_run *run, JSValue result)
{
    bool completed = !JS_IsException(result) && rh_run_pending_jobs(run->ctx) &&
                     (!run->metadata.is_module || module_was_evaluated(run->ctx, result));
    if (!completed)
        judge_exception(run);
    else if (run->round == 0)
        judge_completion(run);
    JS_FreeValue(run->ctx, result);
}

static JSValue compile_between(test_run *run, const char *before, const char *after)
{
    rh_blob text;
    FILE *stream = rh_must_open_blob(&text);
    fputs(before, stream);
    if (run->variant == RH_VARIANT_STRICT)
        fputs("\"use strict\";\n", stream);
    fwrite(run->text.bytes, 1, run->text.length, stream);
    fputs(after, stream);
    rh_must_close_blob(stream);
    rh_test_source source = {run->test->path, &text, run->metadata.is_module};
    JSValue compiled = rh_compile_test_source(run->ctx, &source, run->settings->through_bytecode);
    free(text.bytes);
    return compiled;
}

static void run_once(test_run *run)
{
    run->phase = "parse";
    JSValue result = compile_between(run, "", "");
    if (!JS_IsException(result)) {
        /* A module's own errors reject its promise, so what it throws here is from linking. */
        run->phase = run->metadata.is_module ? "resolution" : "runtime";
        result = JS_EvalFunction(run->ctx, result);
    }
    if (!JS_IsException(result))
        run->phase = "runtime";
    finish_round(run, result);
}

bool rh_can_repeat_test(const rh_blob *text, const rh_test_metadata *metadata)
{
    if (metadata->is_module || metadata->is_raw)
        return false;
    if (metadata->negative_phase && strcmp(metadata->negative_phase, "runtime") != 0)
        return false;
    /* Later rounds of these would vary by chance: agents would race with those of the round
     * before, and the fixture's reading of the clock would show in a failed assertion. */
    return !rh_blob_has(text, "$262.agent.start") &&
           !rh_blob_has(text, "await-import-evaluation_FIXTURE");
}

/* Returns false, having run nothing, if the test is not valid as the body of a function. */
static bool try_run_in_rounds(test_run *run)
{
    JSContext *ctx = run->ctx;
    run->phase = "runtime";
    JSValue script = compile_between(run, "(function () {", "\n})");
    if (JS_IsException(script)) {
        JS_FreeValue(ctx, JS_GetException(ctx));
        return false;
    }
    JSValue body = JS_EvalFunction(ctx, script);
    JSValue global = JS_GetGlobalObject(ctx);
    for (; run->round < run->settings->rounds; run->round++)
        finish_round(run, JS_Call(ctx, body, global, 0, NULL));
    JS_FreeValue(ctx, global);
    JS_FreeValue(ctx, body);
    return true;
}

static bool include_harness(test_run *run, rh_harness_cache *harness)
{
    const rh_test_metadata *metadata = &run->metadata;
    const char *checkout = run->test->checkout;
    if (metadata->is_raw)
        return true;
    bool included = rh_include_harness_file(harness, run->ctx, checkout, "assert.js") &&
                    rh_include_harness_file(harness, run->ctx, checkout, "sta.js");
    if (included && metadata->is_async)
        included = rh_include_harness_file(harness, run->ctx, checkout, "doneprintHandle.js");
    for (size_t i = 0; included && i < metadata->include_count; i++)
        included = rh_include_harness_file(harness, run->ctx, checkout, metadata->includes[i]);
    return included;
}

void rh_run_test262_test(const rh_conform_plan *plan, const rh_run_order *order,
                         rh_harness_cache *harness, rh_run_reply *reply)
{
    const reheat_config *config = plan->matrix.rows[order->row].config;
    test_run run = {
        .settings = &plan->settings,
        .test = &plan->suite.tests[order->test],
        .variant = order->variant,
        .ctx = rh_open_test_runtime(config),
        .host = {.agents = rh_new_agent_group(config)},
        .phase = "harness",
        .reply = reply,
    };
    run.text = rh_must_read(run.test->path);
    rh_parse_test_metadata(&run.metadata, &run.text);
    JSRuntime *rt = JS_GetRuntime(run.ctx);
    JS_SetCanBlock(rt, !run.metadata.cannot_block);
    JS_SetModuleLoaderFunc2(rt, NULL, load_module, NULL, &run);
    rh_furnish_test262_realm(run.ctx, &run.host);

    if (!include_harness(&run, harness))
        judge_exception(&run);
    else if (run.settings->rounds == 1 || !rh_can_repeat_test(&run.text, &run.metadata) ||
             !try_run_in_rounds(&run))
        run_once(&run);

    rh_finish_agent_group(run.host.agents, reply);
    rh_close_test_runtime(run.ctx, &reply->work);
    free(run.host.async_failure);
    rh_free_test_metadata(&run.metadata);
    free(run.text.bytes);
}
