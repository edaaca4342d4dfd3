/* The fields that the patched engine embeds in its runtimes, realms and functions. Each layer's
 * hooks.h comes before the engine, so its macros may name engine types that do not exist yet. */
#ifndef RH_ENGINE_BASE_HOOKS_H
#define RH_ENGINE_BASE_HOOKS_H

#include <assert.h>
#include <limits.h>
#include <stdatomic.h>

#include "list.h"
#include "quickjs.h"

/* The engine's form stores half of the payload, and a load of all of it must then wait for that
 * store to reach the cache. */
#undef JS_MKVAL
#define JS_MKVAL(tag, value)                                             \
    (JSValue)                                                            \
    {                                                                    \
        (JSValueUnion){.ptr = (void *)(uintptr_t)(uint32_t)(value)}, tag \
    }

struct JSFunctionBytecode;
struct JSShape;
struct JSStackFrame;
struct JSString;
struct rh_jit;

enum {
    RH_SIZE_CLASS_COUNT = 31,
    RH_MODEL_COUNT = 8,
    RH_SHARED_CHARACTER_COUNT = 128,
    RH_DESCRIPTION_COUNT = 6,
    RH_TEMPLATE_COUNT = 112,
    RH_ATOM_GUESS_COUNT = 256,
    /* Growing by half from one element would take five moves to reach six. */
    RH_FEWEST_ELEMENTS = 4,
};

/* Blocks of one size class, linked through their first word. */
typedef struct rh_free_list {
    void *first;
    size_t length;
    uint32_t longest; /* zero until the size class is first used */
    uint16_t charge;  /* what one block adds to the size of the heap */
    bool has_overflowed;
} rh_free_list;

/* Stands in the list of objects before those of a generation. */
typedef struct rh_marker {
    uint64_t header;
    struct list_head link; /* its `next` is NULL while it is not in the list */
} rh_marker;

typedef struct rh_generations {
    rh_marker young;
    rh_marker middle;
    size_t settled_size; /* what the last search of all objects has left */
    size_t full_at;      /* the size of heap at which all objects are searched */
    size_t recent_size;  /* the most that such a search has left, fading with each one */
    size_t young_size;   /* by how much the heap grows between two collections */
    size_t old_size;     /* of the heap when the marker was placed */
    size_t retry_at;     /* the size of heap at which the young are searched again, or zero */
    size_t threshold;    /* as last planned; any other value in the runtime is the host's */
    size_t trough_below; /* the size of heap under which to collect at once, or zero */
    unsigned patience;   /* how many more searches may find little, before cycles count as rare */
    bool is_in_trough;
    unsigned fruitless_count;
    unsigned stress_count;
} rh_generations;

/* See heap/cycles.c. All zero until the first collection. */
typedef struct rh_garbage {
    struct list_head simple;
    struct list_head with_open_cells;
    struct list_head held;
    struct list_head spared;
    struct list_head *rescued; /* a stack, linked through `next` */
} rh_garbage;

/* What waits for a host's finalizer. Each list is all zero until it is first used. */
typedef struct rh_postponed {
    bool is_due;
    bool is_running;
    struct list_head objects; /* whose counts have reached zero */
    struct list_head cycles;
} rh_postponed;

/* Why code is being discarded. */
typedef struct rh_change {
    const char *cause; /* such as "assigned" */
    JSAtom name;       /* of the property, or JS_ATOM_NULL */
} rh_change;

/* Holds for the whole runtime until it is broken, which is for good. */
typedef struct rh_runtime_fact {
    struct list_head dependencies; /* all zero until there is one */
    bool is_broken;
} rh_runtime_fact;

/* All zero until a regular expression is used. */
typedef struct rh_regexp_fields {
    /* The patterns that have run, each at its handle modulo the capacity. */
    struct rh_pattern **patterns;
    uint32_t pattern_mask;
    uint32_t verification_delay;
    /* The realm whose RegExp.prototype is known to be as it was made, or NULL. Neither is held. */
    JSContext *trusted_realm;
    JSObject *trusted_prototype;
    struct rh_regexp_state *state;
} rh_regexp_fields;

