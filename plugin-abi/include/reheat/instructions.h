/* The instruction set in which the host hands functions to a tier.
 *
 * It is a stack machine over the slots of a frame: arguments, then locals, then operands. Each
 * instruction states how many operands it pops and pushes, and all that may throw or run script
 * have a generic form, a helper that the host executes (rh_host.generic_helper). A tier treats an
 * opcode that it does not know as RH_OP_GENERIC. */
#ifndef REHEAT_INSTRUCTIONS_H
#define REHEAT_INSTRUCTIONS_H

#include "reheat/value.h"

typedef enum rh_opcode {
    RH_OP_GENERIC,
    RH_OP_NOP,

    /* Control. `a` is the index of the instruction jumped to. */
    RH_OP_JUMP,
    RH_OP_BRANCH,         /* jumps if the truth of the operand equals `b` */
    RH_OP_GENERIC_BRANCH, /* jumps if its helper says so; `b` is an rh_with_action */
    RH_OP_TRY,            /* pushes the value at `data`; `a` is the handler, reached by throwing */
    RH_OP_GOSUB,          /* pushes the int `b` and jumps to a finally block */
    RH_OP_RETSUB,         /* pops such an int and goes on after the GOSUB with that `b` and `a` */
    RH_OP_RETURN,         /* the operand, or undefined if it pops nothing */
    RH_OP_THROW,          /* its helper always fails */
    /* By RH_HELPER_SUSPEND, as the rh_suspension at `data` says, or by leaving. It goes on at the
     * next one if `b`. */
    RH_OP_SUSPEND,

    RH_OP_PUSH_CONSTANT, /* the value at `data`, which the function keeps alive */
    RH_OP_PUSH_THIS,     /* generic in a sloppy function unless it is an object */
    RH_OP_PUSH_CALLEE,
    RH_OP_PUSH_NEW_TARGET,
    RH_OP_PUSH_HOME_OBJECT,
    RH_OP_CHECK_CONSTRUCT, /* does nothing if there is a new.target */
    RH_OP_SHUFFLE,         /* result i is the operand at distance (a >> 4 * i) & 15 from the top */

    /* Variables: slot or cell `a`. A store that pushes also leaves the value. `b` is an
     * rh_binding_check; when that fails, the generic form throws. */
    RH_OP_GET_SLOT,
    RH_OP_PUT_SLOT,
    RH_OP_CLEAR_SLOT,     /* makes it uninitialized */
    RH_OP_ADD_TO_SLOT,    /* slot += operand */
    RH_OP_INCREMENT_SLOT, /* slot += b, which is 1 or -1, as ++ and -- do */
    RH_OP_CLOSE_SLOT,     /* does nothing while the frame's cell pointer `b` is null */
    RH_OP_GET_CELL,
    RH_OP_PUT_CELL,

    /* Properties. `data` is an rh_property_cache and `a` stands for the name. A load that pushes
     * two leaves the receiver beneath its result. */
    RH_OP_GET_GLOBAL,
    RH_OP_PUT_GLOBAL,
    RH_OP_GET_FIELD,
    RH_OP_GET_LENGTH,
    RH_OP_PUT_FIELD,
    RH_OP_DEFINE_FIELD, /* object, value -> object */
    /* Since ABI 1.1, these two have a name in `a`, and a cache for it, while the generic form has
     * met only objects and that one key. Otherwise `a` is zero. */
    RH_OP_GET_ELEMENT,
    RH_OP_PUT_ELEMENT,

    /* `a` arguments; `data` is an rh_call_cache. */
    RH_OP_CALL,        /* callee, arguments */
    RH_OP_CALL_METHOD, /* this, callee, arguments */
    RH_OP_CONSTRUCT,   /* callee, new.target, arguments */

    RH_OP_NEW_OBJECT,  /* a literal that is about to get `a` properties */
    RH_OP_NEW_ARRAY,   /* of its operands */
    RH_OP_NEW_CLOSURE, /* `data` is an rh_closure_plan */

    RH_OP_ADD,
    RH_OP_SUBTRACT,
    RH_OP_MULTIPLY,
    RH_OP_DIVIDE,
    RH_OP_MODULO,
    RH_OP_POWER,
    RH_OP_AND,
    RH_OP_OR,
    RH_OP_XOR,
    RH_OP_SHIFT_LEFT,
    RH_OP_SHIFT_RIGHT,
    RH_OP_SHIFT_RIGHT_UNSIGNED,
    RH_OP_NEGATE,
    RH_OP_TO_NUMBER,
    RH_OP_BIT_NOT,
    RH_OP_INCREMENT, /* by `b`; if it pushes two, the old value stays beneath the new */

    RH_OP_LESS,
    RH_OP_LESS_EQUAL,
    RH_OP_GREATER,
    RH_OP_GREATER_EQUAL,
    RH_OP_EQUAL, /* `b` is 1 for the negated forms, != and !== */
    RH_OP_STRICT_EQUAL,
    RH_OP_NOT,
    RH_OP_HAS_TYPE, /* whether the operand is of one of the rh_type bits in `a` */
    RH_OP_TYPEOF,
    /* Whether typeof gives the string at `data`, negated if `b`. Unless `a` is zero, that is so for
     * just the rh_type bits in it. */
    RH_OP_TYPEOF_IS,
    RH_OP_INSTANCEOF, /* `data` is an rh_call_cache for the right operand */
    RH_OP_TO_KEY,     /* does nothing to an int, flat string or symbol, over a non-nullish value */
    RH_OP_TO_OBJECT,  /* does nothing to an object */

    RH_OP_SET_NAME, /* names a function that has no name by the string at `data` */
    RH_OP_GET_PROTOTYPE,
    RH_OP_HAS_ELEMENT,    /* key, object */
    RH_OP_DEFINE_ELEMENT, /* object, key, value -> object, key */
    RH_OP_NEW_ARGUMENTS,  /* if `b`, its first elements are the cells of the parameters */
    RH_OP_NEW_REST,       /* an array of the arguments from the `a`th on */

    /* An iteration keeps three operands: the iterator, its `next`, and a marker. Since ABI 1.1, the
     * `data` of a step is an rh_call_cache for a `next` that is script. */
    RH_OP_ITERATE_START, /* the marker is at `data` */
    RH_OP_ITERATE_NEXT,  /* from its three lowest operands; adds the value and whether it is done */
    RH_OP_ITERATE_CLOSE,

    /* A reference is two operands: a base and a name. The first two push one to slot or cell `a`,
     * whose name is at `data`. */
    RH_OP_SLOT_REFERENCE,
    RH_OP_CELL_REFERENCE,
    RH_OP_GET_REFERENCE, /* leaves it beneath the value */
    RH_OP_PUT_REFERENCE,

    /* Since ABI 1.1. */

    /* Private members, which are always own properties. `data` is an rh_property_cache for the name
     * in `a`, which the host sets when it meets one; see rh_host.assume_private_name. */
    RH_OP_GET_PRIVATE,    /* object, key -> value */
    RH_OP_PUT_PRIVATE,    /* object, value, key */
    RH_OP_DEFINE_PRIVATE, /* object, key, value -> object */
    RH_OP_CHECK_BRAND,    /* object, method -> object, method */
    RH_OP_ADD_BRAND,      /* object, home object */

    RH_OP_GET_SUPER, /* this, prototype, key -> value */
    /* Pushes what the callee's prototype constructs from the frame's own arguments and new.target.
     * `data` is an rh_call_cache. */
    RH_OP_CONSTRUCT_SUPER,
    RH_OP_ENUMERATE_NEXT,  /* adds the next key of a for-in, and whether it is done */
    RH_OP_ENUMERATE_START, /* value -> the iterator of a for-in, which may be a cursor */

    RH_OP_COUNT
} rh_opcode;

