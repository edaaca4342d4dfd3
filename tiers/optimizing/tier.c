/* The optimizing tier's table, and its limits. */
#include "tiers/optimizing/pipeline.h"

enum {
    /* Beyond this, compiling takes longer than it is likely to save. */
    MAX_INSTRUCTIONS = 60000,
    /* Each frame state looks at every variable. */
    MAX_INSTRUCTIONS_TIMES_VARIABLES = 1 << 25,
    /* The limit of rh_spend. The first part allows for all that may be inlined. */
    WORK_FOR_ANY_FUNCTION = 5000000,
    WORK_PER_INSTRUCTION = 1000,
    /* A smaller graph is finished in about the time that it takes to wake another thread. */
    FEWEST_NODES_HANDED_OVER = 100,
};

#ifdef NDEBUG
#define VERIFIES false
#else
#define VERIFIES true
#endif

static const char *finish(void *rest)
{
    rh_job *job = rest;
    if (setjmp(job->graph.arena->on_failure))
        return job->graph.arena->failure;
    job->stack_start = (uintptr_t)__builtin_frame_address(0);
    rh_finish_pipeline(job);
    return NULL;
}

static const char *build_graph(rh_job *job)
{
    if (setjmp(job->graph.arena->on_failure))
        return job->graph.arena->failure;
    job->stack_start = (uintptr_t)__builtin_frame_address(0);
    rh_begin_pipeline(job);
    return NULL;
}

static const char *begin(const rh_host *host, const rh_request *request, rh_artifact *artifact,
                         void **rest)
{
    uint64_t instructions = request->function->instruction_count;
    if (instructions > MAX_INSTRUCTIONS ||
        instructions * request->function->variable_count > MAX_INSTRUCTIONS_TIMES_VARIABLES)
        return "the function is too large to optimize";
    bool is_osr =
        request->entry != RH_NO_INSTRUCTION &&
        (request->function->instructions[request->entry].flags & RH_INSTRUCTION_LOOP_HEADER);
    if (is_osr && (request->disabled_passes >> RH_PASS_OSR & 1))
        return "osr is off";
    rh_arena *arena = host->allocate(request->compilation, sizeof(*arena));
    rh_job *job = host->allocate(request->compilation, sizeof(*job));
    if (!arena || !job)
        return "out of memory";
    *arena = (rh_arena){.supply = (void *(*)(void *, size_t))host->allocate,
                        .context = request->compilation};
    *job = (rh_job){
        .host = host,
        .request = request,
        .artifact = artifact,
        .graph = {.arena = arena,
                  .work_limit = WORK_FOR_ANY_FUNCTION + WORK_PER_INSTRUCTION * instructions},
        .disabled_passes = request->disabled_passes};
    job->verifies = VERIFIES || (request->flags & (RH_REQUEST_VERIFY | RH_REQUEST_STRESS_EXITS));
    job->lists_phases = request->flags & RH_REQUEST_LIST_PASSES;
    const char *failure = build_graph(job);
    if (failure)
        return failure;
    if (job->graph.nodes.count < FEWEST_NODES_HANDED_OVER && !(request->flags & RH_REQUEST_VERIFY))
        return finish(job);
    *rest = job;
    return NULL;
}

static const char *compile(const rh_host *host, const rh_request *request, rh_artifact *artifact)
{
    void *rest = NULL;
    const char *failure = begin(host, request, artifact, &rest);
    return rest ? finish(rest) : failure;
}

#define AS_PASS_NAME(id, name) name,
#define AS_COUNTER_NAME(name) #name,

const rh_tier *rh_tier_entry(const rh_host *host)
{
    static const char *const passes[] = {RH_OPTIONAL_PASSES(AS_PASS_NAME) NULL};
    static const char *const counters[] = {RH_COUNTERS(AS_COUNTER_NAME) NULL};
    static const rh_tier tier = {
        .size = sizeof(tier),
        .abi_major = RH_ABI_MAJOR,
        .name = "optimizing",
        .version = "0.1.0",
        .role = RH_ROLE_OPTIMIZING,
        .threshold = 2000,
        .passes = passes,
        .counters = counters,
        .compile = compile,
        .begin = begin,
        .finish = finish,
    };
    bool knows_enough = host->size >= sizeof(rh_host) && host->layout->size >= sizeof(rh_layout);
    return host->abi_major == RH_ABI_MAJOR && knows_enough ? &tier : NULL;
}
