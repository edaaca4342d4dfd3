/* The one table of the IR's operations. The builder, the passes, the verifiers, the printer and the
 * emitter all read it. A new operation needs a row here and an emitter in emit/blocks.c. */
#ifndef RH_OPTIMIZING_IR_OPS_H
#define RH_OPTIMIZING_IR_OPS_H

#include "arch/masm.h"
#include "support/assertions.h"

typedef enum rh_representation {
    RH_VOID,
    RH_INT,     /* 32 bits, zero-extended in a register */
    RH_BOOL,    /* an int that is 0 or 1 */
    RH_FLOAT,   /* a double */
    RH_POINTER, /* to an object, a flat string or a cell, as the node's types say */
    RH_VALUE,   /* a payload and a tag */
    RH_WORD,    /* an address that is no value; it keeps alive what it was reached from */
} rh_representation;

/* Column `accepts`: the representations that inputs may have. */
enum {
    RH_ACCEPTS_SAME = 0, /* as its result */
    RH_ACCEPTS_INTS = 1 << RH_INT,
    RH_ACCEPTS_SMALL = RH_ACCEPTS_INTS | 1 << RH_BOOL,
    RH_ACCEPTS_FLOATS = 1 << RH_FLOAT,
    RH_ACCEPTS_WORDS = RH_ACCEPTS_SMALL | 1 << RH_POINTER | 1 << RH_WORD,
    RH_ACCEPTS_SCALARS = RH_ACCEPTS_SMALL | RH_ACCEPTS_FLOATS | 1 << RH_VALUE,
    RH_ACCEPTS_VALUES = RH_ACCEPTS_SCALARS | 1 << RH_POINTER,
    RH_ACCEPTS_ANY = RH_ACCEPTS_VALUES | 1 << RH_WORD,
};

/* Column `gives`: how it comes by a result that is counted. */
typedef enum rh_gives {
    RH_GIVES_NONE,   /* it has no such result */
    RH_GIVES_OWNED,  /* with a reference of its own */
    RH_GIVES_LOADED, /* borrowed from the place that it is read from */
    RH_GIVES_VIEW,   /* its input, in another representation */
    RH_GIVES_MERGED, /* one of its inputs, whose reference the edge hands over */
} rh_gives;

/* Column `takes`: the inputs whose references it takes over. */
typedef enum rh_takes {
    RH_TAKES_NONE,
    RH_TAKES_ALL,
    RH_TAKES_STORED, /* the last, if that is stored as a whole value */
    RH_TAKES_MOVED,  /* its input, if it has RH_NODE_MOVES */
} rh_takes;

/* Column `clobbers`: the registers that do not survive it. Apart from these, an operation can have
 * its inputs and its result in any register of their kind. */
typedef enum rh_clobbers {
    RH_CLOBBERS_NONE,
    RH_CLOBBERS_C, /* those that a C function need not keep */
    RH_CLOBBERS_ALL,
} rh_clobbers;

/* Column `effects`: a combination of these traits. */
enum {
    RH_IS_REMOVABLE = 1 << 0, /* if nothing uses it */
    RH_IS_NUMBERED = 1 << 1,  /* an equal node that dominates it will do */
    RH_HAS_STATE = 1 << 2,    /* can exit */
    RH_ENDS_BLOCK = 1 << 3,
    RH_IS_FLOATING = 1 << 4,
    RH_IS_TEST = 1 << 5,
    RH_DROPS_OWNERS = 1 << 6, /* may take away a reference that a borrowed value rests on */
    RH_RUNS_SCRIPT = 1 << 7,  /* unless it has RH_NODE_QUIET */

    RH_EFFECTS_REMOVABLE = RH_IS_REMOVABLE,
    RH_EFFECTS_PURE = RH_IS_REMOVABLE | RH_IS_NUMBERED,
    RH_EFFECTS_FLOATING = RH_EFFECTS_PURE | RH_IS_FLOATING,
    RH_EFFECTS_TEST = RH_EFFECTS_PURE | RH_IS_TEST,
    RH_EFFECTS_CHECKED = RH_EFFECTS_PURE | RH_HAS_STATE,
    RH_EFFECTS_GUARD = RH_IS_NUMBERED | RH_HAS_STATE,
    RH_EFFECTS_ALLOCATES = RH_IS_REMOVABLE | RH_HAS_STATE,
    RH_EFFECTS_EFFECT = 0,
    RH_EFFECTS_EXITS = RH_HAS_STATE,
    RH_EFFECTS_DROPS = RH_DROPS_OWNERS,
    RH_EFFECTS_SCRIPT = RH_HAS_STATE | RH_DROPS_OWNERS | RH_RUNS_SCRIPT,
    RH_EFFECTS_ENDS = RH_ENDS_BLOCK,
    RH_EFFECTS_LEAVES = RH_ENDS_BLOCK | RH_HAS_STATE,
};

