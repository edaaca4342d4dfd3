/* What the patched engine calls and embeds. It comes before the engine, so its macros may name
 * engine types that do not exist yet. */
#ifndef RH_ENGINE_HOOKS_H
#define RH_ENGINE_HOOKS_H

#include <limits.h>

#include "host-shim/engine/regexp_hooks.h"
#include "list.h"
#include "quickjs.h"

struct JSFunctionBytecode;
struct JSShape;
struct JSStackFrame;

enum {
    RH_SIZE_CLASS_COUNT = 31,
    RH_MODEL_COUNT = 6,
    RH_DESCRIPTION_COUNT = 6,
    RH_ATOM_GUESS_COUNT = 256,
    /* Growing by half from one element would take five moves to reach six. */
    RH_FEWEST_ELEMENTS = 4,
};

/* Blocks of one size class, linked through their first word. */
typedef struct rh_free_list {
    void *first;
    size_t length;
} rh_free_list;

typedef struct rh_generations {
    uint64_t marker_header;
    struct list_head marker; /* its `next` is NULL while it is not in the list of objects */
    size_t full_at;          /* the size of heap at which all objects are searched */
    size_t recent_size;      /* the most that such a search has left, fading with each one */
    unsigned fruitless_count;
} rh_generations;

/* Holds for the whole runtime until it is broken, which is for good. */
typedef struct rh_runtime_fact {
    struct list_head dependencies; /* all zero until there is one */
    bool is_broken;
} rh_runtime_fact;

typedef struct rh_runtime_fields {
    struct rh_jit *state; /* NULL unless attached */
    int32_t interrupt_countdown;
    int32_t stress_countdown;
    rh_free_list free_lists[RH_SIZE_CLASS_COUNT];
    rh_generations generations;
    rh_regexp_fields regexps;
    rh_runtime_fact hidden_callees;
    rh_runtime_fact rooted_cells;
    struct rh_stash *stashes;
    JSAtom atom_guesses[RH_ATOM_GUESS_COUNT]; /* by their strings' hashes */
} rh_runtime_fields;

typedef struct rh_realm_fields {
    JSValue models[RH_MODEL_COUNT];
    JSValue descriptions[RH_DESCRIPTION_COUNT]; /* such as "[object Array]" */
} rh_realm_fields;

/* All zero in a new function. */
typedef struct rh_bytecode_fields {
    void *entry; /* what compiled callers call; NULL until one has met the function */
    struct rh_unit *unit;
    /* The interpreter subtracts call_cost at a call and one at a branch, and asks what to do once
     * this runs out. */
    int32_t countdown;
    uint16_t call_cost;
    uint8_t closure_count; /* stops at two */
    uint8_t instance_room; /* for how many properties `new` allocates */
} rh_bytecode_fields;

/* Keys of facts that are about no one property. No atom has these numbers. */
enum {
    RH_KEY_STORAGE = JS_ATOM_NULL, /* where the shape and the properties are */
    RH_KEY_ELEMENTS = 0x7ffffffe,  /* the prototype, and that there is no indexed property */
    RH_KEY_ALL = 0x7fffffff,
};

static void rh_layout_will_change(JSRuntime *rt, JSObject *object, JSAtom key);
static void rh_value_will_change(JSRuntime *rt, JSObject *object, JSAtom key);
static void rh_object_will_die(JSRuntime *rt, JSObject *object);

#define RH_IF_WATCHED(object, action) (unlikely((object)->is_watched) ? (action) : (void)0)
#define RH_LAYOUT_WILL_CHANGE(rt, object, key) \
    RH_IF_WATCHED(object, rh_layout_will_change(rt, object, key))
#define RH_VALUE_WILL_CHANGE(rt, object, key) \
    RH_IF_WATCHED(object, rh_value_will_change(rt, object, key))
#define RH_OBJECT_WILL_DIE(rt, object) RH_IF_WATCHED(object, rh_object_will_die(rt, object))

/* An object that intercepts names never shares its shape, so a shared shape is the whole guard for
 * a lookup that goes on to the prototypes. */
#define RH_NEEDS_PRIVATE_SHAPE(rt, class_id) \
    unlikely((class_id) >= JS_CLASS_MODULE_NS && (rt)->class_array[class_id].exotic)

#define RH_CLOSURE_MADE(bytecode) \
    ((bytecode)->jit.closure_count += (bytecode)->jit.closure_count < 2)

static void rh_mark_realm(JSContext *ctx, JS_MarkFunc *mark);
static void rh_realm_will_die(JSContext *ctx);
/* Error.prepareStackTrace has been assigned to. */
static void rh_stack_hook_is_set(JSContext *ctx);
/* A generator has run up to its body. */
static void rh_generator_is_ready(JSRuntime *rt, const struct JSStackFrame *frame);

