/* The macro-assembler: what tiers say instead of machine instructions.
 *
 * Every operation takes any combination of operands and leaves its sources as they were; a back
 * end makes up for what its processor lacks with its scratch registers. No condition flags pass
 * from one operation to the next. A 32-bit result clears the upper half of its register. */
#ifndef RH_ARCH_MASM_H
#define RH_ARCH_MASM_H

#include "arch/registers.h"
#include "reheat/artifact.h"
#include "support/arena.h"

typedef uint32_t rh_label; /* zero is no label */

typedef struct rh_label_use {
    uint32_t offset;
    rh_label label;
    uint32_t kind; /* the back end's */
} rh_label_use;

typedef struct rh_label_state {
    uint32_t offset; /* UINT32_MAX until it is bound */
    rh_label same_as;
    bool is_near;
} rh_label_state;

typedef RH_VECTOR(uint8_t) rh_code_buffer;

/* Offsets into the cold section carry this bit until the sections are joined. */
#define RH_COLD_SECTION (1u << 30)

enum {
    RH_MOST_LABELS_AT_END = 4,
};

/* The labels that were bound last in a section, all at one offset. */
typedef struct rh_last_labels {
    uint32_t offset;
    uint32_t count; /* may be more than are listed */
    rh_label labels[RH_MOST_LABELS_AT_END];
} rh_last_labels;

typedef struct rh_masm {
    rh_arena *arena;
    rh_code_buffer code; /* the section that is being written */
    rh_code_buffer other_section;
    uint32_t section; /* zero or RH_COLD_SECTION */
    /* For a back end with short branches: where the latest island of each section ends. */
    uint32_t stretch_starts[2];
    rh_last_labels last_labels[2]; /* by section */
    /* How far above its place the frame register really points. Operations make up for it, so to
     * their callers nothing has moved. Where one cannot, it fails the job. */
    int32_t frame_shift;
    RH_VECTOR(rh_label_state) labels;
    RH_VECTOR(rh_label_use) uses;
    RH_VECTOR(rh_relocation) relocations;
} rh_masm;

typedef enum rh_operand_kind {
    RH_OPERAND_REGISTER,
    RH_OPERAND_IMMEDIATE,
    RH_OPERAND_MEMORY,
} rh_operand_kind;

typedef struct rh_operand {
    uint8_t kind;
    rh_register reg; /* or the base */
    rh_register index;
    uint8_t shift; /* of the index: 0 to 3 */
    int64_t value; /* or the displacement, which fits 32 bits */
} rh_operand;

static inline rh_operand rh_reg(rh_register reg)
{
    return (rh_operand){RH_OPERAND_REGISTER, reg, RH_NO_REGISTER, 0, 0};
}

static inline rh_operand rh_imm(int64_t value)
{
    return (rh_operand){RH_OPERAND_IMMEDIATE, RH_NO_REGISTER, RH_NO_REGISTER, 0, value};
}

static inline rh_operand rh_pointer(const void *pointer)
{
    return rh_imm((int64_t)(uintptr_t)pointer);
}

static inline rh_operand rh_mem(rh_register base, int64_t offset)
{
    return (rh_operand){RH_OPERAND_MEMORY, base, RH_NO_REGISTER, 0, offset};
}

static inline rh_operand rh_indexed(rh_register base, rh_register index, unsigned shift,
                                    int64_t offset)
{
    return (rh_operand){RH_OPERAND_MEMORY, base, index, (uint8_t)shift, offset};
}

static inline rh_operand rh_displaced(rh_operand memory, int64_t by)
{
    memory.value += by;
    return memory;
}

static inline bool rh_is_reg(rh_operand operand, rh_register reg)
{
    return operand.kind == RH_OPERAND_REGISTER && operand.reg == reg;
}

/* Whether writing the register would change what the operand means. */
static inline bool rh_mentions(rh_operand operand, rh_register reg)
{
    return operand.reg == reg || operand.index == reg;
}

/* Widths, in bytes. */
typedef enum rh_width {
    RH_8 = 1,
    RH_16 = 2,
    RH_32 = 4,
    RH_64 = 8,
} rh_width;