/* Column `inputs`. */
enum {
    RH_INPUTS_MANY = -1,
    RH_INPUTS_0,
    RH_INPUTS_1,
    RH_INPUTS_2,
    RH_INPUTS_3,
};

/* clang-format off */
/*    name              inputs accepts  gives   takes clobbers effects */
#define RH_IR_OPS(X) \
    /* Floating nodes: they need no register and belong to no block. */ \
    /* constant: imm and aux are the payload and the tag. */ \
    X(constant,          0,    ANY,     NONE,   NONE,   NONE, FLOATING) \
    /* virtual: a thing's number and kind. Only states may use it. */ \
    X(virtual,           0,    ANY,     NONE,   NONE,   NONE, FLOATING) \
    X(frame,             0,    ANY,     NONE,   NONE,   NONE, FLOATING) \
    X(runtime,           0,    ANY,     NONE,   NONE,   NONE, FLOATING) \
    \
    /* arguments: the address of at least as many arguments as are declared. */ \
    X(arguments,         0,    ANY,     NONE,   NONE,   NONE, REMOVABLE) \
    X(phi,               MANY, SAME,    MERGED, NONE,   NONE, REMOVABLE) \
    \
    /* Arithmetic. Unchecked ints wrap. The minimum and maximum are of ints or of doubles. */ \
    X(add,               2,    INTS,    NONE,   NONE,   NONE, PURE) \
    X(subtract,          2,    INTS,    NONE,   NONE,   NONE, PURE) \
    X(multiply,          2,    INTS,    NONE,   NONE,   NONE, PURE) \
    X(divide,            2,    INTS,    NONE,   NONE,   NONE, PURE) \
    X(remainder,         2,    INTS,    NONE,   NONE,   NONE, PURE) \
    X(and,               2,    INTS,    NONE,   NONE,   NONE, PURE) \
    X(or,                2,    INTS,    NONE,   NONE,   NONE, PURE) \
    X(xor,               2,    INTS,    NONE,   NONE,   NONE, PURE) \
    X(shift_left,        2,    INTS,    NONE,   NONE,   NONE, PURE) \
    X(shift_right,       2,    INTS,    NONE,   NONE,   NONE, PURE) \
    X(shift_unsigned,    2,    INTS,    NONE,   NONE,   NONE, PURE) \
    X(minimum,           2,    SAME,    NONE,   NONE,   NONE, PURE) \
    X(maximum,           2,    SAME,    NONE,   NONE,   NONE, PURE) \
    X(add_checked,       2,    INTS,    NONE,   NONE,   NONE, CHECKED) \
    X(subtract_checked,  2,    INTS,    NONE,   NONE,   NONE, CHECKED) \
    X(multiply_checked,  2,    INTS,    NONE,   NONE,   NONE, CHECKED) \
    /* no_minus_zero: gives its first input, which was made from the other two. */ \
    X(no_minus_zero,     3,    INTS,    NONE,   NONE,   NONE, CHECKED) \
    X(non_negative,      1,    INTS,    NONE,   NONE,   NONE, CHECKED) \
    X(swap_bytes,        1,    INTS,    NONE,   NONE,   NONE, PURE) \
    X(float_add,         2,    FLOATS,  NONE,   NONE,   NONE, PURE) \
    X(float_subtract,    2,    FLOATS,  NONE,   NONE,   NONE, PURE) \
    X(float_multiply,    2,    FLOATS,  NONE,   NONE,   NONE, PURE) \
    X(float_divide,      2,    FLOATS,  NONE,   NONE,   NONE, PURE) \
    /* float_apply: aux is an rh_float_function. */ \
    X(float_apply,       1,    FLOATS,  NONE,   NONE,   NONE, PURE) \
    \
    /* Conversions. */ \
    X(int_to_float,      1,    SMALL,   NONE,   NONE,   NONE, PURE) \
    X(unsigned_to_float, 1,    SMALL,   NONE,   NONE,   NONE, PURE) \
    X(word_to_float,     1,    ANY,     NONE,   NONE,   NONE, PURE) \
    /* float_to_int: aux is whether minus zero may pass. */ \
    X(float_to_int,      1,    FLOATS,  NONE,   NONE,   NONE, CHECKED) \
    /* truncate: toInt32 of a number or a plain value. */ \
    X(truncate,          1,    SCALARS, NONE,   NONE,   NONE, PURE) \
    /* prefer_int: a double as a value, with the int's tag if it is whole. */ \
    X(prefer_int,        1,    FLOATS,  NONE,   NONE,   NONE, PURE) \
    /* unbox: its input is known to have its types. */ \
    X(unbox,             1,    VALUES,  VIEW,   MOVED,  NONE, PURE) \
    /* expect: exits unless its input has its types. */ \
    X(expect,            1,    VALUES,  VIEW,   MOVED,  NONE, GUARD) \
    \
    /* Tests, which a check or a branch can take in. For a comparison, aux is an rh_condition. */ \
    X(compare,           2,    WORDS,   NONE,   NONE,   NONE, TEST) \
    X(float_compare,     2,    FLOATS,  NONE,   NONE,   NONE, TEST) \
    /* has_type: imm is the types, and aux whether a falsy object counts. */ \
    X(has_type,          1,    VALUES,  NONE,   NONE,   NONE, TEST) \
    /* truth: aux is whether every object is known to be true. */ \
    X(truth,             1,    VALUES,  NONE,   NONE,   NONE, TEST) \
    X(strict_equal,      2,    VALUES,  NONE,   NONE,   NONE, TEST) \
    \
    X(not,               1,    SMALL,   NONE,   NONE,   NONE, PURE) \
    /* check: has the inputs, imm and aux of its test. */ \
    X(check,             MANY, ANY,     NONE,   NONE,   NONE, GUARD) \
    /* check_valid: exits if the code has been discarded. */ \
    X(check_valid,       0,    ANY,     NONE,   NONE,   NONE, EXITS) \
    /* poll: exits when the interrupt handler is due. */ \
    X(poll,              0,    ANY,     NONE,   NONE,   NONE, EXITS) \
    /* count_down: subtracts aux at offset imm, and exits below zero. */ \
    X(count_down,        1,    ANY,     NONE,   NONE,   NONE, EXITS) \
    \
    /* Memory. Inputs: a base, any index, and any value. imm is the offset, and aux an rh_memory. */ \
    X(load,              MANY, ANY,     LOADED, NONE,   NONE, PURE) \
    /* address: imm bytes after its input. */ \
    X(address,           1,    ANY,     NONE,   NONE,   NONE, PURE) \
    /* take: a load that takes the reference over. */ \
    X(take,              MANY, ANY,     OWNED,  NONE,   NONE, DROPS) \
    /* store: over something that is not counted. */ \
    X(store,             MANY, ANY,     NONE,   STORED, NONE, EFFECT) \
    /* replace: releases what was there. */ \
    X(replace,           MANY, ANY,     NONE,   STORED, NONE, DROPS) \
    /* load_typed: for typed arrays, imm is an rh_element_kind. */ \
    X(load_typed,        2,    ANY,     NONE,   NONE,   NONE, PURE) \
    X(store_typed,       3,    ANY,     NONE,   NONE,   NONE, EFFECT) \
    X(character,         2,    ANY,     NONE,   NONE,   NONE, PURE) \
    /* character_string: inputs: the realm and a code unit. */ \
    X(character_string,  2,    ANY,     OWNED,  NONE,   NONE, ALLOCATES) \
    /* set_shape: inputs: the object, its old shape and its new one. */ \
    X(set_shape,         3,    ANY,     NONE,   NONE,   NONE, EFFECT) \
    /* reserve_property: inputs: the object and its new shape. imm is the capacity. */ \
    X(reserve_property,  2,    ANY,     NONE,   NONE,   NONE, EXITS) \
    /* reserve_element: inputs: the array and its count. */ \
    X(reserve_element,   2,    ANY,     NONE,   NONE,   NONE, EXITS) \
    /* create: inputs: the room, and any rh_recipe. imm is the descriptor, and aux the kind. */ \
    X(create,            MANY, ANY,     OWNED,  NONE,   NONE, ALLOCATES) \
    /* hold: counts a cell for its new owner. */ \
    X(hold,              1,    ANY,     NONE,   NONE,   NONE, EFFECT) \
    \
    /* Calls to the helper in aux, which helpers.h describes. */ \
    X(allocate,          MANY, ANY,     OWNED,  NONE,   C,    ALLOCATES) \
    X(compute,           MANY, ANY,     OWNED,  NONE,   C,    PURE) \
    /* ask: reads memory. */ \
    X(ask,               MANY, ANY,     OWNED,  NONE,   C,    REMOVABLE) \
    /* tell: writes memory that no load reads. */ \
    X(tell,              MANY, ANY,     OWNED,  NONE,   C,    EFFECT) \
    \
    /* Other calls. */ \
    /* foreign: imm is the address, and aux says which doubles are singles. */ \
    X(foreign,           MANY, ANY,     NONE,   NONE,   C,    EFFECT) \
    /* call: imm is an entry cell, or with a helper in aux a cache. */ \
    X(call,              MANY, ANY,     OWNED,  NONE,   ALL,  SCRIPT) \
    /* generic: imm is the instruction, and aux its helper. */ \
    X(generic,           MANY, VALUES,  NONE,   ALL,    C,    SCRIPT) \
    /* result: result number imm of the generic before it. */ \
    X(result,            0,    ANY,     OWNED,  NONE,   NONE, EFFECT) \
    \
    /* Reference counts. */ \
    X(retain,            1,    ANY,     NONE,   NONE,   NONE, EFFECT) \
    X(release,           1,    ANY,     NONE,   ALL,    NONE, EFFECT) \
    \
    /* The ends of blocks. */ \
    X(jump,              0,    ANY,     NONE,   NONE,   NONE, ENDS) \
    /* branch: to the first successor if its test holds. */ \
    X(branch,            MANY, ANY,     NONE,   NONE,   NONE, ENDS) \
    /* switch: a successor for each index, and a last for all others. */ \
    X(switch,            1,    SMALL,   NONE,   NONE,   NONE, ENDS) \
    X(return,            1,    VALUES,  NONE,   ALL,    NONE, ENDS) \
    X(exit,              0,    ANY,     NONE,   NONE,   NONE, LEAVES)

