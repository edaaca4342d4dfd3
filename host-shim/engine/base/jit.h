/* The JIT's state for one runtime, and the memory that it takes for itself. */
#ifndef RH_ENGINE_BASE_JIT_H
#define RH_ENGINE_BASE_JIT_H

#include "host-shim/runtime/stubs.h"
#include "host-shim/runtime/text.h"

/* The state of --stress=swap. */
typedef struct rh_swap_stress {
    uint32_t countdown;
    uint32_t rounds;
    /* While some tiers are away, all that the user asked for. */
    rh_loaded_tier *wanted[RH_MAX_TIERS];
    unsigned wanted_count;
} rh_swap_stress;

struct rh_jit {
    JSRuntime *rt;
    reheat_config *config;
    rh_layout layout;
    rh_host host;
    rh_tier_set tiers;
    rh_stats stats;
    rh_code_memory memory;
    rh_stub_targets stub_targets;
    rh_stubs stubs;
    const JSStackFrame *stepped_frame; /* the innermost that the driver is stepping */
    rh_destination destination;
    bool cannot_run_code;
    bool are_references_weak; /* during a collection of all objects */
    uint32_t invalid_code_count;
    uint64_t costly_code_bytes; /* see rh_patience */
    void *spare_scratch;
    uint32_t random;
    struct list_head units;
    struct rh_cross_realm_call *cross_realm_calls;
    struct rh_loan *loans;
    rh_swap_stress swap_stress;

    struct rh_transition *transitions;

    struct rh_fact **facts;
    uint32_t fact_capacity;
    uint32_t fact_count;

    JSStackFrame *visible_frames;
    int visible_frame_capacity;
};

/* The JIT's own memory comes from the embedder's allocator, but is not charged to the memory
 * limit, which would then be reached sooner than in the interpreter. */
static void *rh_allocate(rh_jit *jit, size_t size)
{
    return jit->rt->mf.js_calloc(jit->rt->malloc_state.opaque, 1, size);
}

static void rh_deallocate(rh_jit *jit, void *block)
{
    if (block)
        jit->rt->mf.js_free(jit->rt->malloc_state.opaque, block);
}

static rh_scratch rh_new_scratch(rh_jit *jit)
{
    JSRuntime *rt = jit->rt;
    return (rh_scratch){rt->mf.js_malloc,   rt->mf.js_free, rt->malloc_state.opaque, NULL, 0,
                        &jit->spare_scratch};
}

#endif
