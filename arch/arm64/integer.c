/* Integer arithmetic on arm64. */
#include "arch/arm64/encode.h"

enum {
    LEFT = RH_ARM64_LEFT_SCRATCH,
    RIGHT = RH_ARM64_RIGHT_SCRATCH,
};

/* The field that tells the logical instructions apart. */
enum {
    LOGICAL_AND = 0 << 29,
    LOGICAL_OR = 1 << 29,
    LOGICAL_XOR = 2 << 29,
    LOGICAL_TEST = 3 << 29,
};

/* For an instruction whose fields all take register 31 for zero. */
static void three_registers(rh_masm *m, uint32_t opcode, rh_width width, rh_register to,
                            rh_operand left, rh_operand right)
{
    rh_register first = rh_arm64_source_or_zero(m, width, left, LEFT);
    rh_register second = rh_arm64_source_or_zero(m, width, right, RIGHT);
    rh_arm64_emit(m, opcode | rh_arm64_size_bit(width) | rh_arm64_fields(to, first, second));
}

static void put_immediate_last(rh_operand *left, rh_operand *right)
{
    if (rh_arm64_is_immediate(*left)) {
        rh_operand immediate = *left;
        *left = *right;
        *right = immediate;
    }
}

void rh_arm64_add(rh_masm *m, uint32_t variant, rh_width width, rh_register to, rh_operand left,
                  rh_operand right)
{
    enum {
        ADD_SHIFTED = 0x0b000000,
    };
    if (!(variant & RH_ARM64_SUBTRACTS))
        put_immediate_last(&left, &right);
    if (rh_arm64_is_zero(left)) {
        three_registers(m, ADD_SHIFTED | variant, width, to, left, right);
        return;
    }
    rh_register first =
        rh_is_reg(left, RH_REG_STACK) ? RH_REG_STACK : rh_arm64_source(m, width, left, LEFT);
    if (!rh_arm64_is_immediate(right) ||
        !rh_arm64_try_add_immediate(m, variant, width, to, first, right.value))
        rh_arm64_add_register(m, variant, width, to, first, rh_arm64_source(m, width, right, RIGHT),
                              0);
}

static void logical(rh_masm *m, uint32_t kind, rh_width width, rh_register to, rh_operand left,
                    rh_operand right)
{
    enum {
        WITH_REGISTER = 0x0a000000,
        WITH_IMMEDIATE = 0x12000000,
    };
    uint32_t pattern;
    put_immediate_last(&left, &right);
    if (rh_arm64_is_immediate(right) && rh_arm64_try_bit_pattern(width, right.value, &pattern))
        rh_arm64_emit(m, WITH_IMMEDIATE | kind | rh_arm64_size_bit(width) | pattern |
                             rh_arm64_fields(to, rh_arm64_source(m, width, left, LEFT), 0));
    else
        three_registers(m, WITH_REGISTER | kind, width, to, left, right);
}

void rh_arm64_test(rh_masm *m, rh_width width, rh_operand left, rh_operand right)
{
    logical(m, LOGICAL_TEST, width, RH_ARM64_ZERO, left, right);
}

static void shift(rh_masm *m, rh_arithmetic op, rh_width width, rh_register to, rh_operand value,
                  rh_operand count)
{
    enum {
        LSLV = 0x1ac02000,
        LSRV = 0x1ac02400,
        ASRV = 0x1ac02800,
        SBFM = 0x13000000,
        UBFM = 0x53000000,
        WIDE_FIELD = 1 << 22,
    };
    if (!rh_arm64_is_immediate(count)) {
        uint32_t opcode = op == RH_SHIFT_LEFT ? LSLV : op == RH_SHIFT_RIGHT ? ASRV : LSRV;
        three_registers(m, opcode, width, to, value, count);
        return;
    }
    uint32_t last_bit = 8 * width - 1;
    uint32_t distance = (uint32_t)count.value & last_bit;
    uint32_t rotation = op == RH_SHIFT_LEFT ? -distance & last_bit : distance;
    uint32_t last_kept = op == RH_SHIFT_LEFT ? last_bit - distance : last_bit;
    rh_arm64_emit(m, (op == RH_SHIFT_RIGHT ? SBFM : UBFM) | rh_arm64_size_bit(width) |
                         (width == RH_64 ? WIDE_FIELD : 0) | rotation << 16 | last_kept << 10 |
                         rh_arm64_fields(to, rh_arm64_source(m, width, value, LEFT), 0));
}