#define RH_AS_OP(name, ...) RH_IR_##name,
typedef enum rh_op { RH_IR_OPS(RH_AS_OP) RH_IR_COUNT } rh_op;
/* clang-format on */

typedef struct rh_op_info {
    const char *name;
    int8_t input_count;
    uint8_t accepts;
    uint8_t gives;
    uint8_t takes;
    uint8_t clobbers;
    uint8_t traits;
} rh_op_info;

extern const rh_op_info rh_ops[RH_IR_COUNT];

/* Code tests for ranges of these, and converts between the groups and the assembler's arithmetic by
 * distance. */
RH_ASSERT_CONSECUTIVE(RH_ADD, RH_SUBTRACT, RH_MULTIPLY, RH_DIVIDE, RH_REMAINDER, RH_AND, RH_OR,
                      RH_XOR, RH_SHIFT_LEFT, RH_SHIFT_RIGHT, RH_SHIFT_RIGHT_UNSIGNED);
RH_ASSERT_CONSECUTIVE(RH_IR_add, RH_IR_subtract, RH_IR_multiply, RH_IR_divide, RH_IR_remainder,
                      RH_IR_and, RH_IR_or, RH_IR_xor, RH_IR_shift_left, RH_IR_shift_right,
                      RH_IR_shift_unsigned);
