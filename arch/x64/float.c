/* Doubles on x86-64, with SSE2 and, for rounding, SSE4.1. */
#include "arch/x64/encode.h"

enum {
    MOVAPS = 0x0f28,
    XORPS = 0x0f57,
    ANDPS = 0x0f54,
    LOAD_DOUBLE = RH_X64_PREFIX_F2 | 0x0f10,
    STORE_DOUBLE = RH_X64_PREFIX_F2 | 0x0f11,
    STORE_SINGLE = RH_X64_PREFIX_F3 | 0x0f11,
    BITS_TO_FLOAT = RH_X64_PREFIX_66 | 0x0f6e,
    BITS_FROM_FLOAT = RH_X64_PREFIX_66 | 0x0f7e,
    UCOMISD = RH_X64_PREFIX_66 | 0x0f2e,
    ROUNDSD = RH_X64_PREFIX_66 | 0x3a0b,
    SQRTSD = RH_X64_PREFIX_F2 | 0x0f51,
    CVTSI2SD = RH_X64_PREFIX_F2 | 0x0f2a,
    CVTTSD2SI = RH_X64_PREFIX_F2 | 0x0f2c,
    CVTSD2SS = RH_X64_PREFIX_F2 | 0x0f5a,
    CVTSS2SD = RH_X64_PREFIX_F3 | 0x0f5a,
};

static void sse(rh_masm *m, uint32_t opcode, rh_register reg, rh_operand rm)
{
    rh_x64_instruction(m, RH_32, opcode, reg, rm);
}

/* Scalar instructions keep the upper half of their destination, and would wait for it. */
static void clear(rh_masm *m, rh_register reg)
{
    sse(m, XORPS, reg, rh_reg(reg));
}

static bool is_float(rh_operand operand)
{
    return operand.kind == RH_OPERAND_REGISTER && rh_is_float_register(operand.reg);
}

static void load_float(rh_masm *m, rh_register to, rh_operand from)
{
    if (from.kind == RH_OPERAND_MEMORY) {
        sse(m, LOAD_DOUBLE, to, from);
    } else if (is_float(from)) {
        if (from.reg != to)
            sse(m, MOVAPS, to, from);
    } else if (from.kind == RH_OPERAND_REGISTER) {
        rh_x64_instruction(m, RH_64, BITS_TO_FLOAT, to, from);
    } else if (from.value == 0) {
        clear(m, to);
    } else {
        rh_move(m, RH_64, rh_reg(RH_X64_SCRATCH), from);
        load_float(m, to, rh_reg(RH_X64_SCRATCH));
    }
}

static rh_operand in_scratch(rh_masm *m, rh_operand operand)
{
    load_float(m, RH_X64_FLOAT_SCRATCH, operand);
    return rh_reg(RH_X64_FLOAT_SCRATCH);
}

void rh_move_bits(rh_masm *m, rh_operand to, rh_operand from)
{
    if (is_float(to))
        load_float(m, to.reg, from);
    else if (!is_float(from))
        rh_move(m, RH_64, to, from);
    else if (to.kind == RH_OPERAND_MEMORY)
        sse(m, STORE_DOUBLE, from.reg, to);
    else
        rh_x64_instruction(m, RH_64, BITS_FROM_FLOAT, from.reg, to);
}

bool rh_can_round_floats(void)
{
    return __builtin_cpu_supports("sse4.1");
}

void rh_float_compute(rh_masm *m, rh_arithmetic op, rh_register to, rh_operand left,
                      rh_operand right)
{
    static const uint8_t opcodes[] = {
        [RH_ADD] = 0x58, [RH_SUBTRACT] = 0x5c, [RH_MULTIPLY] = 0x59, [RH_DIVIDE] = 0x5e};
    if (rh_is_reg(right, to) && (op == RH_ADD || op == RH_MULTIPLY)) {
        right = left;
        left = rh_reg(to);
    }
    if (right.kind == RH_OPERAND_IMMEDIATE || (rh_is_reg(right, to) && !rh_is_reg(left, to)))
        right = in_scratch(m, right);
    load_float(m, to, left);
    sse(m, RH_X64_PREFIX_F2 | 0x0f00 | opcodes[op], to, right);
}

