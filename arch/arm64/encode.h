/* arm64 instruction formats.
 *
 * An operation's two sources go to the left and right scratch registers if they need one. The
 * address scratch register is free again once an access has been emitted. */
#ifndef RH_ARCH_ARM64_ENCODE_H
#define RH_ARCH_ARM64_ENCODE_H

#include "arch/masm.h"

/* In pairs, so that flipping the lowest bit negates one. */
typedef enum rh_arm64_condition {
    RH_ARM64_EQ,
    RH_ARM64_NE,
    RH_ARM64_HS,
    RH_ARM64_LO,
    RH_ARM64_MI,
    RH_ARM64_PL,
    RH_ARM64_VS,
    RH_ARM64_VC,
    RH_ARM64_HI,
    RH_ARM64_LS,
    RH_ARM64_GE,
    RH_ARM64_LT,
    RH_ARM64_GT,
    RH_ARM64_LE,
} rh_arm64_condition;

/* Bits that turn an addition into its relatives. */
enum {
    RH_ARM64_SUBTRACTS = 1 << 30,
    RH_ARM64_SETS_FLAGS = 1 << 29,
};

typedef enum rh_arm64_access_kind {
    RH_ARM64_STORE = 0,
    RH_ARM64_LOAD = 1,
    RH_ARM64_PREFETCH = 2,    /* with 64 bits */
    RH_ARM64_LOAD_SIGNED = 3, /* to 32 bits */
} rh_arm64_access_kind;

/* The size of a branch's field, which counts instructions. */
typedef enum rh_arm64_reach {
    RH_ARM64_REACH_14 = 14,
    RH_ARM64_REACH_19 = 19,
    RH_ARM64_REACH_26 = 26,
} rh_arm64_reach;

enum {
    RH_ARM64_INSTRUCTION_SIZE = 4,
    RH_ARM64_BRANCH = 0x14000000,
};

static inline bool rh_arm64_is_register(rh_operand operand)
{
    return operand.kind == RH_OPERAND_REGISTER;
}

static inline bool rh_arm64_is_float(rh_operand operand)
{
    return rh_arm64_is_register(operand) && rh_is_float_register(operand.reg);
}

static inline bool rh_arm64_is_immediate(rh_operand operand)
{
    return operand.kind == RH_OPERAND_IMMEDIATE;
}

static inline bool rh_arm64_is_zero(rh_operand operand)
{
    return rh_arm64_is_immediate(operand) && operand.value == 0;
}

/* The bit that makes an integer instruction 64 bits wide. */
static inline uint32_t rh_arm64_size_bit(rh_width width)
{
    return (uint32_t)(width == RH_64) << 31;
}

/* The usual three register fields. Those that an instruction lacks are given as 0. */
static inline uint32_t rh_arm64_fields(rh_register to, rh_register left, rh_register right)
{
    return (right & 31u) << 16 | (left & 31u) << 5 | (to & 31u);
}

/* branches.c */

/* An island of veneers may come before any instruction, and changes no register or flag. */
void rh_arm64_emit(rh_masm *m, uint32_t instruction);
/* Keeps islands out of the next `count` instructions. */
void rh_arm64_keep_together(rh_masm *m, uint32_t count);
/* Emits a branch whose distance is filled in later. 14 bits only do for an unbound near label. */
void rh_arm64_branch(rh_masm *m, uint32_t instruction, rh_arm64_reach reach, rh_label to);
void rh_arm64_branch_if(rh_masm *m, rh_arm64_condition condition, rh_label to);

/* encode.c */

/* Gives the fields of a logical instruction's immediate, if the value is a repeated run of ones. */
bool rh_arm64_try_bit_pattern(rh_width width, int64_t value, uint32_t *fields);
void rh_arm64_load_immediate(rh_masm *m, rh_width width, rh_register to, int64_t value);
/* `variant` has the bits for an addition's relatives. Register 31 is the stack register, but for
 * the destination of one that sets flags. Emits nothing if the value does not fit. */
bool rh_arm64_try_add_immediate(rh_masm *m, uint32_t variant, rh_width width, rh_register to,
                                rh_register left, int64_t value);
/* The same for a register, shifted by up to 3, which is not the stack register. */
void rh_arm64_add_register(rh_masm *m, uint32_t variant, rh_width width, rh_register to,
                           rh_register left, rh_register right, unsigned shift);

/* Returns the same place in a form that one access of this width can encode. */
rh_operand rh_arm64_reach_memory(rh_masm *m, rh_width width, rh_operand memory);
/* For general and floating-point registers. Register 31 is zero. */
void rh_arm64_access(rh_masm *m, rh_arm64_access_kind kind, rh_width width, rh_register reg,
                     rh_operand memory);
/* Two adjacent 64-bit words, and two registers of one kind. */
void rh_arm64_access_pair(rh_masm *m, rh_arm64_access_kind kind, rh_register first,
                          rh_register second, rh_operand memory);

/* moves.c */

/* Returns a general register, other than the stack register, that holds the operand. */
rh_register rh_arm64_source(rh_masm *m, rh_width width, rh_operand operand, rh_register scratch);
/* As rh_arm64_source, for a field that takes register 31 for zero. */
rh_register rh_arm64_source_or_zero(rh_masm *m, rh_width width, rh_operand operand,
                                    rh_register scratch);
/* Widens 8 or 16 bits of a register to 32. */
void rh_arm64_extend(rh_masm *m, bool is_signed, rh_width width, rh_register to, rh_register from);

/* integer.c */

/* An addition or one of its relatives, on any two operands. */
void rh_arm64_add(rh_masm *m, uint32_t variant, rh_width width, rh_register to, rh_operand left,
                  rh_operand right);
/* Sets the flags from the bits that the operands have in common. */
void rh_arm64_test(rh_masm *m, rh_width width, rh_operand left, rh_operand right);

#endif
