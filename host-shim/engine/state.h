/* The JIT's data on the engine's side, and the functions that are used before their files. */
#ifndef RH_ENGINE_STATE_H
#define RH_ENGINE_STATE_H

#include "deopt/deopt.h"
#include "host-shim/runtime/artifact_check.h"
#include "host-shim/runtime/disassembly.h"
#include "host-shim/runtime/scratch.h"
#include "host-shim/runtime/stats.h"
#include "host-shim/runtime/stubs.h"
#include "host-shim/runtime/text.h"
#include "host-shim/runtime/tier_folder.h"

_Static_assert(sizeof(JSValue) == sizeof(rh_value) && offsetof(JSValue, tag) == RH_TAG_OFFSET,
               "the engine's values are the ABI's");
_Static_assert(sizeof(JSProperty) == sizeof(rh_value), "a property is as large as a value");

#define force_inline inline __attribute__((always_inline))

typedef struct rh_jit rh_jit;
typedef struct rh_unit rh_unit;

/* What lies below a frame's slots. It starts as a coroutine's state does, since that is what the
 * interpreter can resume. */
typedef struct rh_record {
    JSAsyncFunctionState state;
    JSObject *new_target;
    JSValueConst *argv;
    JSStackFrame *home; /* for a coroutine: where the frame goes when it stops running */
} rh_record;

_Static_assert(sizeof(rh_record) % 16 == 0, "the record keeps the stack aligned");

/* Something that stops being right when a watched fact changes. */
typedef struct rh_dependent {
    struct rh_dependency *dependencies;
    /* Must drop the dependencies, and must release no value: the engine is mid-operation. */
    void (*on_change)(rh_jit *jit, struct rh_dependent *dependent);
} rh_dependent;

enum {
    RH_MAX_ACCESSES = 6,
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
    JSFunctionBytecode *code; /* held in state RH_CALLS_ONE_FUNCTION */
} rh_callee_cache;

/* For an instruction that always makes objects of one shape. */
typedef struct rh_shape_cache {
    JSShape *shape;
} rh_shape_cache;

/* A counted reference from a cache or from code. Shapes have a tag of their own. */
#define RH_TAG_SHAPE JS_TAG_MODULE

typedef struct rh_code {
    struct rh_code *next;
    rh_unit *unit;
    rh_loaded_tier *tier;
    uint8_t *address;
    uint32_t size;
    uint32_t private_bytes;
    uint32_t call_entry;
    uint32_t requested_entry;
    uint32_t request_flags;
    uint32_t exits_taken;
    uint16_t serial; /* the upper bits of its positions; unique among its unit's code */
    bool gathers_feedback;
    bool is_valid;
    bool is_running; /* only meaningful during a collection or a sweep */
    bool has_run;
    rh_dependent dependent;

    /* These share the allocation of the structure. */
    rh_entry *entries;
    rh_exit *exits;
    uint8_t *records;
    rh_unit **units;
    rh_tally **reasons;
    JSValue *references;
    uint32_t entry_count;
    uint32_t exit_count;
    uint32_t unit_count;
    uint32_t reference_count;
} rh_code;

/* A place where optimized code may start: the call entry, or an instruction. */
typedef struct rh_gate {
    struct rh_gate *next;
    uint32_t entry;
    uint32_t visits;
    uint32_t compilations;
    bool is_closed; /* no tier will take it */
    rh_code *code;
} rh_gate;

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
    rh_gate call_gate; /* heads the list of gates */
    int64_t until_hot; /* budget still to spend, beyond the present grant */
    int64_t heating;   /* the budget that it started with */
    uint32_t patience; /* how many times that it has been given */
    uint64_t work;     /* budget spent, up to the present grant */
    int32_t granted;
    bool baseline_declined;
    bool is_hot;
    /* For a method or an arrow function, whose bytecode has none: that of the closure that got
     * warm. */
    char name[RH_INFERRED_NAME_SIZE];
};

/* A call into a function of another realm, whose caller the frame chain cannot tell. */
typedef struct rh_foreign_call {
    struct rh_foreign_call *outer;
    JSStackFrame *caller_frame;
    JSContext *caller;
} rh_foreign_call;