/* In pairs, so that flipping the lowest bit negates one. */
typedef enum rh_condition {
    RH_EQUAL,
    RH_NOT_EQUAL,
    RH_LESS,
    RH_GREATER_EQUAL,
    RH_GREATER,
    RH_LESS_EQUAL,
    RH_BELOW,
    RH_ABOVE_EQUAL,
    RH_ABOVE,
    RH_BELOW_EQUAL,
    RH_NO_BITS, /* in common */
    RH_ANY_BITS,
} rh_condition;

static inline rh_condition rh_negated(rh_condition condition)
{
    return (rh_condition)(condition ^ 1);
}

/* The condition that means the same with its operands swapped. */
static inline rh_condition rh_mirrored(rh_condition condition)
{
    static const uint8_t mirrors[] = {RH_EQUAL, RH_NOT_EQUAL,     RH_GREATER, RH_LESS_EQUAL,
                                      RH_LESS,  RH_GREATER_EQUAL, RH_ABOVE,   RH_BELOW_EQUAL,
                                      RH_BELOW, RH_ABOVE_EQUAL,   RH_NO_BITS, RH_ANY_BITS};
    return (rh_condition)mirrors[condition];
}

typedef enum rh_arithmetic {
    RH_ADD,
    RH_SUBTRACT,
    RH_MULTIPLY,
    RH_DIVIDE, /* for ints: signed, 32 bits, and the caller excludes zero and overflow */
    RH_REMAINDER,
    RH_AND,
    RH_OR,
    RH_XOR,
    RH_SHIFT_LEFT, /* counts are taken modulo the width */
    RH_SHIFT_RIGHT,
    RH_SHIFT_RIGHT_UNSIGNED,
} rh_arithmetic;

typedef enum rh_float_function {
    RH_FLOAT_NEGATE,
    RH_FLOAT_ABS,
    RH_FLOAT_SQRT,
    RH_FLOAT_FLOOR, /* floor and ceil only if rh_can_round_floats */
    RH_FLOAT_CEIL,
    RH_FLOAT_ROUND_TO_SINGLE,
} rh_float_function;

void rh_masm_start(rh_masm *m, rh_arena *arena);
/* Resolves the labels, and fills in the artifact's code and relocations. */
void rh_masm_finish(rh_masm *m, rh_artifact *artifact);

rh_label rh_new_label(rh_masm *m);
/* One that is bound within about a hundred bytes of its uses, which may then be shorter. */
rh_label rh_new_near_label(rh_masm *m);
void rh_bind(rh_masm *m, rh_label label);
/* Makes a label, which may have been bound, mean another. Its uses must not be near ones. */
void rh_redirect(rh_masm *m, rh_label label, rh_label to);
void rh_align_loop(rh_masm *m);
/* Chooses where code goes: cold code ends up after all the rest. Returns the former choice. */
bool rh_set_cold(rh_masm *m, bool is_cold);

static inline uint32_t rh_code_offset(const rh_masm *m)
{
    return m->code.count | m->section;
}

/* Between general registers, memory and immediates. Narrow loads are zero-extended. */
void rh_move(rh_masm *m, rh_width width, rh_operand to, rh_operand from);
void rh_load_signed(rh_masm *m, rh_width width, rh_register to, rh_operand memory);
void rh_load_address(rh_masm *m, rh_register to, rh_operand memory);
/* Asks for memory to be brought into the cache. It never faults. */
void rh_prefetch(rh_masm *m, rh_operand memory);
/* Moves 64 bits between any two places, floating-point registers among them. */
void rh_move_bits(rh_masm *m, rh_operand to, rh_operand from);

void rh_compute(rh_masm *m, rh_arithmetic op, rh_width width, rh_register to, rh_operand left,
                rh_operand right);
/* Signed 32-bit add, subtract or multiply. On overflow the destination holds garbage. */
void rh_compute_checked(rh_masm *m, rh_arithmetic op, rh_register to, rh_operand left,
                        rh_operand right, rh_label overflow);
/* Reverses the order of the four bytes of an int. */
void rh_swap_bytes(rh_masm *m, rh_register to, rh_operand from);
/* Adds or ors an immediate into memory. */
void rh_update(rh_masm *m, rh_arithmetic op, rh_width width, rh_operand memory, int32_t value);
/* Subtracts from 32 bits of memory, and branches on how the result compares with zero. */
void rh_count_down(rh_masm *m, rh_operand memory, int32_t by, rh_condition condition, rh_label to);

