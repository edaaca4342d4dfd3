/* The interface between the host and a tier module.
 *
 * A tier is a function from a request to an artifact. It keeps no mutable global, since runtimes
 * on several threads share it, and its code never calls back into the module. Tables start with
 * their size and grow only at the end: read nothing past the size. */
#ifndef REHEAT_TIER_H
#define REHEAT_TIER_H

#include "reheat/allocation.h"
#include "reheat/artifact.h"
#include "reheat/feedback.h"
#include "reheat/foreign.h"
#include "reheat/helpers.h"
#include "reheat/layout.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RH_ABI_MAJOR 1

/* One run of rh_tier.compile. The assumptions made through it become those of the code: the host
 * keeps alive what they name, and discards the code when one stops holding. */
typedef struct rh_compilation rh_compilation;

enum {
    /* Feedback is missing or thin: compile what has not run generically, instead of leaving. */
    RH_REQUEST_COMPLETE = 1 << 0,
    /* Count the budget as code that gathers feedback does, so that it is compiled again. */
    RH_REQUEST_PROVISIONAL = 1 << 1,
    /* Also take some exits whose checks pass. */
    RH_REQUEST_STRESS_EXITS = 1 << 2,
    RH_REQUEST_LISTING = 1 << 3,
    /* Check the tier's own work. A fault is a reason that starts with "verifier:". */
    RH_REQUEST_VERIFY = 1 << 4,
    /* With RH_REQUEST_LISTING: list the code after every pass, with the pass's time. */
    RH_REQUEST_LIST_PASSES = 1 << 5,
    /* A profiler is following frame pointers. See RH_ARTIFACT_KEEPS_FRAME_POINTER. */
    RH_REQUEST_FRAME_POINTER = 1 << 14,
    /* A profiler is sampling, and would like rh_artifact.spans. */
    RH_REQUEST_SPANS = 1 << 15,
};

#define RH_MOST_POSITIONS (1u << 22)

typedef struct rh_request {
    uint32_t size;
    uint32_t flags;
    rh_compilation *compilation;
    const rh_function *function;
    /* RH_NO_INSTRUCTION asks for a call entry; anything else for an entry there, and then `slots`
     * is the frame that is waiting for it. A tier may provide more entries than it is asked for. */
    uint32_t entry;
    const rh_value *slots;
    /* The function's only closure so far, or NULL. Code that relies on it checks the callee. */
    rh_object *closure;
    /* Code says where it is by storing this plus an index, sign-extended, in its frame. The index
     * is that of an exit if it has exits, and of an instruction if not. */
    int32_t first_position;
    uint32_t disabled_passes; /* bit i stands for rh_tier.passes[i] */
    uint32_t seed;
} rh_request;

typedef enum rh_builtin {
    RH_BUILTIN_NONE,
    RH_BUILTIN_MATH, /* any other function from one double to another */
    RH_BUILTIN_ABS,
    RH_BUILTIN_FLOOR,
    RH_BUILTIN_CEIL,
    RH_BUILTIN_SQRT,
    RH_BUILTIN_FROUND,
    RH_BUILTIN_POW,
    RH_BUILTIN_MIN,
    RH_BUILTIN_MAX,
    RH_BUILTIN_IMUL,
    RH_BUILTIN_CHAR_CODE_AT,
    RH_BUILTIN_CHAR_AT,
    RH_BUILTIN_FROM_CHAR_CODE,
    RH_BUILTIN_PUSH,
    RH_BUILTIN_POP,
    RH_BUILTIN_TYPED_ARRAY_LENGTH,
    RH_BUILTIN_MAP_GET,
    RH_BUILTIN_MAP_HAS,
    RH_BUILTIN_CALL,
    RH_BUILTIN_APPLY,
    RH_BUILTIN_BOUND, /* any function that `bind` has made */
    RH_BUILTIN_ARRAY_NEXT,
    RH_BUILTIN_FOREIGN,
    /* These have a model. */
    RH_BUILTIN_FOR_EACH,
    RH_BUILTIN_MAP,
    RH_BUILTIN_FILTER,
    RH_BUILTIN_EVERY,
    RH_BUILTIN_SOME,
    RH_BUILTIN_REDUCE,

    /* Since ABI 1.1. The first two have a model. */
    RH_BUILTIN_FIND,
    RH_BUILTIN_FIND_INDEX,
    RH_BUILTIN_VIEW_GET, /* of a DataView, for rh_callee.element_kind */
    RH_BUILTIN_VIEW_SET,
    RH_BUILTIN_SHORTCUT, /* see rh_callee.shortcut */
    RH_BUILTIN_ARRAY,    /* the constructor */
    RH_BUILTIN_HAS_OWN,  /* a shortcut for hasOwnProperty, or with no receiver for Object.hasOwn */
    RH_BUILTIN_BIND,
    RH_BUILTIN_SLICE, /* of arrays */
} rh_builtin;

