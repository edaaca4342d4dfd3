/* Finishes compilations on another thread.
 *
 * The tier builds its graph on the script's thread, since its questions change the heap. From then
 * on the job holds all that the code will refer to, and hears of facts that change, as code does.
 * The code is installed on the script's thread too, unless a fact has changed by then. */

enum {
    RH_MOST_BACKGROUND_JOBS = 8,
    RH_MOST_WAITING_BYTES = 512 * 1024,
};

typedef struct rh_background_job {
    rh_task task;
    struct rh_background_job *next;
    rh_attempt attempt;
    void *rest;
    size_t graph_bytes; /* of scratch memory, when it was handed over */
    uint64_t nanoseconds;
} rh_background_job;

static void rh_run_background_job(rh_task *task)
{
    rh_background_job *job = container_of(task, rh_background_job, task);
    uint64_t start = js__hrtime_ns();
    job->attempt.failure = job->attempt.tier->module.tier->finish(job->rest);
    job->nanoseconds = js__hrtime_ns() - start;
}

/* Each job that waits holds its whole graph, so few large ones may. */
static bool rh_is_background_full(const rh_jit *jit)
{
    unsigned count = 0;
    size_t bytes = 0;
    for (const rh_background_job *job = jit->background_jobs; job; job = job->next) {
        count++;
        bytes += job->graph_bytes;
    }
    return count == RH_MOST_BACKGROUND_JOBS || bytes > RH_MOST_WAITING_BYTES;
}

/* NULL unless the runtime's one optimizing tier can work in the background. Scratch memory there
 * would be outside a memory limit. */
static rh_loaded_tier *rh_tier_for_background(const rh_jit *jit)
{
    if (!(jit->config->uses_background || (jit->config->stress & RH_STRESS_BACKGROUND)) ||
        jit->rt->malloc_state.malloc_limit || jit->rt->in_free)
        return NULL;
    rh_loaded_tier *only = NULL;
    for (unsigned i = 0; i < jit->tiers.count; i++) {
        if (jit->tiers.tiers[i]->role != RH_ROLE_OPTIMIZING)
            continue;
        if (only)
            return NULL;
        only = jit->tiers.tiers[i];
    }
    const rh_tier *table = only ? only->module.tier : NULL;
    bool is_able = table && table->size >= offsetof(rh_tier, finish) + sizeof(table->finish) &&
                   table->begin && table->finish &&
                   only->stats.compiled + RH_MOST_BACKGROUND_JOBS < only->compile_limit;
    return is_able ? only : NULL;
}

/* Returns the code if the work could not be handed over, and has been done here. Otherwise returns
 * NULL, and unless the tier has declined, the unit is awaiting its code. */
static rh_code *rh_compile_in_background(const rh_order *order, rh_loaded_tier *tier)
{
    RH_KEEP_ERRNO;
    rh_unit *unit = order->unit;
    rh_jit *jit = unit->jit;
    rh_background_job *job = rh_allocate(jit, sizeof(*job));
    if (!job)
        return rh_compile_in_role(order, RH_ROLE_OPTIMIZING);
    rh_start_attempt(&job->attempt, order, tier, &job->rest);
    job->task.run = rh_run_background_job;
    job->graph_bytes = job->attempt.compilation.scratch.taken;
    bool has_rest = !job->attempt.failure && job->rest;
    if (has_rest && !job->attempt.compilation.is_spoiled &&
        rh_hand_over(&jit->worker, &job->task)) {
        JS_REF_COUNT(unit->bytecode)++;
        unit->is_awaiting_code = true;
        unit->awaited_serial = rh_serial_of(&job->attempt.request);
        rh_background_job **end = &jit->background_jobs;
        while (*end)
            end = &(*end)->next;
        *end = job;
        return NULL;
    }
    if (has_rest && !job->attempt.compilation.is_spoiled)
        rh_run_background_job(&job->task);
    tier->compile_ms += (double)job->nanoseconds / 1e6;
    rh_code *code;
    reheat_error why;
    bool has_code = rh_end_attempt(&job->attempt, &code, &why);
    rh_deallocate(jit, job);
    return has_code ? code : NULL;
}

/* Ends the oldest job, which is no longer pending, and gives its order. Returns its code, or NULL.
 * The caller gets the job's reference to the function. */
static rh_code *rh_end_background_job(rh_jit *jit, rh_order *order)
{
    RH_KEEP_ERRNO;
    rh_background_job *job = jit->background_jobs;
    rh_attempt *attempt = &job->attempt;
    jit->background_jobs = job->next;
    *order = attempt->order;
    order->unit->is_awaiting_code = false;
    if (rh_state_of_task(&job->task) == RH_TASK_LOST) {
        /* The list of its scratch memory may be half changed, so that is left where it is. */
        attempt->compilation.scratch = (rh_scratch){0};
        attempt->artifact = (rh_artifact){0};
        attempt->failure = "the process forked while it was made";
        attempt->compilation.is_spoiled = true;
    } else if (!attempt->failure && !rh_has_stack_for(jit, RH_STACK_FOR_CHORES)) {
        attempt->failure = rh_too_little_stack;
        attempt->compilation.is_spoiled = true;
    }
    attempt->tier->compile_ms += (double)job->nanoseconds / 1e6;
    rh_code *code;
    reheat_error why;
    bool has_code = rh_end_attempt(attempt, &code, &why);
    rh_deallocate(jit, job);
    return has_code ? code : NULL;
}

/* Under stress, a job is ready at seeded moments, however fast the other thread is. */
static bool rh_is_background_job_ready(rh_jit *jit, bool waits)
{
    const rh_background_job *job = jit->background_jobs;
    if (!job || (!waits && jit->config->stress && rh_next_random(jit) % 4))
        return false;
    if (waits || jit->config->stress)
        rh_wait_for_task(&jit->worker, &job->task);
    return rh_state_of_task(&job->task) != RH_TASK_PENDING;
}