RH_ASSERT_CONSECUTIVE(RH_IR_shift_unsigned, RH_IR_minimum, RH_IR_maximum, RH_IR_add_checked,
                      RH_IR_subtract_checked, RH_IR_multiply_checked, RH_IR_no_minus_zero,
                      RH_IR_non_negative);
RH_ASSERT_CONSECUTIVE(RH_IR_float_add, RH_IR_float_subtract, RH_IR_float_multiply,
                      RH_IR_float_divide);
_Static_assert(RH_IR_COUNT <= UINT8_MAX, "a node has one byte for its op");

static inline bool rh_is_int_arithmetic(unsigned op)
{
    return op >= RH_IR_add && op <= RH_IR_non_negative;
}

/* What the assembler calls the arithmetic of an op, be it wrapping, checked or on doubles. */
static inline rh_arithmetic rh_arithmetic_of(unsigned op)
{
    unsigned first = RH_IR_add;
    if (op >= RH_IR_add_checked && op <= RH_IR_multiply_checked)
        first = RH_IR_add_checked;
    else if (op >= RH_IR_float_add && op <= RH_IR_float_divide)
        first = RH_IR_float_add;
    else
        assert(op >= RH_IR_add && op <= RH_IR_shift_unsigned && "the op is arithmetic");
    return (rh_arithmetic)(RH_ADD + op - first);
}

static inline rh_op rh_wrapping_op(rh_arithmetic arithmetic)
{
    return (rh_op)(RH_IR_add + arithmetic - RH_ADD);
}

static inline rh_op rh_checked_op(rh_arithmetic arithmetic)
{
    assert(arithmetic <= RH_MULTIPLY && "only three kinds of arithmetic can overflow");
    return (rh_op)(RH_IR_add_checked + arithmetic - RH_ADD);
}

#endif