typedef struct rh_runtime_fields {
    struct rh_jit *state; /* NULL unless attached */
    int32_t interrupt_countdown;
    int32_t stress_countdown;
    atomic_bool has_order; /* from `reheat control`, set by another thread */
    /* The pending error is one that the engine threw, and left its trace to the running script. */
    bool is_trace_due;
    rh_postponed postponed;
    rh_change change;
    rh_free_list free_lists[RH_SIZE_CLASS_COUNT];
    uint32_t page_counts[RH_SIZE_CLASS_COUNT];
    rh_generations generations;
    rh_garbage garbage;
    int64_t repacking_credit;
    rh_regexp_fields regexps;
    rh_runtime_fact hidden_callees;
    rh_runtime_fact rooted_cells;
    rh_runtime_fact true_objects;
    uint64_t scratch; /* see rh_layout.runtime_scratch */
    struct rh_stash *stashes;
    const struct rh_resume_point *last_resumed; /* see coroutines/resumption.c */
    JSAtom atom_guesses[RH_ATOM_GUESS_COUNT];   /* by their strings' hashes */
} rh_runtime_fields;

/* Something that stops being right when a watched fact changes. */
typedef struct rh_dependent {
    struct rh_dependency *dependencies;
    /* Must drop the dependencies, and must release no value: the engine is mid-operation. */
    void (*on_change)(struct rh_jit *jit, struct rh_dependent *dependent);
} rh_dependent;

/* See coroutines/trust.c. Neither object is held. */
typedef struct rh_trust {
    rh_dependent dependent;
    JSObject *prototype; /* from which the lookups are known to be as usual, or NULL */
    JSObject *method;    /* for generators, their `next` */
    uint32_t delay;      /* uses to let pass before verifying again */
} rh_trust;

typedef enum rh_trust_kind {
    RH_TRUST_PROMISES,
    RH_TRUST_GENERATORS,
    RH_TRUST_NO_THEN,
    RH_TRUST_COUNT,
} rh_trust_kind;

/* See coroutines/spares.c. */
typedef enum rh_spare_kind {
    RH_SPARE_PROMISE,
    RH_SPARE_RESOLVE,
    RH_SPARE_REJECT,
    RH_SPARE_RESULT,
    RH_SPARE_LAST_RESULT, /* ends a `yield*` with no value, and is shared instead of taken */
    RH_SPARE_COUNT,
} rh_spare_kind;

typedef struct rh_realm_fields {
    JSValue models[RH_MODEL_COUNT];
    JSValue descriptions[RH_DESCRIPTION_COUNT]; /* such as "[object Array]" */
    JSValue resumer;                            /* see coroutines/async_generators.c */
    JSValue bound_names[2];                     /* of the function last bound, and of the result */
    struct JSShape *templates[RH_TEMPLATE_COUNT];
    rh_trust trusts[RH_TRUST_COUNT];
    JSObject *spares[RH_SPARE_COUNT];
    /* Each is NULL until it is shared; see heap/allocation.c. */
    struct JSString *characters[RH_SHARED_CHARACTER_COUNT];
} rh_realm_fields;

/* All zero in a new function. */
typedef struct rh_bytecode_fields {
    void *entry; /* what compiled callers call; NULL until one has met the function */
    struct rh_unit *unit;
    /* The interpreter subtracts call_cost at a call and one at a branch, and asks what to do once
     * this runs out. */
    int32_t countdown;
    uint16_t call_cost;
    uint8_t closure_count : 2; /* stops at two */
    bool is_model : 1;
    uint8_t rounds : 4;    /* how often the countdown has started again */
    uint8_t instance_room; /* for how many properties `new` allocates */
    /* If `counts_text`, the source lies this far into a shared block. See parser/function_text.c.
     */
    uint32_t text_offset;
    bool counts_text;
    bool spares_cells; /* rh_may_store_to_cell is known to hold for none of its instructions */
} rh_bytecode_fields;

/* A shortcut returns true with the result, or false having done nothing that script could notice.
 */
#define RH_TRY_SHORTCUT(shortcut, ...)      \
    do {                                    \
        JSValue answer;                     \
        if (shortcut(&answer, __VA_ARGS__)) \
            return answer;                  \
    } while (0)

#endif
