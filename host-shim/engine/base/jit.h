/* The JIT's state for one runtime, and the memory that it takes for itself. */
#ifndef RH_ENGINE_BASE_JIT_H
#define RH_ENGINE_BASE_JIT_H

#include "host-shim/runtime/control_requests.h"
#include "host-shim/runtime/keep_errno.h"
#include "host-shim/runtime/stubs.h"
#include "host-shim/runtime/text.h"
#include "host-shim/runtime/worker.h"

/* Memory that is set aside for exits, which have no way to fail. A block is as large as it can be
 * without malloc's giving it a mapping of its own. */
enum {
    RH_EXIT_RESERVE_BLOCKS = 3,
    RH_EXIT_RESERVE_BLOCK_SIZE = 96 * 1024,
};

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
    rh_stubs stubs;
    const JSStackFrame *stepped_frame; /* the innermost that the driver is stepping */
    rh_destination destination;
    rh_controlled controlled;
    struct rh_sampler *sampler; /* NULL without cpu-prof */
    volatile bool is_compiling; /* for the sampler */
    bool was_last_spoiled; /* the latest compilation, by an assumption that changed meanwhile */
    uint32_t blame_count;  /* how many guesses have been found wrong */
    size_t room_for_retry; /* at which units that have lacked room are tried again, or zero */
    bool cannot_run_code;
    bool are_references_weak; /* during a collection of all objects */
    uint32_t invalid_code_count;
    uint32_t units_made;
    uint64_t costly_code_bytes; /* see rh_patience */
    size_t allocated_bytes;     /* by rh_allocate */
    void *exit_reserve[RH_EXIT_RESERVE_BLOCKS];
    uint32_t random;
    struct list_head units;
    struct rh_cross_realm_call *cross_realm_calls;
    struct rh_loan *loans;
    rh_swap_stress swap_stress;
    rh_worker worker;
    struct rh_background_job *background_jobs; /* oldest first */

    struct rh_transition *transitions;
    struct rh_kept_keys *key_lists;

    struct rh_fact **facts;
    uint32_t fact_capacity;
    uint32_t fact_count;

    JSStackFrame *visible_frames;
    int visible_frame_capacity;
};

/* For the stress modes. */
static uint32_t rh_next_random(rh_jit *jit)
{
    jit->random = jit->random * 1664525u + 1013904223u;
    return jit->random >> 16;
}

/* The JIT's own memory comes from the embedder's allocator, and is aligned no better than the
 * engine's. It is not charged to the memory limit, which script would then reach sooner than in the
 * interpreter. Instead the JIT may take as much again, for its code, feedback and scratch. */
static size_t rh_memory_left(const rh_jit *jit)
{
    size_t limit = jit->rt->malloc_state.malloc_limit;
    size_t used = jit->allocated_bytes + jit->stats.code_bytes;
    return !limit ? SIZE_MAX : limit > used ? limit - used : 0;
}

static const char rh_code_limit_is_reached[] = "code-limit is reached";
static const char rh_memory_limit_is_reached[] = "the memory limit is reached";

/* For what script could tell was missing, such as the frames of a stack trace. */
static void *rh_allocate_past_limit(rh_jit *jit, size_t size)
{
    RH_KEEP_ERRNO;
    void *block = jit->rt->mf.js_calloc(jit->rt->malloc_state.opaque, 1, size);
    if (block)
        jit->allocated_bytes += jit->rt->mf.js_malloc_usable_size(block) + MALLOC_OVERHEAD;
    return block;
}

/* Returns zeroed memory, or NULL. */
static void *rh_allocate(rh_jit *jit, size_t size)
{
    return size <= rh_memory_left(jit) ? rh_allocate_past_limit(jit, size) : NULL;
}

static void rh_deallocate(rh_jit *jit, void *block)
{
    if (!block)
        return;
    RH_KEEP_ERRNO;
    jit->allocated_bytes -= jit->rt->mf.js_malloc_usable_size(block) + MALLOC_OVERHEAD;
    jit->rt->mf.js_free(jit->rt->malloc_state.opaque, block);
}

/* A job may use half of the memory that is left, since it copies its result out at the end. */
static rh_scratch rh_new_scratch(rh_jit *jit)
{
    JSRuntime *rt = jit->rt;
    size_t left = rh_memory_left(jit);
    return (rh_scratch){.allocate = rt->mf.js_malloc,
                        .free = rt->mf.js_free,
                        .opaque = rt->malloc_state.opaque,
                        .limit = left == SIZE_MAX ? 0 : left / 2 + 1};
}

#endif
