/* Runs the first job of the queue. The two commonest kinds are called directly. */

static no_inline JSValue rh_run_other_job(JSContext *ctx, JSJobEntry *job)
{
    JSRuntime *rt = ctx->rt;
    JSValue result = job->job_func(ctx, job->argc, vc(job->argv));
    rh_free_job(rt, job, job->argc);
    return result;
}

int JS_ExecutePendingJob(JSRuntime *rt, JSContext **realm)
{
    if (list_empty(&rt->job_list))
        return stock_JS_ExecutePendingJob(rt, realm);
    JSJobEntry *job = list_entry(rt->job_list.next, JSJobEntry, link);
    JSContext *ctx = job->ctx;
    list_del(&job->link);
    JSValue result;
    if (job->job_func == rh_continue_async_function) {
        result = rh_continue_async_function(ctx, job->argc, vc(job->argv));
    } else if (job->job_func == rh_run_handler && job->argc == RH_DERIVED + 1) {
        result = rh_run_handler(ctx, RH_DERIVED + 1, vc(job->argv));
        rh_free_job(rt, job, RH_DERIVED + 1);
    } else {
        result = rh_run_other_job(ctx, job);
        rh_release(rt, result);
    }
    *realm = ctx;
    return JS_IsException(result) ? -1 : 1;
}
