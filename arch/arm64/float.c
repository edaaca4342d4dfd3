/* Doubles on arm64. Nothing is fused: JavaScript rounds a product before it adds to it. */
#include "arch/arm64/encode.h"

enum {
    LEFT = RH_ARM64_LEFT_FLOAT_SCRATCH,
    RIGHT = RH_ARM64_RIGHT_FLOAT_SCRATCH,
};

enum {
    FMOV = 0x1e604000,
    FMOV_IMMEDIATE = 0x1e601000,
    FMOV_FROM_GENERAL = 0x1e670000,
    FMOV_TO_GENERAL = 0x1e660000,
    MOVI_ZERO = 0x2f00e400,
    FCVT_TO_SINGLE = 0x1e624000,
    FCVT_FROM_SINGLE = 0x1e22c000,
    FCMP = 0x1e602000,
    FCMP_WITH_ZERO = 0x1e602008,
    SCVTF = 0x1e620000,
    FCVTZS = 0x1e780000,
};

static void unary(rh_masm *m, uint32_t opcode, rh_register to, rh_register from)
{
    rh_arm64_emit(m, opcode | rh_arm64_fields(to, from, 0));
}

/* An instruction can hold a sign, an exponent from -3 to 4 and four bits of fraction. */
static bool fits_instruction(uint64_t bits)
{
    int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    return bits << 16 == 0 && exponent >= -3 && exponent <= 4;
}

static void load_float(rh_masm *m, rh_register to, rh_operand from)
{
    uint64_t bits = (uint64_t)from.value;
    if (from.kind == RH_OPERAND_MEMORY) {
        rh_arm64_access(m, RH_ARM64_LOAD, RH_64, to, from);
    } else if (rh_arm64_is_float(from)) {
        if (from.reg != to)
            unary(m, FMOV, to, from.reg);
    } else if (rh_arm64_is_zero(from)) {
        unary(m, MOVI_ZERO, to, 0);
    } else if (rh_arm64_is_immediate(from) && fits_instruction(bits)) {
        unary(m, FMOV_IMMEDIATE | (uint32_t)(bits >> 63 << 7 | (bits >> 48 & 127)) << 13, to, 0);
    } else {
        unary(m, FMOV_FROM_GENERAL | rh_arm64_size_bit(RH_64), to,
              rh_arm64_source(m, RH_64, from, RH_ARM64_LEFT_SCRATCH));
    }
}

static rh_register float_source(rh_masm *m, rh_operand operand, rh_register scratch)
{
    if (rh_arm64_is_float(operand))
        return operand.reg;
    load_float(m, scratch, operand);
    return scratch;
}

void rh_move_bits(rh_masm *m, rh_operand to, rh_operand from)
{
    if (rh_arm64_is_float(to))
        load_float(m, to.reg, from);
    else if (!rh_arm64_is_float(from))
        rh_move(m, RH_64, to, from);
    else if (to.kind == RH_OPERAND_MEMORY)
        rh_arm64_access(m, RH_ARM64_STORE, RH_64, from.reg, to);
    else
        unary(m, FMOV_TO_GENERAL | rh_arm64_size_bit(RH_64), to.reg, from.reg);
}

bool rh_can_round_floats(void)
{
    return true;
}

void rh_float_compute(rh_masm *m, rh_arithmetic op, rh_register to, rh_operand left,
                      rh_operand right)
{
    static const uint32_t opcodes[] = {[RH_ADD] = 0x1e602800,
                                       [RH_SUBTRACT] = 0x1e603800,
                                       [RH_MULTIPLY] = 0x1e600800,
                                       [RH_DIVIDE] = 0x1e601800};
    rh_register first = float_source(m, left, LEFT);
    rh_register second = float_source(m, right, RIGHT);
    rh_arm64_emit(m, opcodes[op] | rh_arm64_fields(to, first, second));
}

void rh_float_apply(rh_masm *m, rh_float_function function, rh_register to, rh_register from)
{
    static const uint32_t opcodes[] = {
        [RH_FLOAT_NEGATE] = 0x1e614000, [RH_FLOAT_ABS] = 0x1e60c000,
        [RH_FLOAT_SQRT] = 0x1e61c000,   [RH_FLOAT_FLOOR] = 0x1e654000,
        [RH_FLOAT_CEIL] = 0x1e64c000,   [RH_FLOAT_ROUND_TO_SINGLE] = FCVT_TO_SINGLE};
    unary(m, opcodes[function], to, from);
    if (function == RH_FLOAT_ROUND_TO_SINGLE)
        unary(m, FCVT_FROM_SINGLE, to, to);
}

void rh_float_branch(rh_masm *m, rh_condition condition, bool outcome, rh_register left,
                     rh_operand right, rh_label to)
{
    /* These are the codes that are false for NaN. */
    static const uint8_t codes[] = {[RH_EQUAL] = RH_ARM64_EQ,
                                    [RH_LESS] = RH_ARM64_MI,
                                    [RH_GREATER_EQUAL] = RH_ARM64_GE,
                                    [RH_GREATER] = RH_ARM64_GT,
                                    [RH_LESS_EQUAL] = RH_ARM64_LS};
    if (rh_arm64_is_zero(right))
        unary(m, FCMP_WITH_ZERO, 0, left);
    else
        rh_arm64_emit(m, FCMP | rh_arm64_fields(0, left, float_source(m, right, RIGHT)));
    rh_arm64_branch_if(m, (rh_arm64_condition)(codes[condition] ^ !outcome), to);
}

void rh_float_from_int(rh_masm *m, rh_width width, rh_register to, rh_operand from)
{
    unary(m, SCVTF | rh_arm64_size_bit(width), to,
          rh_arm64_source_or_zero(m, width, from, RH_ARM64_LEFT_SCRATCH));
}

void rh_float_truncate(rh_masm *m, rh_register to, rh_register from, rh_label too_hard)
{
    /* NaN becomes zero, as it should. What does not fit becomes the least or the greatest integer,
     * so that subtracting one overflows, or else adding one does. */
    const uint32_t ccmn_with_one = 0xba410800;
    const uint32_t overflow_flag = 1;
    unary(m, FCVTZS | rh_arm64_size_bit(RH_64), to, from);
    rh_arm64_try_add_immediate(m, RH_ARM64_SUBTRACTS | RH_ARM64_SETS_FLAGS, RH_64, RH_ARM64_ZERO,
                               to, 1);
    unary(m, ccmn_with_one | RH_ARM64_VC << 12 | overflow_flag, 0, to);
    rh_arm64_branch_if(m, RH_ARM64_VS, too_hard);
    rh_move(m, RH_32, rh_reg(to), rh_reg(to));
}

void rh_float_to_int(rh_masm *m, rh_register to, rh_register from, rh_label inexact)
{
    unary(m, FCVTZS, to, from);
    rh_float_from_int(m, RH_32, LEFT, rh_reg(to));
    rh_float_branch(m, RH_EQUAL, false, from, rh_reg(LEFT), inexact);
}

void rh_load_single(rh_masm *m, rh_register to, rh_operand memory)
{
    rh_arm64_access(m, RH_ARM64_LOAD, RH_32, to, memory);
    unary(m, FCVT_FROM_SINGLE, to, to);
}

void rh_store_single(rh_masm *m, rh_operand memory, rh_register from)
{
    unary(m, FCVT_TO_SINGLE, LEFT, from);
    rh_arm64_access(m, RH_ARM64_STORE, RH_32, LEFT, memory);
}