/* A compiled frame that the interpreter is running. */
typedef struct rh_loan {
    struct rh_loan *outer;
    const JSStackFrame *frame;
    uint32_t returned_at; /* the instruction where it came back, or RH_NO_INSTRUCTION */
} rh_loan;

/* The state of --stress=swap. */
typedef struct rh_swap_stress {
    uint32_t countdown;
    uint32_t rounds;
    /* While some tiers are away, all that the user asked for. */
    rh_loaded_tier *wanted[RH_MAX_TIERS];
    unsigned wanted_count;
} rh_swap_stress;

typedef struct rh_repacking {
    JSObject *prototype; /* of the arrays that may be repacked; watched, but not held */
    rh_dependent dependent;
    int64_t credit;
    bool is_stopped;
} rh_repacking;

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
    rh_foreign_call *foreign_calls;
    rh_loan *loans;
    rh_swap_stress swap_stress;

    struct rh_transition *transitions;
    rh_repacking repacking;

    struct rh_fact **facts;
    uint32_t fact_capacity;
    uint32_t fact_count;

    JSStackFrame *visible_frames;
    int visible_frame_capacity;
};

struct rh_compilation {
    rh_unit *unit;
    rh_scratch scratch;
    rh_dependent dependent;
    JSValue *references;
    uint32_t reference_count;
    uint32_t reference_capacity;
    bool is_spoiled; /* a fact changed while the tier was at work */
};

typedef rh_step rh_generic_form(JSValue *slots, JSValue *sp, rh_instruction *instruction);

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

static inline JSValue rh_to_engine(rh_value value)
{
    return (JSValue){{.ptr = value.payload.pointer}, value.tag};
}

static inline rh_value rh_from_engine(JSValueConst value)
{
    return (rh_value){{.pointer = value.u.ptr}, value.tag};
}

static inline JSValue rh_object_value(JSObject *object)
{
    return JS_MKPTR(JS_TAG_OBJECT, object);
}

static inline JSObject *rh_object_or_null(JSValueConst value)
{
    return JS_VALUE_GET_TAG(value) == JS_TAG_OBJECT ? JS_VALUE_GET_OBJ(value) : NULL;
}

/* Compiled code stores the halves separately, and one wide load of both would have to wait for
 * the stores to reach the cache. */
static inline void rh_copy_value(JSValue *to, const JSValue *from)
{
    void *payload = from->u.ptr;
    int64_t tag = from->tag;
    __asm__("" : "+r"(payload), "+r"(tag));
    to->u.ptr = payload;
    to->tag = tag;
}

static inline void rh_release(JSRuntime *rt, JSValue value)
{
    if (JS_VALUE_HAS_REF_COUNT(value) && --JS_REF_COUNT(JS_VALUE_GET_PTR(value)) <= 0)
        js_free_value_rt(rt, value);
}

static inline void rh_release_reference(JSRuntime *rt, JSValue reference)
{
    if (JS_VALUE_GET_TAG(reference) == RH_TAG_SHAPE)
        js_free_shape(rt, JS_VALUE_GET_PTR(reference));
    else
        rh_release(rt, reference);
}

static JSValue rh_enter_cold(JSObject *callee, JSValue this_value, JSObject *new_target,
                             uint32_t argc, JSValueConst *argv);
static JSValue rh_enter_unit(JSObject *callee, JSValue this_value, JSObject *new_target,
                             uint32_t argc, JSValueConst *argv);
static JSValue rh_enter_interpreter(JSObject *callee, JSValue this_value, JSObject *new_target,
                                    uint32_t argc, JSValueConst *argv);
static void rh_destroy_code(rh_code *code);
static void rh_update_entry(rh_unit *unit);
static void rh_note_function(const rh_unit *unit);
static bool rh_open_default_tiers(rh_jit *jit);
static bool rh_prepare_to_run_code(rh_jit *jit);
static void rh_step_swap_stress(rh_jit *jit);

#endif
