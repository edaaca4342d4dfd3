/* What compiled code may call. Algorithms stay in the host, and code reaches them by id.
 *
 * Compiled functions are entered as this C function would be:
 *
 *     rh_value entry(rh_object *callee, rh_value this, rh_object *new_target,
 *                    uint32_t argc, const rh_value *argv);
 *
 * All arguments are borrowed and read-only, and the result is owned. Only the frame, stack and
 * runtime registers survive the call. Unless it says otherwise, a helper is a plain C function.
 * Before calling one that may allocate, throw or run script, code stores its position. */
#ifndef REHEAT_HELPERS_H
#define REHEAT_HELPERS_H

#include "reheat/value.h"

typedef enum rh_helper {
    /* Jumped to, with the stack register as it is between calls. The host goes on from the
     * frame's position and never comes back. Code without exit records must have the whole state
     * in the frame. */
    RH_HELPER_LEAVE,         /* before the instruction */
    RH_HELPER_THROW,         /* a call failed, and its operands are gone */
    RH_HELPER_THROW_GENERIC, /* a generic form failed, and knows which operands remain */

    /* Free a value whose count has reached zero, and run no script. The value is pushed as it lies
     * in a slot: the payload at the stack register and the tag 8 bytes above. The helper removes
     * both. FREE keeps the general registers, and FREE_KEEPING_FLOATS keeps all registers. */
    RH_HELPER_FREE,
    RH_HELPER_FREE_KEEPING_FLOATS,

    /* Entered as compiled functions are. The site register holds the rh_call_cache, and the
     * callee is NULL if it is no object. */
    RH_HELPER_CALL,
    RH_HELPER_CONSTRUCT,
    RH_HELPER_INTERPRET, /* needs no site: for an entry that finds too little stack to go on */

    /* These neither allocate, throw nor run script, and they borrow their operands. */
    RH_HELPER_OPEN_CELLS,  /* (frame): at entry, once the record is filled, if there are cells */
    RH_HELPER_CLOSE_CELLS, /* (frame): before returning, if there are cells */
    RH_HELPER_FIND_SLOT,   /* (rh_property_cache, object) -> the value's address, or NULL */
    RH_HELPER_FIND_WRITABLE_SLOT,
    RH_HELPER_FIND_ELEMENT, /* (object, key, runtime) -> the value's address, or NULL */
    RH_HELPER_TEXT_LENGTH,  /* (a string or a rope, as a value) -> 32 bits */
    RH_HELPER_LOAD_TYPED,   /* (instruction, object, index) -> a number, or the exception tag */
    RH_HELPER_STORE_TYPED,  /* (instruction, object, index, value) -> 32 bits: whether it did */
    RH_HELPER_TRUTH,        /* (value) -> 32 bits */
    RH_HELPER_STRICT_EQUAL, /* (value, value) -> 32 bits */
    RH_HELPER_TRY_EQUAL,    /* (value, value, instruction) -> 1 or 0; -1 needs the generic form */
    RH_HELPER_TYPEOF,       /* (value, runtime) -> the string, which lives as long as the runtime */
    RH_HELPER_INHERITS,     /* (object, prototype) -> 1 or 0; -1 needs the generic form */
    RH_HELPER_CHARACTER,    /* (string, index) -> its code unit; the index is in range */
    RH_HELPER_MODULO,       /* (double, double) -> double */
    RH_HELPER_POWER,
    RH_HELPER_APPLY_MATH, /* (double, rh_callee.math) -> double */
    RH_HELPER_TO_INT32,   /* (double) -> int32, with JavaScript's wrapping */
    RH_HELPER_TO_INT64,   /* (double) -> 64 bits: truncated and wrapped; zero unless finite */
    RH_HELPER_MAP_GET,    /* (frame, map, key) -> the value's address, or NULL */
    RH_HELPER_SET_PART,   /* (rh_virtual_kind, blank thing, index, value) */
    /* (rh_function.realm, value) -> 32 bits: whether a handler may simply be given the value, with
     * nothing that script could notice left out. If so, it counts as caught. */
    RH_HELPER_CATCH,

    /* These may collect garbage. They return NULL, and throw nothing, if memory runs out. */
    RH_HELPER_CREATE,      /* (frame, rh_virtual_kind, descriptor, room for this many parts) */
    RH_HELPER_NEW_ARRAY,   /* (frame, shape, length): has room, but no elements yet */
    RH_HELPER_NEW_BIG_INT, /* (frame, 64 bits, whether unsigned) -> a value, or the exception tag */
    RH_HELPER_FLATTEN, /* (value, frame) -> a flat string that lives as long; NULL for no text */
    RH_HELPER_NEW_CHARACTER,   /* (frame, code unit) -> a string */
    RH_HELPER_GROW_PROPERTIES, /* (frame, object, shape): makes room for that shape */
    RH_HELPER_GROW_ELEMENTS,   /* (frame, array): makes room for one more */

    /* A generic form of ADD_TO_SLOT and INCREMENT_SLOT for code that keeps the variable outside
     * the frame: the old value is an extra first operand, and the new one is the result. It also
     * serves an ADD whose sum replaces the variable that its first operand came from. A string that
     * nothing else holds is appended to in place. */
    RH_HELPER_UPDATE_OPERAND,

    /* Since ABI 1.1. */

    /* A generic form of ITERATE_NEXT for code that has called `next` itself: what that returned is
     * an extra last operand. During such a call, all the instruction's operands stay in place. */
    RH_HELPER_FINISH_STEP,
    /* (frame, instruction) -> a value. Runs an RH_OP_SUSPEND on a complete frame, whose values and
     * cells it takes. The code then returns the value, with nothing left to release or close. */
    RH_HELPER_SUSPEND,
    /* (iterator value, its `next` as a value, realm) -> a value. Steps a built-in iterator. Gives
     * the exception's tag, with nothing changed, at the end and whenever only the generic form will
     * do. */
    RH_HELPER_STEP,
    /* The same for an iterator that gives pairs -> the address of the two values, or null. */
    RH_HELPER_STEP_PAIR,
    /* (frame, runtime, slot, its rh_function.cell_of_slot) -> the slot's open cell, with a new
     * reference, or NULL if memory runs out. It collects nothing. */
    RH_HELPER_OPEN_CELL,
    /* (frame, runtime, index): does an RH_OP_CLOSE_SLOT whose cell is known to be open. */
    RH_HELPER_CLOSE_CELL,
    /* (value, realm) -> the list of the keys that a for-in visits, or the exception's tag. It runs
     * no script and collects nothing, but may change the shapes of the value's prototypes, and free
     * what only an older list held.
     *
     * A list never changes. It has a count and elements as an array has, which are flat strings. An
     * object of the list's own shape has each key as plain data, at its index in the list. */
    RH_HELPER_LIST_KEYS,
    /* (object, list, index, runtime) -> 32 bits: the first index from that one on whose key the
     * object still has, or else the list's count; -1 needs the generic form. */
    RH_HELPER_FIND_KEY,
    /* (value, value) -> 32 bits: -1, 0 or 1 as the first is less, equal or greater, or RH_NO_ORDER.
     * It borrows both, and neither allocates, throws nor runs script. */
    RH_HELPER_TRY_ORDER,
    RH_HELPER_TAKE_TRUTH, /* (value, runtime) -> 32 bits, as TRUTH; it releases the value */

    /* Whole steps of code without exits, which keep it small. They are no C functions, but keep the
     * registers that one would, other than those named here. One that throws or leaves does not
     * come back, so the operands beneath the instruction's must be in the frame. Where a helper can
     * only throw, an uncounted value will do in place of one that the code does not own. */

    /* Runs a generic form on its operands in the frame, or throws. Argument 0 is the position. */
    RH_HELPER_RUN_GENERIC,
    /* These run an RH_OP_GET_FIELD, or throw. Argument 0 is the cache, and argument 3 the position.
     * The value registers hold the receiver, and then the result. */
    RH_HELPER_LOAD_FIELD,          /* borrows the receiver */
    RH_HELPER_LOAD_FIELD_OF_OWNED, /* releases it */
    RH_HELPER_LOAD_METHOD,         /* for a load that leaves it, which must be in the frame too */
    /* As RH_HELPER_CALL, but it first tries the cache's target. The callee may be any value, with
     * its tag in place of new.target. It stores the position in the value's payload register. */
    RH_HELPER_START_CALL,
    /* Releases the value at the cursor register, and each of the next 31, whose bit is set in the
     * data register. It changes both registers. */
    RH_HELPER_RELEASE_VALUES,
    /* Follows a call. It moves the result to the value registers, and does
     * RH_HELPER_RELEASE_VALUES. Then it throws if the call did, or leaves at the next instruction
     * if the frame must. */
    RH_HELPER_FINISH_CALL,

    /* From here on, generic forms:
     *
     *     rh_step helper(void *frame, rh_value *operands_end, rh_instruction *instruction);
     *
     * The operands are owned and lie just below operands_end, with room above for the results,
     * which replace them. Code with exit records keeps them at the start of its private space. */
    RH_HELPER_FIRST_GENERIC = 256,
} rh_helper;

/* Since ABI 1.1. */
enum {
    RH_NO_ORDER = 2, /* only the generic form can compare the two */
};

typedef enum rh_step {
    RH_STEP_FAILED = -1,
    RH_STEP_NEXT = 0,
    RH_STEP_JUMP = 1,
} rh_step;

#endif