void rh_jump(rh_masm *m, rh_label to);
/* As rh_jump, when `next` is what will be bound after it. A branch to that just before may be made
 * to do the work, so no offset that was taken since that branch means anything. */
void rh_jump_before(rh_masm *m, rh_label to, rh_label next);
void rh_branch(rh_masm *m, rh_condition condition, rh_width width, rh_operand left,
               rh_operand right, rh_label to);
void rh_set_if(rh_masm *m, rh_condition condition, rh_width width, rh_register to, rh_operand left,
               rh_operand right);
/* If `to` compares so with `other`, as 32 bits, it becomes `other`. */
void rh_replace_if(rh_masm *m, rh_condition condition, rh_register to, rh_operand other);
/* The index is in range, and is clobbered. */
void rh_jump_table(rh_masm *m, rh_register index, const rh_label *labels, uint32_t count);

/* Doubles. Sources are floating-point registers, memory, or immediates that hold the bits. */
bool rh_can_round_floats(void);
void rh_float_compute(rh_masm *m, rh_arithmetic op, rh_register to, rh_operand left,
                      rh_operand right);
void rh_float_apply(rh_masm *m, rh_float_function function, rh_register to, rh_register from);
/* Branches if the comparison, which is false for NaN, has this outcome. Takes RH_EQUAL and the
 * four signed orderings. */
void rh_float_branch(rh_masm *m, rh_condition condition, bool outcome, rh_register left,
                     rh_operand right, rh_label to);
/* From a signed integer of this width. */
void rh_float_from_int(rh_masm *m, rh_width width, rh_register to, rh_operand from);
/* Drops the fraction and wraps to 32 bits, or branches if that is beyond the processor. */
void rh_float_truncate(rh_masm *m, rh_register to, rh_register from, rh_label too_hard);
/* Branches unless it is a whole number that fits 32 bits. Minus zero gives zero. */
void rh_float_to_int(rh_masm *m, rh_register to, rh_register from, rh_label inexact);
void rh_load_single(rh_masm *m, rh_register to, rh_operand memory);
void rh_store_single(rh_masm *m, rh_operand memory, rh_register from);

void rh_call(rh_masm *m, rh_operand address);
void rh_call_label(rh_masm *m, rh_label label);
void rh_jump_to(rh_masm *m, rh_operand address);
void rh_call_helper(rh_masm *m, uint32_t helper);
void rh_jump_to_helper(rh_masm *m, uint32_t helper);
/* For the helpers that take two words on the stack. */
void rh_call_helper_with_pair(rh_masm *m, uint32_t helper, rh_operand first, rh_operand second);

/* Saves the return address and the frame register, and points that register `bytes` below them.
 * Code sets the stack register next. */
void rh_enter_frame(rh_masm *m, int32_t bytes);
/* Undoes that. Code returns or jumps next. */
void rh_leave_frame(rh_masm *m, int32_t bytes);
void rh_return(rh_masm *m);
/* Points the stack register a distance below the frame that is given later, to the second. */
uint32_t rh_set_stack(rh_masm *m);
void rh_patch_stack(rh_masm *m, uint32_t handle, int32_t bytes);
/* The whole of a helper that rh_call_helper_with_pair calls: passes the runtime and the pair to a
 * C function, and keeps these registers. Returns the offset to which that function returns. */
uint32_t rh_pair_helper(rh_masm *m, const void *function, rh_register_set keep);
void rh_trap(rh_masm *m);

/* For the host: fills in the relocation at `offset` of code that will run at `address`. Returns
 * false if the target is out of reach. */
bool rh_relocate(uint8_t *code, uint32_t offset, uintptr_t address, uintptr_t target);
enum {
    RH_RELOCATION_SIZE = 4,
};

typedef struct rh_transfer {
    rh_operand to;
    rh_operand from;
} rh_transfer;

/* Does 64-bit moves as if all at once, and reorders the array. Memory operands are based on the
 * stack or frame register. `spare` is a word of memory for breaking cycles. */
void rh_move_in_parallel(rh_masm *m, rh_transfer *moves, uint32_t count, rh_operand spare);

#endif