/* Since ABI 1.1. The properties of a cursor, which is an iterator of a for-in that has the plain
 * class. Any other such iterator counts as RH_SEEN_SLOW. */
typedef enum rh_cursor_part {
    RH_CURSOR_SOURCE, /* an object, unless there are no keys */
    RH_CURSOR_KEYS,   /* see RH_HELPER_LIST_KEYS */
    RH_CURSOR_INDEX,  /* of the next key, as an int */
    RH_CURSOR_PART_COUNT
} rh_cursor_part;

/* What RH_OP_GENERIC_BRANCH does before it jumps, if its operand has a binding for the name in the
 * rh_with_cache at `data`. Otherwise it pops the operand and goes on. */
typedef enum rh_with_action {
    RH_WITH_OTHER,     /* the target's depth tells how many results there are */
    RH_WITH_GET,       /* object -> value */
    RH_WITH_REFERENCE, /* object -> object, name */
    RH_WITH_METHOD,    /* object -> object, value */
} rh_with_action;

typedef enum rh_binding_check {
    RH_CHECK_NOTHING,
    RH_CHECK_INITIALIZED,
    RH_CHECK_UNINITIALIZED,
} rh_binding_check;

enum {
    RH_INSTRUCTION_REACHABLE = 1 << 0, /* without it, `depth` means nothing */
    RH_INSTRUCTION_STARTS_BLOCK = 1 << 1,
    RH_INSTRUCTION_LOOP_HEADER = 1 << 2,    /* every cycle of the control flow has one */
    RH_INSTRUCTION_USES_FRAME = 1 << 3,     /* its generic form reads more than its operands */
    RH_INSTRUCTION_RUNS_NO_SCRIPT = 1 << 4, /* and changes no object that script has seen */
    RH_INSTRUCTION_PUSHES_BOOL = 1 << 5,    /* as its topmost result */
    RH_INSTRUCTION_USES_SLOTS = 1 << 6,     /* its generic form may reach any shared slot */
    RH_INSTRUCTION_IN_ITERATION = 1 << 7,   /* a throw closes an iterator on its way to a handler */
};

