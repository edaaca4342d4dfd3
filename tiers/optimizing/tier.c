/* The optimizing tier's table, and its pipeline. */
#include "support/text.h"
#include "tiers/optimizing/ir/text.h"
#include "tiers/optimizing/optimizing.h"

enum {
    /* Beyond this, compiling takes longer than it is likely to save. */
    MAX_INSTRUCTIONS = 60000,
    /* Each frame state looks at every variable. */
    MAX_INSTRUCTIONS_TIMES_VARIABLES = 1 << 25,
};

#ifdef NDEBUG
#define VERIFIES false
#else
#define VERIFIES true
#endif

static void verify(const rh_job *job, const char *(*verifier)(const rh_graph *))
{
    /* A run that tests exits is a run that wants faults found. */
    bool is_wanted = VERIFIES || (job->request->flags & RH_REQUEST_STRESS_EXITS);
    const char *fault = is_wanted ? verifier(&job->graph) : NULL;
    if (!fault)
        return;
    rh_text reason = {.arena = job->graph.arena};
    rh_text_append(&reason, RH_FAULT "%s", fault);
    rh_arena_fail(job->graph.arena, reason.characters);
}

static void run_pass(rh_job *job, void (*pass)(rh_job *))
{
    pass(job);
    verify(job, rh_verify_graph);
}

static void optimize(rh_job *job, rh_artifact *artifact)
{
    run_pass(job, rh_build_graph);
    run_pass(job, rh_remove_redundant_phis);
    run_pass(job, rh_remove_dead_code);
    if (rh_is_enabled(job, RH_PASS_TRUNCATION)) {
        run_pass(job, rh_truncate_arithmetic);
        run_pass(job, rh_remove_dead_code);
    }
    run_pass(job, rh_place_refcounts);
    verify(job, rh_verify_ownership);
    if (job->request->flags & RH_REQUEST_LISTING)
        artifact->listing = rh_print_graph(&job->graph);
    rh_emit_code(job, artifact);
    artifact->counters = job->counters;
}

static const char *compile(const rh_host *host, const rh_request *request, rh_artifact *artifact)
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
    rh_arena arena = {.supply = (void *(*)(void *, size_t))host->allocate,
                      .context = request->compilation};
    if (setjmp(arena.on_failure))
        return arena.failure;
    rh_job *job = RH_NEW(&arena, rh_job, 1);
    *job = (rh_job){.host = host,
                    .request = request,
                    .graph.arena = &arena,
                    .disabled_passes = request->disabled_passes,
                    .stack_start = (uintptr_t)__builtin_frame_address(0)};
    optimize(job, artifact);
    return NULL;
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
    };
    bool knows_enough = host->size >= sizeof(rh_host) && host->layout->size >= sizeof(rh_layout);
    return host->abi_major == RH_ABI_MAJOR && knows_enough ? &tier : NULL;
}