static void divide(rh_masm *m, rh_arithmetic op, rh_register to, rh_operand left, rh_operand right)
{
    enum {
        SDIV = 0x1ac00c00,
        MSUB = 0x1b008000,
    };
    rh_register dividend = rh_arm64_source(m, RH_32, left, LEFT);
    rh_register divisor = rh_arm64_source(m, RH_32, right, RIGHT);
    rh_register quotient = op == RH_DIVIDE ? to : RH_ARM64_ADDRESS_SCRATCH;
    rh_arm64_emit(m, SDIV | rh_arm64_fields(quotient, dividend, divisor));
    if (op == RH_REMAINDER)
        rh_arm64_emit(m, MSUB | (uint32_t)dividend << 10 | rh_arm64_fields(to, quotient, divisor));
}

void rh_compute(rh_masm *m, rh_arithmetic op, rh_width width, rh_register to, rh_operand left,
                rh_operand right)
{
    enum {
        MUL = 0x1b007c00,
    };
    rh_register result = to == RH_REG_STACK ? LEFT : to;
    switch (op) {
    case RH_ADD:
    case RH_SUBTRACT:
        rh_arm64_add(m, op == RH_ADD ? 0 : RH_ARM64_SUBTRACTS, width, result, left, right);
        break;
    case RH_MULTIPLY:
        three_registers(m, MUL, width, result, left, right);
        break;
    case RH_DIVIDE:
    case RH_REMAINDER:
        divide(m, op, result, left, right);
        break;
    case RH_AND:
        logical(m, LOGICAL_AND, width, result, left, right);
        break;
    case RH_OR:
        logical(m, LOGICAL_OR, width, result, left, right);
        break;
    case RH_XOR:
        logical(m, LOGICAL_XOR, width, result, left, right);
        break;
    case RH_SHIFT_LEFT:
    case RH_SHIFT_RIGHT:
    case RH_SHIFT_RIGHT_UNSIGNED:
        shift(m, op, width, result, left, right);
        break;
    }
    rh_move(m, RH_64, rh_reg(to), rh_reg(result));
}

/* Multiplication sets no flags, so the full product is compared with its lower half. */
static void multiply_checked(rh_masm *m, rh_register to, rh_operand left, rh_operand right,
                             rh_label overflow)
{
    const uint32_t smull = 0x9b207c00;
    const uint32_t compare_with_sxtw = 0xeb20c000;
    three_registers(m, smull, RH_32, LEFT, left, right);
    rh_move(m, RH_32, rh_reg(to), rh_reg(LEFT));
    rh_arm64_emit(m, compare_with_sxtw | rh_arm64_fields(RH_ARM64_ZERO, LEFT, LEFT));
    rh_arm64_branch_if(m, RH_ARM64_NE, overflow);
}

void rh_compute_checked(rh_masm *m, rh_arithmetic op, rh_register to, rh_operand left,
                        rh_operand right, rh_label overflow)
{
    if (op == RH_MULTIPLY) {
        multiply_checked(m, to, left, right, overflow);
        return;
    }
    uint32_t variant = RH_ARM64_SETS_FLAGS | (op == RH_ADD ? 0 : RH_ARM64_SUBTRACTS);
    rh_arm64_add(m, variant, RH_32, to, left, right);
    rh_arm64_branch_if(m, RH_ARM64_VS, overflow);
}

void rh_swap_bytes(rh_masm *m, rh_register to, rh_operand from)
{
    enum {
        REV = 0x5ac00800,
    };
    rh_arm64_emit(m, REV | rh_arm64_fields(to, rh_arm64_source(m, RH_32, from, LEFT), 0));
}

void rh_update(rh_masm *m, rh_arithmetic op, rh_width width, rh_operand memory, int32_t value)
{
    memory = rh_arm64_reach_memory(m, width, memory);
    rh_arm64_access(m, RH_ARM64_LOAD, width, LEFT, memory);
    rh_compute(m, op, width == RH_64 ? RH_64 : RH_32, LEFT, rh_reg(LEFT), rh_imm(value));
    rh_arm64_access(m, RH_ARM64_STORE, width, LEFT, memory);
}
