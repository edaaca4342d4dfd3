/* Moves between general registers, memory and immediates on arm64. */
#include "arch/arm64/encode.h"
#include "arch/back_end.h"

void rh_arm64_extend(rh_masm *m, bool is_signed, rh_width width, rh_register to, rh_register from)
{
    enum {
        SBFM = 0x13000000,
        UBFM = 0x53000000,
    };
    rh_arm64_emit(m,
                  (is_signed ? SBFM : UBFM) | (8 * width - 1) << 10 | rh_arm64_fields(to, from, 0));
}

static void copy_register(rh_masm *m, rh_width width, rh_register to, rh_register from)
{
    enum {
        ORR = 0x2a000000,
    };
    if (width == RH_64 && to == from)
        return;
    if (to == RH_REG_STACK || from == RH_REG_STACK)
        rh_arm64_try_add_immediate(m, 0, width, to, from, 0);
    else if (width < RH_32)
        rh_arm64_extend(m, false, width, to, from);
    else
        rh_arm64_emit(m, ORR | rh_arm64_size_bit(width) | rh_arm64_fields(to, RH_ARM64_ZERO, from));
}

static void move_to_register(rh_masm *m, rh_width width, rh_register to, rh_operand from)
{
    if (rh_arm64_is_register(from) && rh_is_shifted(m, from.reg))
        rh_load_address(m, to, rh_mem(from.reg, 0));
    else if (rh_arm64_is_register(from))
        copy_register(m, width, to, from.reg);
    else if (to == RH_REG_STACK)
        copy_register(m, width, to, rh_arm64_source(m, width, from, RH_ARM64_LEFT_SCRATCH));
    else if (rh_arm64_is_immediate(from))
        rh_arm64_load_immediate(m, width, to, from.value);
    else
        rh_arm64_access(m, RH_ARM64_LOAD, width, to, from);
}

rh_register rh_arm64_source(rh_masm *m, rh_width width, rh_operand operand, rh_register scratch)
{
    if (rh_arm64_is_register(operand) && operand.reg != RH_REG_STACK &&
        !rh_is_shifted(m, operand.reg))
        return operand.reg;
    move_to_register(m, width, scratch, operand);
    return scratch;
}

rh_register rh_arm64_source_or_zero(rh_masm *m, rh_width width, rh_operand operand,
                                    rh_register scratch)
{
    return rh_arm64_is_zero(operand) ? RH_ARM64_ZERO : rh_arm64_source(m, width, operand, scratch);
}

void rh_move(rh_masm *m, rh_width width, rh_operand to, rh_operand from)
{
    if (rh_arm64_is_register(to))
        move_to_register(m, width, to.reg, from);
    else
        rh_arm64_access(m, RH_ARM64_STORE, width,
                        rh_arm64_source_or_zero(m, width, from, RH_ARM64_LEFT_SCRATCH), to);
}

void rh_load_signed(rh_masm *m, rh_width width, rh_register to, rh_operand memory)
{
    rh_arm64_access(m, RH_ARM64_LOAD_SIGNED, width, to, memory);
}

static bool are_adjacent(rh_operand first, rh_operand second)
{
    return first.kind == RH_OPERAND_MEMORY && second.kind == RH_OPERAND_MEMORY &&
           first.reg == second.reg && first.index == second.index && first.shift == second.shift &&
           second.value == first.value + RH_64;
}

static bool is_general(rh_operand operand)
{
    return rh_arm64_is_register(operand) && operand.reg < RH_REG_STACK;
}

static void store_pair(rh_masm *m, rh_operand to, rh_operand first, rh_operand second)
{
    rh_register left = RH_ARM64_LEFT_SCRATCH;
    rh_register right = RH_ARM64_RIGHT_SCRATCH;
    if (are_adjacent(first, second)) {
        rh_arm64_access_pair(m, RH_ARM64_LOAD, left, right, first);
    } else {
        left = rh_arm64_source_or_zero(m, RH_64, first, left);
        right = rh_arm64_source_or_zero(m, RH_64, second, right);
    }
    rh_arm64_access_pair(m, RH_ARM64_STORE, left, right, to);
}

bool rh_try_move_pair(rh_masm *m, rh_transfer first, rh_transfer second)
{
    if (are_adjacent(first.to, second.to) && !rh_arm64_is_float(first.from) &&
        !rh_arm64_is_float(second.from)) {
        store_pair(m, first.to, first.from, second.from);
        return true;
    }
    if (are_adjacent(first.from, second.from) && is_general(first.to) && is_general(second.to) &&
        first.to.reg != second.to.reg) {
        rh_arm64_access_pair(m, RH_ARM64_LOAD, first.to.reg, second.to.reg, first.from);
        return true;
    }
    return false;
}

void rh_prefetch(rh_masm *m, rh_operand memory)
{
    enum {
        INTO_FIRST_CACHE = 0, /* in place of a register */
    };
    rh_arm64_access(m, RH_ARM64_PREFETCH, RH_64, INTO_FIRST_CACHE, memory);
}
