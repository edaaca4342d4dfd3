/* What the JIT keeps for a warm function: its inline caches, its gates and its code. */
#ifndef RH_ENGINE_BASE_UNIT_H
#define RH_ENGINE_BASE_UNIT_H

#include "host-shim/runtime/stubs.h"

enum {
    RH_MAX_ACCESSES = 6,
    RH_MOST_PROPERTIES_IN_CACHED_ADD = 128,
    RH_INFERRED_NAME_SIZE = 64,
};

typedef struct rh_name_cache {
    rh_property_cache shared;
    JSAtom name;
    uint8_t held_count; /* accesses that hold their shapes, be they stale or not */
    uint8_t searches;   /* wraps */
    uint8_t opcode;
    uint8_t misses : 7;
    bool wants_address : 1; /* see rh_property_cache.fast_data */
    rh_dependent dependent;
} rh_name_cache;

typedef struct rh_callee_cache {
    rh_call_cache shared;
    JSFunctionBytecode *code; /* held in RH_CALLS_ONE_FUNCTION and RH_CALLS_BOUND_FUNCTION */
} rh_callee_cache;

/* For an instruction that always makes objects of one shape. */
typedef struct rh_shape_cache {
    JSShape *shape;
} rh_shape_cache;

/* A place where optimized code may start: the call entry, or an instruction. */
typedef struct rh_gate {
    struct rh_gate *next;
    uint32_t entry;
    uint32_t visits;
    uint32_t compilations;
    bool is_closed; /* no tier will take it */
    rh_code *code;
} rh_gate;

/* A place where a coroutine goes on after it has stopped. */
typedef struct rh_resume_point {
    const uint8_t *pc; /* NULL in an unused entry of the table */
    rh_code *code;     /* NULL until there is valid code that has run */
    rh_resume_target target;
    uint32_t index; /* of its instruction */
    uint32_t wait;  /* resumptions of a hot function before optimized code is asked for */
    uint16_t depth;
    uint8_t times_asked;
    bool is_optimized;
} rh_resume_point;

/* All that the JIT knows of one warm function. Instructions and caches follow it in memory. */
struct rh_unit {
    rh_function function;
    struct list_head link;
    rh_jit *jit;
    JSFunctionBytecode *bytecode;
    const uint32_t *caches; /* the instructions that have one */
    uint32_t cache_count;
    rh_code *codes; /* valid or not */
    rh_code *baseline;
    rh_resume_point *resume_points; /* by a hash of their pc; NULL unless it is a coroutine */
    uint32_t resume_mask;
    rh_gate call_gate; /* heads the list of gates */
    int64_t until_hot; /* budget still to spend, beyond the present grant */
    int64_t heating;   /* the budget that it started with */
    uint32_t patience; /* how many times that it has been given */
    uint64_t work;     /* budget spent, up to the present grant */
    uint64_t work_at_last_entry;
    uint32_t entry_compilations; /* for gates other than the call entry */
    uint32_t
        last_blame; /* the runtime's count when a guess in this function was last found wrong */
    int32_t granted;
    bool baseline_declined;
    bool is_hot;
    bool has_lately_awaited; /* of an async function: its latest call did */
    bool is_awaiting_code;   /* from the background, which works on one gate of a unit at a time */
    uint16_t awaited_serial;
    bool
        has_lacked_room; /* a tier was refused for a limit, and is asked again once there is room */
    /* For a method or an arrow function, whose bytecode has none: that of the closure that got
     * warm. */
    char name[RH_INFERRED_NAME_SIZE];
};

#endif
