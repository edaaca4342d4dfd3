/* One compilation: what every layer of the optimizing tier is given to work on. */
#ifndef RH_OPTIMIZING_JOB_H
#define RH_OPTIMIZING_JOB_H

#include "support/recycler.h"
#include "support/text.h"
#include "tiers/optimizing/ir/graph.h"

/* What users may turn off. */
#define RH_OPTIONAL_PASSES(X)                           \
    X(OSR, "osr")                                       \
    X(INLINING, "inlining")                             \
    X(BUILTINS, "builtins")                             \
    X(CONTEXT_SPECIALIZATION, "context-specialization") \
    X(CONTEXT_RELAXATION, "context-relaxation")         \
    X(ESCAPE_ANALYSIS, "escape-analysis")               \
    X(CREATE_LOWERING, "create-lowering")               \
    X(VALUE_NUMBERING, "value-numbering")               \
    X(LOOP_PEELING, "loop-peeling")                     \
    X(SWITCH_TABLES, "switch-tables")                   \
    X(TRUNCATION, "truncation")                         \
    X(BORROWING, "borrowing")                           \
    X(RANGES, "ranges")                                 \
    X(NARROWING, "narrowing")                           \
    X(COLD_BLOCKS, "cold-blocks")                       \
    X(COALESCING, "coalescing")                         \
    X(REGISTER_PLANNING, "register-planning")           \
    X(LOAD_FOLDING, "load-folding")                     \
    X(THREADING, "threading")

/* Each counts real changes to the graph. */
#define RH_COUNTERS(X)            \
    X(calls_inlined)              \
    X(builtins_inlined)           \
    X(context_loads_folded)       \
    X(context_accesses_shortened) \
    X(contexts_relaxed)           \
    X(allocations_removed)        \
    X(allocations_inlined)        \
    X(throws_caught)              \
    X(checks_removed)             \
    X(loads_removed)              \
    X(loops_peeled)               \
    X(switch_tables)              \
    X(overflow_checks_removed)    \
    X(values_borrowed)            \
    X(bounds_checks_removed)      \
    X(bounds_checks_hoisted)      \
    X(exits_narrowed)             \
    X(cold_blocks)                \
    X(phi_inputs_coalesced)       \
    X(loads_folded)               \
    X(branches_threaded)          \
    X(keys_indexed)

#define RH_AS_PASS(id, name) RH_PASS_##id,
typedef enum rh_pass {
    RH_OPTIONAL_PASSES(RH_AS_PASS) RH_PASS_COUNT
} rh_pass;

_Static_assert(RH_PASS_COUNT <= 32, "a request has 32 bits for the passes that are off");

#define RH_AS_COUNTER(name) RH_COUNTER_##name,
typedef enum rh_counter {
    RH_COUNTERS(RH_AS_COUNTER) RH_COUNTER_COUNT
} rh_counter;

typedef struct rh_job {
    const rh_host *host;
    const rh_request *request;
    rh_artifact *artifact;
    rh_graph graph;
    uint32_t disabled_passes;
    bool verifies;     /* after every phase */
    bool lists_phases; /* the listing has the graph after every phase, and not only the last */
    rh_recycler phase_memory; /* behind graph.phase_arena */
    rh_text listing;
    rh_text *traffic; /* if given, gets a line for each spill, reload and move between blocks */
    uint32_t counters[RH_COUNTER_COUNT];
    rh_recipe text_recipe; /* for RH_NODE_JOINS */
    bool lacks_cells;      /* see RH_RECORD_LACKS_CELLS */
    uintptr_t stack_start; /* where the machine stack stood when the compilation began */
} rh_job;

/* Starts the reason for declining when the tier has found a mistake in its own work. */
#define RH_FAULT "verifier: "

/* Loops, inlined calls and virtual things that refer to others are built by recursion. Each level
 * checks this budget, and 16 KiB more cover what is called between two checks. The host relies on
 * the sum: it does not compile with less stack than that. */
enum {
    RH_STACK_BUDGET = 48 * 1024,
};

static inline uintptr_t rh_stack_used(const rh_job *job)
{
    return job->stack_start - (uintptr_t)__builtin_frame_address(0);
}

/* For recursion that can be done without, such as inlining. */
static inline bool rh_has_stack_to_spare(const rh_job *job)
{
    return rh_stack_used(job) < RH_STACK_BUDGET * 2 / 3;
}

static inline void rh_check_stack(const rh_job *job)
{
    if (rh_stack_used(job) > RH_STACK_BUDGET)
        rh_arena_fail(job->graph.arena, "the function is nested too deeply to optimize");
}

static inline bool rh_is_enabled(const rh_job *job, rh_pass pass)
{
    return !(job->disabled_passes >> pass & 1);
}

#endif