typedef struct rh_callee {
    uint32_t size; /* set by the tier */
    uint32_t builtin;
    void *math;                  /* for RH_HELPER_APPLY_MATH */
    void *const *entry_cell;     /* NULL if it can only be reached through RH_HELPER_CALL */
    const void *code;            /* what rh_layout.function_code holds; NULL if native */
    const rh_function *function; /* if it has feedback */
    bool is_constructor;
    bool is_derived_constructor;
    rh_object *home_object; /* of a known closure */
    /* Of a bound function: its target, `this` and the first arguments. */
    rh_value bound_target;
    rh_value bound_this;
    const rh_value *bound_arguments;
    uint32_t bound_count;
    /* A function that may be inlined, but not called, in place of a builtin whose receiver is an
     * array of the realm's shape. It does the builtin's loop, and shows as the builtin in traces.
     */
    rh_object *model;
    rh_foreign foreign;

    /* Since ABI 1.1. */

    uint32_t element_kind;
    /* A C function that does the usual cases of a builtin, given at most two arguments:
     *
     *     rh_value shortcut(const void *realm, void *receiver, rh_value first, rh_value second);
     *
     * It borrows these, runs no script and changes nothing that script can see. Its result is of
     * shortcut_types, or has the exception's tag if the builtin has to be called after all. */
    const void *shortcut;
    uint16_t shortcut_types;
    uint16_t receiver_types; /* an object's bit, a flat string's, or zero if it takes none */
} rh_callee;

/* The arguments of a model. */
enum {
    RH_MODEL_CALLBACK,
    RH_MODEL_CARRIED, /* the callback's `this`, or the value so far of a reduction */
    RH_MODEL_ARRAY,
    RH_MODEL_LENGTH,
    RH_MODEL_INDEX,  /* the first to visit */
    RH_MODEL_RESULT, /* a new array, for those that fill one */
    RH_MODEL_RESULT_COUNT,
    RH_MODEL_ARGUMENT_COUNT,
};

/* Since ABI 1.1. While a target has this shape, length and name, `bind` makes of it a function with
 * `name`, whose length is less by the number of bound arguments but not negative. */
typedef struct rh_bind_plan {
    uint32_t size; /* set by the tier */
    int32_t target_length;
    const rh_shape *target_shape;
    rh_value target_name;
    rh_value name;
} rh_bind_plan;

/* The results of typeof that no tag settles. */
typedef enum rh_type_name {
    RH_TYPE_NAME_OBJECT,
    RH_TYPE_NAME_FUNCTION,
    RH_TYPE_NAME_UNDEFINED,
} rh_type_name;

/* An access that no cache describes: by an object, by a shape, or with neither to a global. */
typedef struct rh_lookup_key {
    uint32_t opcode; /* one of those with an rh_property_cache */
    uint32_t name;   /* as an instruction's `a` */
    rh_object *receiver;
    const rh_shape *shape;
} rh_lookup_key;

/* Since ABI 1.1. */
typedef enum rh_special_shape {
    /* Of holey arrays that are otherwise like those of assume_array_shape. No prototype of either
     * kind has an element. */
    RH_SHAPE_OF_HOLEY_ARRAYS,
    RH_SHAPE_OF_CURSORS, /* see rh_cursor_part */
} rh_special_shape;