static void rh_bytecode_will_die(struct JSFunctionBytecode *bytecode);
static void rh_find_final_variables(JSRuntime *rt, struct JSFunctionBytecode *outermost);

/* Before the cycle collector counts, and once it knows what is garbage. */
static void rh_weaken_references(JSRuntime *rt);
static void rh_drop_dead_references(JSRuntime *rt);

/* What the patches for speed call. */
static size_t rh_collect_cycles(JSRuntime *rt);
static void rh_find_garbage(JSRuntime *rt);
static inline struct JSShape *rh_find_next_shape(JSContext *ctx, struct JSShape *shape, JSAtom name,
                                                 int flags);
struct JSString;
static int rh_find_narrow_text(struct JSString *text, struct JSString *wanted, int from);
static inline bool rh_char_code_at(JSValue *result, JSValueConst string, JSValueConst index);
static inline bool rh_parse_number(JSValue *result, JSValueConst value, JSValueConst radix);
static inline bool rh_array_pop(JSValue *result, JSValueConst receiver);
static bool rh_apply(JSValue *result, JSContext *ctx, JSValueConst function, JSValueConst receiver,
                     JSValueConst list);
static inline bool rh_has_own_property(JSValue *result, JSContext *ctx, JSValueConst receiver,
                                       JSValueConst key);
static bool rh_object_keys(JSValue *result, JSContext *ctx, JSValueConst source, int flags);
static bool rh_format_fraction(JSValue *result, JSContext *ctx, double number);
static bool rh_describe_class(JSValue *result, JSContext *ctx, JSValueConst value);
static inline int64_t rh_first_candidate(const JSValue *elements, int64_t from, uint32_t count,
                                         JSValueConst wanted);
static JSValue rh_create_array(JSContext *ctx, JSValueConst new_target);
static inline bool rh_call_directly(JSValue *result, JSContext *ctx, JSValueConst function,
                                    JSValueConst receiver, int argc, JSValueConst *argv);
static inline bool rh_assign_own(JSContext *ctx, JSValueConst receiver, JSAtom name, JSValue value);
static inline bool rh_is_append(JSValueConst receiver, JSAtom name, int flags);
static inline int32_t rh_strict_equal(JSValue left, JSValue right);
static inline uint32_t rh_count_to_search(JSValueConst flat, int64_t length);
static bool rh_may_spread_flat(JSValueConst flat, JSValueConst iterator);
static int64_t rh_shorten_flat(JSContext *ctx, JSValueConst receiver, int64_t length,
                               int64_t wanted);
static void rh_lengthen_flat(JSContext *ctx, JSValueConst receiver, int64_t length, int64_t wanted);

#define RH_TRY_SHORTCUT(shortcut, ...)      \
    do {                                    \
        JSValue answer;                     \
        if (shortcut(&answer, __VA_ARGS__)) \
            return answer;                  \
    } while (0)

/* At least the top `count` frames, as the interpreter would have them. */
static struct JSStackFrame *rh_visible_frames(JSRuntime *rt, int count);

/* What the interpreter keeps in C variables. */
typedef struct rh_interpreter_state {
    struct JSStackFrame *frame;
    const uint8_t *pc;
    JSValue *sp;
    JSValue this_value;
    JSValue new_target;
    int argc;
    JSValueConst *argv;
    JSContext *caller;
} rh_interpreter_state;

/* Runs the rest of the activation elsewhere and returns true, or changes nothing. The locals,
 * operands and cells are then used up, or else saved as a suspension would save them. */
static bool rh_take_over(const rh_interpreter_state *state, JSValue *result);

/* These two stand inside the interpreter. The first replaces the poll of a branch. */
#define RH_POLL_AT_BRANCH(ctx)                                                          \
    __extension__({                                                                     \
        int interrupted = --(ctx)->interrupt_counter <= 0 && __js_poll_interrupts(ctx); \
        if (unlikely(--b->jit.countdown < 0) && !interrupted)                           \
            goto rh_is_warm;                                                            \
        interrupted;                                                                    \
    })

#define RH_LEAVE_INTERPRETER                                                                     \
    rh_is_warm : {                                                                               \
        JSValue result;                                                                          \
        rh_interpreter_state state = {sf, pc, sp, this_obj, new_target, argc, argv, caller_ctx}; \
        if (!rh_take_over(&state, &result))                                                      \
            goto restart;                                                                        \
        ret_val = result;                                                                        \
        if (b->func_kind != JS_FUNC_NORMAL) {                                                    \
            rt->current_stack_frame = sf->prev_frame;                                            \
            return ret_val;                                                                      \
        }                                                                                        \
        sp = var_buf;                                                                            \
        sf->var_ref_count = 0;                                                                   \
        goto done;                                                                               \
    }

#endif