void rh_float_apply(rh_masm *m, rh_float_function function, rh_register to, rh_register from)
{
    load_float(m, to, rh_reg(from));
    switch (function) {
    case RH_FLOAT_NEGATE:
        sse(m, XORPS, to, in_scratch(m, rh_imm(INT64_MIN)));
        break;
    case RH_FLOAT_ABS:
        sse(m, ANDPS, to, in_scratch(m, rh_imm(INT64_MAX)));
        break;
    case RH_FLOAT_SQRT:
        sse(m, SQRTSD, to, rh_reg(to));
        break;
    case RH_FLOAT_FLOOR:
    case RH_FLOAT_CEIL:
        sse(m, ROUNDSD, to, rh_reg(to));
        rh_x64_bytes(m, function == RH_FLOAT_FLOOR ? 9 : 10, 1);
        break;
    case RH_FLOAT_ROUND_TO_SINGLE:
        sse(m, CVTSD2SS, to, rh_reg(to));
        sse(m, CVTSS2SD, to, rh_reg(to));
        break;
    }
}

static void branch_on_equality(rh_masm *m, bool outcome, rh_label to)
{
    rh_label unequal = outcome ? rh_new_near_label(m) : to;
    rh_x64_jump_if(m, RH_X64_PARITY, unequal);
    rh_x64_jump_if(m, outcome ? RH_X64_ZERO : RH_X64_NOT_ZERO, to);
    if (outcome)
        rh_bind(m, unequal);
}

void rh_float_branch(rh_masm *m, rh_condition condition, bool outcome, rh_register left,
                     rh_operand right, rh_label to)
{
    /* NaN sets the carry flag, so only "above" tests are false for it. */
    bool is_mirrored = condition == RH_LESS || condition == RH_LESS_EQUAL;
    if (right.kind == RH_OPERAND_IMMEDIATE || (is_mirrored && !is_float(right)))
        right = in_scratch(m, right);
    if (is_mirrored)
        sse(m, UCOMISD, right.reg, rh_reg(left));
    else
        sse(m, UCOMISD, left, right);
    if (condition == RH_EQUAL)
        branch_on_equality(m, outcome, to);
    else if (condition == RH_LESS || condition == RH_GREATER)
        rh_x64_jump_if(m, outcome ? RH_X64_ABOVE : RH_X64_BELOW_EQUAL, to);
    else
        rh_x64_jump_if(m, outcome ? RH_X64_ABOVE_EQUAL : RH_X64_BELOW, to);
}

void rh_float_from_int(rh_masm *m, rh_width width, rh_register to, rh_operand from)
{
    if (from.kind == RH_OPERAND_IMMEDIATE) {
        rh_move(m, width, rh_reg(RH_X64_SCRATCH), from);
        from = rh_reg(RH_X64_SCRATCH);
    }
    clear(m, to);
    rh_x64_instruction(m, width, CVTSI2SD, to, from);
}

void rh_float_truncate(rh_masm *m, rh_register to, rh_register from, rh_label too_hard)
{
    /* What does not fit becomes the least integer, the only one that cannot be decremented. */
    rh_x64_instruction(m, RH_64, CVTTSD2SI, to, rh_reg(from));
    rh_x64_compare(m, RH_EQUAL, RH_64, rh_reg(to), rh_imm(1));
    rh_x64_jump_if(m, RH_X64_OVERFLOW, too_hard);
    rh_move(m, RH_32, rh_reg(to), rh_reg(to));
}

void rh_float_to_int(rh_masm *m, rh_register to, rh_register from, rh_label inexact)
{
    sse(m, CVTTSD2SI, to, rh_reg(from));
    rh_float_from_int(m, RH_32, RH_X64_FLOAT_SCRATCH, rh_reg(to));
    rh_float_branch(m, RH_EQUAL, false, from, rh_reg(RH_X64_FLOAT_SCRATCH), inexact);
}

void rh_load_single(rh_masm *m, rh_register to, rh_operand memory)
{
    clear(m, to);
    sse(m, CVTSS2SD, to, memory);
}

void rh_store_single(rh_masm *m, rh_operand memory, rh_register from)
{
    clear(m, RH_X64_FLOAT_SCRATCH);
    sse(m, CVTSD2SS, RH_X64_FLOAT_SCRATCH, rh_reg(from));
    sse(m, STORE_SINGLE, RH_X64_FLOAT_SCRATCH, memory);
}
