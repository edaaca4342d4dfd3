/* Integer comparisons on arm64, and the branches and selections that depend on them. */
#include "arch/arm64/encode.h"

enum {
    LEFT = RH_ARM64_LEFT_SCRATCH,
    RIGHT = RH_ARM64_RIGHT_SCRATCH,
};

/* One that the processor can make: of 32 or 64 bits, with any lone immediate on the right. */
typedef struct comparison {
    rh_condition condition;
    rh_width width;
    rh_operand left;
    rh_operand right;
} comparison;

static rh_arm64_condition condition_code(rh_condition condition)
{
    static const uint8_t codes[] = {RH_ARM64_EQ, RH_ARM64_NE, RH_ARM64_LT, RH_ARM64_GE,
                                    RH_ARM64_GT, RH_ARM64_LE, RH_ARM64_LO, RH_ARM64_HS,
                                    RH_ARM64_HI, RH_ARM64_LS, RH_ARM64_EQ, RH_ARM64_NE};
    return (rh_arm64_condition)codes[condition];
}

static rh_operand widened(rh_masm *m, bool is_signed, rh_width width, rh_operand operand,
                          rh_register scratch)
{
    if (rh_arm64_is_immediate(operand)) {
        int64_t range = INT64_C(1) << 8 * width;
        int64_t value = operand.value & (range - 1);
        return rh_imm(is_signed && value >= range / 2 ? value - range : value);
    }
    if (rh_arm64_is_register(operand))
        rh_arm64_extend(m, is_signed, width, scratch, operand.reg);
    else
        rh_arm64_access(m, is_signed ? RH_ARM64_LOAD_SIGNED : RH_ARM64_LOAD, width, scratch,
                        operand);
    return rh_reg(scratch);
}

static comparison prepare(rh_masm *m, rh_condition condition, rh_width width, rh_operand left,
                          rh_operand right)
{
    if (rh_arm64_is_immediate(left) && !rh_arm64_is_immediate(right))
        return prepare(m, rh_mirrored(condition), width, right, left);
    if (width >= RH_32)
        return (comparison){condition, width, left, right};
    bool is_signed = condition >= RH_LESS && condition <= RH_LESS_EQUAL;
    left = widened(m, is_signed, width, left, LEFT);
    right = widened(m, is_signed, width, right, RIGHT);
    return (comparison){condition, RH_32, left, right};
}

static rh_arm64_condition set_flags(rh_masm *m, comparison c)
{
    if (c.condition >= RH_NO_BITS)
        rh_arm64_test(m, c.width, c.left, c.right);
    else
        rh_arm64_add(m, RH_ARM64_SUBTRACTS | RH_ARM64_SETS_FLAGS, c.width, RH_ARM64_ZERO, c.left,
                     c.right);
    return condition_code(c.condition);
}

static bool try_branch_on_zero(rh_masm *m, comparison c, rh_label to)
{
    enum {
        CBZ = 0x34000000,
        CBNZ = 0x35000000,
    };
    if (!rh_arm64_is_zero(c.right) || c.condition > RH_NOT_EQUAL)
        return false;
    rh_register tested = rh_arm64_source(m, c.width, c.left, LEFT);
    rh_arm64_branch(m, (c.condition == RH_EQUAL ? CBZ : CBNZ) | rh_arm64_size_bit(c.width) | tested,
                    RH_ARM64_REACH_19, to);
    return true;
}

/* The bits whose state alone decides the comparison, or none. */
static uint64_t deciding_bits(comparison c)
{
    uint64_t sign = UINT64_C(1) << (8 * c.width - 1);
    if (rh_arm64_is_zero(c.right) && (c.condition == RH_LESS || c.condition == RH_GREATER_EQUAL))
        return sign;
    if (rh_arm64_is_immediate(c.right) && c.condition >= RH_NO_BITS)
        return (uint64_t)c.right.value & (2 * sign - 1);
    return 0;
}

static bool try_branch_on_bit(rh_masm *m, comparison c, rh_label to)
{
    enum {
        TBZ = 0x36000000,
        TBNZ = 0x37000000,
    };
    const rh_label_state *label = &m->labels.items[to];
    uint64_t bits = deciding_bits(c);
    if (!label->is_near || label->offset != UINT32_MAX || !bits || (bits & (bits - 1)))
        return false;
    uint32_t bit = (uint32_t)__builtin_ctzll(bits);
    uint32_t opcode = c.condition == RH_LESS || c.condition == RH_ANY_BITS ? TBNZ : TBZ;
    rh_register tested = rh_arm64_source(m, c.width, c.left, LEFT);
    rh_arm64_branch(m, opcode | bit / 32 << 31 | bit % 32 << 19 | tested, RH_ARM64_REACH_14, to);
    return true;
}

void rh_branch(rh_masm *m, rh_condition condition, rh_width width, rh_operand left,
               rh_operand right, rh_label to)
{
    comparison c = prepare(m, condition, width, left, right);
    if (!try_branch_on_zero(m, c, to) && !try_branch_on_bit(m, c, to))
        rh_arm64_branch_if(m, set_flags(m, c), to);
}

void rh_set_if(rh_masm *m, rh_condition condition, rh_width width, rh_register to, rh_operand left,
               rh_operand right)
{
    enum {
        CSINC = 0x1a800400,
    };
    uint32_t fails = set_flags(m, prepare(m, condition, width, left, right)) ^ 1;
    rh_arm64_emit(m, CSINC | fails << 12 | rh_arm64_fields(to, RH_ARM64_ZERO, RH_ARM64_ZERO));
}

void rh_replace_if(rh_masm *m, rh_condition condition, rh_register to, rh_operand other)
{
    enum {
        CSEL = 0x1a800000,
    };
    rh_register source = rh_arm64_source(m, RH_32, other, RIGHT);
    uint32_t holds = set_flags(m, (comparison){condition, RH_32, rh_reg(to), rh_reg(source)});
    rh_arm64_emit(m, CSEL | holds << 12 | rh_arm64_fields(to, source, to));
}

void rh_count_down(rh_masm *m, rh_operand memory, int32_t by, rh_condition condition, rh_label to)
{
    memory = rh_arm64_reach_memory(m, RH_32, memory);
    rh_arm64_add(m, RH_ARM64_SUBTRACTS | RH_ARM64_SETS_FLAGS, RH_32, LEFT, memory, rh_imm(by));
    rh_arm64_access(m, RH_ARM64_STORE, RH_32, LEFT, memory);
    rh_arm64_branch_if(m, condition_code(condition), to);
}