typedef struct rh_host {
    uint32_t size;
    uint32_t abi_major;
    const rh_layout *layout;

    /* Memory that lasts until the host has read the artifact. NULL if there is none. */
    void *(*allocate)(rh_compilation *compilation, size_t size);
    uint32_t (*generic_helper)(const rh_instruction *instruction);

    /* What stands for a string in an instruction's `a`, or zero. */
    uint32_t (*name_of)(rh_compilation *compilation, rh_value key);
    rh_value (*type_name)(rh_compilation *compilation, rh_type_name name);

    /* The rest return false or NULL, with nothing promised, when the host cannot vouch. `asker` is
     * the compiled function or one inlined into it, and the answer is for its realm. */

    /* Keeps a value, so that code may embed it without a reference of its own. */
    bool (*assume_alive)(rh_compilation *compilation, rh_value value);
    /* Keeps one of an instruction's cached accesses right. If the value that it loads will not
     * change either, that goes to *constant; otherwise its tag is the exception's. */
    bool (*assume_access)(rh_compilation *compilation, const rh_function *asker,
                          const rh_instruction *instruction, const rh_access *access,
                          rh_value *constant);
    /* Finds an access and does the same. One to a known object needs no shape check. */
    bool (*assume_lookup)(rh_compilation *compilation, const rh_function *asker,
                          const rh_lookup_key *key, rh_access *access, rh_value *constant);
    /* Whether a `with` finds a name in objects of a shape. If so, it is their own property. */
    bool (*assume_binding)(rh_compilation *compilation, uint32_t name, const rh_shape *shape,
                           bool *is_bound);
    /* Describes a function object, or with NULL the closures that a cache has seen. */
    bool (*assume_callee)(rh_compilation *compilation, const rh_function *asker,
                          const rh_call_cache *cache, rh_object *target, rh_callee *callee);
    /* Describes the closures that a plan makes, and gives the name that they start with. */
    bool (*assume_closure)(rh_compilation *compilation, const rh_closure_plan *plan,
                           rh_callee *callee, rh_value *name);
    /* The realm's RH_BUILTIN_CALL or RH_BUILTIN_APPLY. Or its RH_BUILTIN_ARRAY_NEXT, and then
     * arrays of the realm's shape are iterated by that, with nothing to do at the close. */
    rh_object *(*assume_builtin)(rh_compilation *compilation, const rh_function *asker,
                                 rh_builtin builtin);
    /* The shape and the number of properties to expect of what `new` makes for this new.target,
     * or with NULL of an object literal. */
    const rh_shape *(*assume_instance_shape)(rh_compilation *compilation, const rh_function *asker,
                                             rh_object *new_target, uint32_t *room);
    /* The shape of arrays for which a store just past the end simply appends. */
    const rh_shape *(*assume_array_shape)(rh_compilation *compilation, const rh_function *asker);
    /* The object that instanceof looks for among the prototypes of its left operand. */
    rh_object *(*assume_instance_prototype)(rh_compilation *compilation, rh_object *constructor);
    bool (*assume_prototype)(rh_compilation *compilation, rh_object *object, rh_object **prototype);
    /* The address of a closure's variable, once that is fixed. *constant is as above. */
    rh_value *(*assume_cell)(rh_compilation *compilation, rh_object *closure, uint32_t index,
                             rh_value *constant);
    /* That stack traces show script only the names of functions, so that the callee of an inlined
     * frame may be virtual during a call. All that the call's exit lists must then be on the stack.
     */
    bool (*assume_hidden_callees)(rh_compilation *compilation);
    bool (*assume_recipe)(rh_compilation *compilation, rh_virtual_kind kind, const void *descriptor,
                          uint32_t room, rh_recipe *recipe);
    /* That no release closes a cell which is still in use, so that a cell's location changes only
     * in calls and by RH_OP_CLOSE_SLOT. */
    bool (*assume_rooted_cells)(rh_compilation *compilation);

    /* Since ABI 1.1. */

    /* The name that a private member's instruction uses when its key, method or home object is
     * *key, or zero. If *key has the exception's tag, it gets the key that the cache is for. It
     * also serves an element instruction whose `a` is not zero. */
    uint32_t (*assume_private_name)(rh_compilation *compilation, const rh_instruction *instruction,
                                    rh_value *key);
    /* That no object is falsy, so that code need not read rh_layout.object_falsy. */
    bool (*assume_true_objects)(rh_compilation *compilation);
    const rh_shape *(*assume_special_shape)(rh_compilation *compilation, const rh_function *asker,
                                            rh_special_shape which);
    /* That code may make the RH_VIRTUAL_BOUND_FUNCTION of a target in place of calling `bind`. */
    bool (*assume_bind)(rh_compilation *compilation, const rh_function *asker, rh_object *target,
                        rh_bind_plan *plan);
    /* For the function that is being compiled. Returns false if code must leave it to the host. */
    bool (*plan_blank)(rh_compilation *compilation, rh_blank_kind kind, uint32_t which,
                       rh_recipe *recipe);
} rh_host;

typedef enum rh_tier_role {
    RH_ROLE_BASELINE,   /* takes warm functions, and needs no feedback */
    RH_ROLE_OPTIMIZING, /* takes hot ones */
    RH_ROLE_REGEXP,     /* takes hot regular expressions, and declines all functions */
} rh_tier_role;

typedef struct rh_pattern_request rh_pattern_request; /* see regexp.h */

typedef struct rh_tier {
    uint32_t size;
    uint32_t abi_major;
    const char *name;
    const char *version;
    uint32_t role;
    uint32_t threshold;          /* calls after which it should take a function, by default */
    const char *const *passes;   /* that users may turn off; NULL, or ends with NULL */
    const char *const *counters; /* of rh_artifact.counters; NULL, or ends with NULL */
    /* Returns NULL once it has filled the artifact, or else why it declines. */
    const char *(*compile)(const rh_host *host, const rh_request *request, rh_artifact *artifact);
    /* As `compile`, for a regular expression. Only read in a tier of that role. */
    const char *(*compile_pattern)(const rh_host *host, const rh_pattern_request *request,
                                   rh_artifact *artifact);

    /* Since ABI 1.1, and optional: `compile` in two steps, so that the second can run in the
     * background. The first may leave the artifact unfilled and set *rest. The host then calls
     * `finish` with that, or abandons it. */
    const char *(*begin)(const rh_host *host, const rh_request *request, rh_artifact *artifact,
                         void **rest);
    /* Runs on any thread, while script goes on. Of the host it may use only `allocate`, the layout,
     * and what never changes in a function or in a string that it holds. The request and the
     * artifact stay where they were, but the request's slots are gone. */
    const char *(*finish)(void *rest);
} rh_tier;

/* A module's only export. Returns NULL if it cannot work with this host. */
__attribute__((visibility("default"))) const rh_tier *rh_tier_entry(const rh_host *host);

#ifdef __cplusplus
}
#endif

#endif