typedef struct rh_instruction {
    uint8_t opcode;
    uint8_t flags;
    uint8_t pushes;
    uint8_t executed; /* at the start of a block: set by whoever gathers feedback there */
    uint16_t depth;   /* of the operand stack before it */
    uint16_t pops;
    int32_t a;
    int32_t b;
    uint32_t seen; /* RH_SEEN_ bits */
    uint32_t data; /* distance in bytes from this instruction to its constant or cache */
    const void *host_data;
} rh_instruction;

static inline void *rh_instruction_data(const rh_instruction *instruction)
{
    return (char *)instruction + instruction->data;
}

enum {
    /* The frame holds a reference for it. Other slots, all of them arguments that are never
     * assigned, borrow from the caller. Operands are always owned. */
    RH_SLOT_OWNED = 1 << 0,
    /* Cells or generic forms reach it in the frame. Once one does, it lives there and any script
     * may change it. */
    RH_SLOT_SHARED = 1 << 1,
    RH_SLOT_CLOSED = 1 << 2, /* by an RH_OP_CLOSE_SLOT, before the function ends */
    RH_SLOT_CONSTANT = 1 << 3,
    RH_SLOT_EXTENSION = 1 << 4, /* holds the object of a `with`, or the binding of a `catch` */
};

enum {
    RH_FUNCTION_STRICT = 1 << 0,
    RH_FUNCTION_COROUTINE = 1 << 1, /* is only ever resumed, never called */
    RH_FUNCTION_USES_THIS = 1 << 2, /* which fields of the frame record a call must fill */
    RH_FUNCTION_USES_NEW_TARGET = 1 << 3,
    RH_FUNCTION_USES_ARGUMENTS = 1 << 4, /* argc and argv */
    RH_FUNCTION_DERIVED_CONSTRUCTOR = 1 << 5,
    RH_FUNCTION_USES_CELLS = 1 << 6, /* needs RH_HELPER_OPEN_CELLS and RH_HELPER_CLOSE_CELLS */
    RH_FUNCTION_MODEL = 1 << 7,      /* see rh_callee.model */
};

#define RH_NO_CELL UINT16_MAX

#define RH_NO_INSTRUCTION UINT32_MAX

/* Stays at its address, as do its instructions and caches, for as long as code for it exists.
 * They all lie within 2 GiB after it. */
typedef struct rh_function {
    uint32_t size;
    uint32_t flags;
    /* Code that gathers feedback subtracts RH_CALL_COST on entry and RH_LOOP_COST at each loop
     * header, and leaves there when the result is negative. */
    int32_t budget;
    uint32_t instruction_count;
    rh_instruction *instructions;
    /* For each instruction, the innermost handler around it or RH_NO_INSTRUCTION. NULL if the
     * function has none. */
    const uint32_t *handlers;
    const uint8_t *slot_flags; /* for arguments and locals */
    uint32_t argument_count;
    uint32_t variable_count; /* arguments and locals: the first operand's slot */
    uint32_t slot_count;
    uint32_t cell_count;          /* pointers to open cells, which follow the slots */
    uint32_t frame_bytes;         /* slots and cell pointers, rounded up to 16 */
    const uint16_t *cell_of_slot; /* for arguments and locals: a cell pointer, or RH_NO_CELL */
    const void *realm;
    const rh_shape *array_shape; /* of the realm's array literals */
} rh_function;

enum {
    RH_CALL_COST = 4,
    RH_LOOP_COST = 1,
};

#endif
