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

enum {
    RH_SIZE_CLASS_COUNT = 31,
    RH_MODEL_COUNT = 8,
    RH_SHARED_CHARACTER_COUNT = 128,
    RH_DESCRIPTION_COUNT = 6,
    RH_TEMPLATE_COUNT = 88,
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

typedef struct rh_generations {
    uint64_t marker_header;
    struct list_head marker; /* its `next` is NULL while it is not in the list of objects */
    size_t full_at;          /* the size of heap at which all objects are searched */
    size_t recent_size;      /* the most that such a search has left, fading with each one */
    size_t young_size;       /* by how much the heap grows between two collections */
    size_t old_size;         /* of the heap when the marker was placed */
    unsigned fruitless_count;
    unsigned stress_count;
    struct list_head simple_garbage; /* see heap/cycles.c; all zero until the first collection */
} rh_generations;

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
    rh_generations generations;
    int64_t repacking_credit;
    rh_regexp_fields regexps;
    rh_runtime_fact hidden_callees;
    rh_runtime_fact rooted_cells;
    uint64_t scratch; /* see rh_layout.runtime_scratch */
    struct rh_stash *stashes;
    JSAtom atom_guesses[RH_ATOM_GUESS_COUNT]; /* by their strings' hashes */
} rh_runtime_fields;

typedef struct rh_realm_fields {
    JSValue models[RH_MODEL_COUNT];
    JSValue descriptions[RH_DESCRIPTION_COUNT]; /* such as "[object Array]" */
    JSValue resumer;                            /* see coroutines/async_generators.c */
    JSValue bound_names[2];                     /* of the function last bound, and of the result */
    struct JSShape *templates[RH_TEMPLATE_COUNT];
    struct JSString **characters; /* NULL until one is shared; see heap/allocation.c */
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
