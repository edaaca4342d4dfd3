/* What the host has learned about each instruction. The host owns all of it, so it outlives any
 * tier. Generic forms record what they meet; code only has to record what it handles inline, and
 * not even that for ints and for ints that index plain arrays, which a clear `seen` stands for. */
#ifndef REHEAT_FEEDBACK_H
#define REHEAT_FEEDBACK_H

#include "reheat/instructions.h"

typedef enum rh_element_kind {
    RH_ELEMENTS_ARRAY, /* values */
    RH_ELEMENTS_INT8,
    RH_ELEMENTS_UINT8,
    RH_ELEMENTS_UINT8_CLAMPED,
    RH_ELEMENTS_INT16,
    RH_ELEMENTS_UINT16,
    RH_ELEMENTS_INT32,
    RH_ELEMENTS_UINT32,
    RH_ELEMENTS_FLOAT32,
    RH_ELEMENTS_FLOAT64,
    RH_ELEMENTS_STRING, /* the receiver is a flat string */
    RH_ELEMENTS_OTHER,
    RH_ELEMENTS_COUNT
} rh_element_kind;

enum {
    /* rh_type bits of an operator's operands, a field's receiver, an element's key or `this`. */
    RH_SEEN_TYPES = 0x7ff,
    /* An int did not do: for the result of int operands, or for an element loaded or stored. */
    RH_SEEN_NOT_INT = 1 << 11,
    RH_SEEN_ELEMENTS_SHIFT = 12, /* from here, one bit for each rh_element_kind */
    RH_SEEN_OUT_OF_BOUNDS = 1 << 24,
    RH_SEEN_APPEND = 1 << 25,
    RH_SEEN_UNFOUND = 1 << 25,      /* for a load: RH_HELPER_FIND_ELEMENT would not have done */
    RH_SEEN_SLOW = 1 << 26,         /* a case that neither these bits nor the cache describe */
    RH_SEEN_FAILED = 1 << 27,       /* a guess made here has cost a piece of code its life */
    RH_SEEN_FAILED_AGAIN = 1 << 28, /* and so has the next: guess no more */
    /* Since ABI 1.1: a step of an iteration that RH_HELPER_STEP or RH_HELPER_STEP_PAIR would do. */
    RH_SEEN_STEP = 1 << 12,
    RH_SEEN_STEP_PAIR = 1 << 13,
    /* An element's receiver was a holey array; no key has the type of this bit.
     * For an iteration: it started on such an array, or stepped beyond an array's count. */
    RH_SEEN_HOLEY = 1 << RH_TYPE_UNINITIALIZED,
    RH_SEEN_PLANNED = 1 << 25,     /* a literal may be made as RH_BLANK_LITERAL says */
    RH_SEEN_OTHER_SHAPE = 1 << 24, /* a cursor's source did not have the shape of its list */
};

typedef enum rh_access_kind {
    RH_ACCESS_OWN,     /* the value is `offset` bytes into the receiver's properties */
    RH_ACCESS_ADDRESS, /* the value is at `target`: in a prototype or a global, or it is absent */
    RH_ACCESS_ADD,     /* the receiver, if extensible, takes shape `target` and uses `offset` */
    RH_ACCESS_GETTER,  /* `target` is the function */
    RH_ACCESS_SETTER,
    RH_ACCESS_BINDING, /* as RH_ACCESS_ADDRESS, for a script's `let` or `const`; is in no cache */
} rh_access_kind;

/* A guard and an action. One of an unknown kind means the generic form. */
typedef struct rh_access {
    const rh_shape *shape; /* of the receiver; NULL for a string or a global */
    uint8_t kind;
    uint8_t capacity; /* for an add: what the properties' capacity byte must reach, signed */
    uint16_t room;    /* for an add: how many properties the new shape needs room for */
    uint32_t offset;
    void *target;
    rh_object *owner; /* the one object that can have this shape, if there is one */
} rh_access;

typedef struct rh_property_cache {
    /* For code that tests one shape inline. A load that leaves its receiver finds an address in
     * `fast_data`, and other fields an offset into the receiver's properties. A global has no
     * shape, and its address is zero while it is not known. */
    const rh_shape *fast_shape;
    uintptr_t fast_data;
    rh_access *accesses;
    uint8_t access_count;
    uint8_t megamorphic; /* has met more shapes than it lists */
} rh_property_cache;

typedef enum rh_call_state {
    RH_CALLS_NOTHING,
    RH_CALLS_ONE_OBJECT,
    RH_CALLS_ONE_FUNCTION, /* closures that share their code */
    RH_CALLS_MANY,
    /* Since ABI 1.1: bound functions that add no arguments. The cache describes their targets, as
     * it would in RH_CALLS_ONE_OBJECT and RH_CALLS_ONE_FUNCTION. */
    RH_CALLS_BOUND_OBJECT,
    RH_CALLS_BOUND_FUNCTION,
} rh_call_state;

/* The builtin through which a site reaches the callee that its cache describes. */
typedef enum rh_forwarder {
    RH_FORWARDER_NONE,
    RH_FORWARDER_CALL,
    RH_FORWARDER_APPLY,
} rh_forwarder;

typedef struct rh_call_cache {
    /* When the callee is `target`, call the address that `entry_cell` holds. Otherwise call
     * RH_HELPER_CALL. */
    rh_object *target;
    void *const *entry_cell;
    uint32_t state;
    uint32_t forwarder;
} rh_call_cache;

/* Since ABI 1.1. Code for a function without cells may do what RH_HELPER_SUSPEND does: move the
 * arguments, locals and operands to the frame's home, set its position and top, and return. */
typedef struct rh_suspension {
    const void *position;
    rh_value result;
} rh_suspension;

typedef struct rh_with_cache {
    const rh_shape *shape; /* of the first object met; RH_SEEN_SLOW tells of any other */
    rh_value name;
} rh_with_cache;

typedef struct rh_closure_plan {
    const rh_shape *shape; /* NULL until an ordinary function has been made here */
    const void *code;
    uint32_t capture_count;
    int32_t captures[]; /* for each cell: a slot, or the complement of one of the maker's cells */
} rh_closure_plan;

#endif
