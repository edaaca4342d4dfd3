#include "tiers/optimizing/pipeline.h"

#include <string.h>
#include <time.h>

#include "support/text.h"
#include "tiers/optimizing/builder/builder.h"
#include "tiers/optimizing/emit/emit.h"
#include "tiers/optimizing/ir/text.h"
#include "tiers/optimizing/passes/passes.h"

static const rh_phase phases[] = {
    {"build", rh_build_graph, RH_ALWAYS, false},
    {"phis", rh_remove_redundant_phis, RH_ALWAYS, false},
    {"dead-code", rh_remove_dead_code, RH_ALWAYS, false},
    {"create-lowering", rh_lower_creates, RH_PASS_CREATE_LOWERING, false},
    {"truncation", rh_truncate_arithmetic, RH_PASS_TRUNCATION, false},
    {"ranges", rh_analyze_ranges, RH_PASS_RANGES, false},
    {"narrowing", rh_narrow_states, RH_PASS_NARROWING, false},
    {"dead-code", rh_remove_dead_code, RH_ALWAYS, false},
    {"cold-blocks", rh_move_cold_blocks, RH_PASS_COLD_BLOCKS, false},
    {"refcounts", rh_place_refcounts, RH_ALWAYS, true},
    {"emit", rh_emit_code, RH_ALWAYS, true},
};

enum {
    /* From here on, no phase asks the host for anything but memory. */
    FIRST_DETACHED_PHASE = 4,
};

const rh_phase *rh_find_phase(const char *name)
{
    for (size_t i = 0; i < RH_COUNT_OF(phases); i++) {
        if (!strcmp(phases[i].name, name))
            return &phases[i];
    }
    return NULL;
}

static void verify(const rh_job *job, const rh_phase *phase)
{
    const char *fault = rh_verify_graph(&job->graph);
    if (!fault && phase->has_refcounts)
        fault = rh_verify_ownership(&job->graph);
    if (!fault)
        return;
    rh_text reason = {.arena = job->graph.arena};
    rh_text_append(&reason, RH_FAULT "after %s: %s", phase->name, fault);
    rh_arena_fail(job->graph.arena, reason.characters);
}

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* The listing is in the artifact at once, so that the host has it even if a verifier objects. */
static void run_and_list(rh_job *job, const rh_phase *phase, rh_text *listing)
{
    rh_text traffic = {.arena = job->graph.arena};
    job->traffic = &traffic;
    double start = microseconds();
    phase->run(job);
    rh_text_append(listing, "# after %s (%.0f us)\n", phase->name, microseconds() - start);
    job->traffic = NULL;
    if (phase->run != rh_emit_code)
        rh_text_append(listing, "%s", rh_print_graph(&job->graph));
    else if (traffic.length)
        rh_text_append(listing, "%s", traffic.characters);
    job->artifact->listing = listing->characters;
}

static void run_phases(rh_job *job, const rh_phase *first, const rh_phase *end)
{
    for (const rh_phase *phase = first; phase < end; phase++) {
        if (phase->needs != RH_ALWAYS && !rh_is_enabled(job, phase->needs))
            continue;
        if (job->verifies)
            rh_spoil(&job->phase_memory);
        rh_recycle(&job->phase_memory, job->graph.arena);
        if (job->lists_phases)
            run_and_list(job, phase, &job->listing);
        else
            phase->run(job);
        /* Emission leaves the graph as it is, and has a checker of its own. */
        if (job->verifies && phase->run != rh_emit_code)
            verify(job, phase);
    }
}

void rh_begin_pipeline(rh_job *job)
{
    assert(phases[FIRST_DETACHED_PHASE - 1].run == rh_lower_creates);
    job->graph.phase_arena = &job->phase_memory.arena;
    job->listing = (rh_text){.arena = job->graph.arena};
    run_phases(job, phases, phases + FIRST_DETACHED_PHASE);
}

void rh_finish_pipeline(rh_job *job)
{
    run_phases(job, phases + FIRST_DETACHED_PHASE, phases + RH_COUNT_OF(phases));
    if ((job->request->flags & RH_REQUEST_LISTING) && !job->lists_phases)
        job->artifact->listing = rh_print_graph(&job->graph);
    job->artifact->counters = job->counters;
}
