/* Moves, integer arithmetic and comparisons on x86-64. */
#include "arch/back_end.h"
#include "arch/x64/encode.h"

/* The opcode extensions of the instructions that share opcodes 80 to 83. */
enum {
    GROUP_ADD = 0,
    GROUP_OR = 1,
    GROUP_AND = 4,
    GROUP_SUBTRACT = 5,
    GROUP_XOR = 6,
    GROUP_COMPARE = 7,
};

static const rh_operand scratch = {RH_OPERAND_REGISTER, RH_X64_SCRATCH, RH_NO_REGISTER, 0, 0};

static bool is_immediate(rh_operand operand)
{
    return operand.kind == RH_OPERAND_IMMEDIATE;
}

static bool is_register(rh_operand operand)
{
    return operand.kind == RH_OPERAND_REGISTER;
}

static bool is_long_immediate(rh_width width, rh_operand operand)
{
    return is_immediate(operand) && width == RH_64 && !rh_x64_fits_32(operand.value);
}

static unsigned immediate_size(rh_width width)
{
    return width == RH_64 ? 4 : width;
}

/* Byte instructions have the opcode before that of the wider ones. */
static uint32_t sized(rh_width width, uint32_t opcode)
{
    return width == RH_8 ? opcode - 1 : opcode;
}

static void load_immediate(rh_masm *m, rh_width width, rh_register to, int64_t value)
{
    if (width != RH_64 || value == (uint32_t)value) {
        rh_x64_short_form(m, RH_32, 0xb8, to);
        rh_x64_bytes(m, (uint64_t)value, 4);
    } else if (rh_x64_fits_32(value)) {
        rh_x64_instruction(m, RH_64, 0xc7, 0, rh_reg(to));
        rh_x64_bytes(m, (uint64_t)value, 4);
    } else {
        rh_x64_short_form(m, RH_64, 0xb8, to);
        rh_x64_bytes(m, (uint64_t)value, 8);
    }
}

static void move_to_register(rh_masm *m, rh_width width, rh_register to, rh_operand from)
{
    if (is_immediate(from) && from.value == 0)
        rh_x64_instruction(m, RH_32, 0x33, to, rh_reg(to));
    else if (is_immediate(from))
        load_immediate(m, width, to, from.value);
    else if (is_register(from) && rh_is_shifted(m, from.reg))
        rh_x64_instruction(m, RH_64, 0x8d, to, rh_mem(from.reg, 0));
    else if (width == RH_8)
        rh_x64_instruction(m, is_register(from) ? RH_8 : RH_32, 0x0fb6, to, from);
    else if (width == RH_16)
        rh_x64_instruction(m, RH_32, 0x0fb7, to, from);
    else if (width == RH_32 || !rh_is_reg(from, to))
        rh_x64_instruction(m, width, 0x8b, to, from);
}

static rh_operand in_scratch(rh_masm *m, rh_width width, rh_operand operand)
{
    move_to_register(m, width, RH_X64_SCRATCH, operand);
    return scratch;
}

void rh_move(rh_masm *m, rh_width width, rh_operand to, rh_operand from)
{
    if (is_register(to)) {
        move_to_register(m, width, to.reg, from);
        return;
    }
    if (from.kind == RH_OPERAND_MEMORY || is_long_immediate(width, from) ||
        rh_is_shifted(m, from.reg))
        from = in_scratch(m, width, from);
    if (is_register(from)) {
        rh_x64_instruction(m, width, sized(width, 0x89), from.reg, to);
        return;
    }
    rh_x64_instruction(m, width, sized(width, 0xc7), 0, to);
    rh_x64_bytes(m, (uint64_t)from.value, immediate_size(width));
}

/* A 16-byte load would have to wait for the 8-byte stores that usually come just before. */
bool rh_try_move_pair(rh_masm *m, rh_transfer first, rh_transfer second)
{
    (void)m;
    (void)first;
    (void)second;
    return false;
}

void rh_load_signed(rh_masm *m, rh_width width, rh_register to, rh_operand memory)
{
    rh_x64_instruction(m, RH_32, width == RH_8 ? 0x0fbe : 0x0fbf, to, memory);
}

void rh_load_address(rh_masm *m, rh_register to, rh_operand memory)
{
    if (memory.value == 0 && memory.index == RH_NO_REGISTER)
        move_to_register(m, RH_64, to, rh_reg(memory.reg));
    else
        rh_x64_instruction(m, RH_64, 0x8d, to, memory);
}

void rh_prefetch(rh_masm *m, rh_operand memory)
{
    enum {
        INTO_ALL_CACHES = 1,
    };
    rh_x64_instruction(m, RH_32, 0x0f18, INTO_ALL_CACHES, memory);
}

/* At most one of the two is memory, and an immediate fits. */
static void group_instruction(rh_masm *m, unsigned group, rh_width width, rh_operand to,
                              rh_operand from)
{
    if (is_register(from)) {
        rh_x64_instruction(m, width, sized(width, group << 3 | 1), from.reg, to);
    } else if (!is_immediate(from)) {
        rh_x64_instruction(m, width, sized(width, group << 3 | 3), to.reg, from);
    } else if (width != RH_8 && rh_x64_fits_8((int32_t)from.value)) {
        rh_x64_instruction(m, width, 0x83, group, to);
        rh_x64_bytes(m, (uint64_t)from.value, 1);
    } else {
        rh_x64_instruction(m, width, sized(width, 0x81), group, to);
        rh_x64_bytes(m, (uint64_t)from.value, immediate_size(width));
    }
}

static unsigned group_of(rh_arithmetic op)
{
    static const uint8_t groups[] = {[RH_ADD] = GROUP_ADD,
                                     [RH_SUBTRACT] = GROUP_SUBTRACT,
                                     [RH_AND] = GROUP_AND,
                                     [RH_OR] = GROUP_OR,
                                     [RH_XOR] = GROUP_XOR};
    return groups[op];
}

static void copy_unless_there(rh_masm *m, rh_width width, rh_register to, rh_operand from)
{
    if (!rh_is_reg(from, to))
        move_to_register(m, width, to, from);
}

static void shift(rh_masm *m, rh_arithmetic op, rh_width width, rh_register to, rh_operand value,
                  rh_operand count)
{
    unsigned group = op == RH_SHIFT_LEFT ? 4 : op == RH_SHIFT_RIGHT ? 7 : 5;
    if (is_immediate(count)) {
        copy_unless_there(m, width, to, value);
        rh_x64_instruction(m, width, 0xc1, group, rh_reg(to));
        rh_x64_bytes(m, (uint64_t)count.value & (width * 8 - 1), 1);
        return;
    }
    if (is_register(count) && rh_x64_shifts_by_any_register()) {
        if (!is_register(value))
            value = in_scratch(m, width, value);
        rh_x64_shift_by_register(m, op, width, to, value.reg, count.reg);
        return;
    }
    /* The count must be in cl. The word below the stack pointer is ours to use. */
    bool borrows_rcx = to != RH_X64_RCX && !rh_is_reg(count, RH_X64_RCX);
    rh_operand saved = rh_mem(RH_X64_RSP, -8);
    in_scratch(m, width, value);
    if (borrows_rcx)
        rh_move(m, RH_64, saved, rh_reg(RH_X64_RCX));
    copy_unless_there(m, RH_32, RH_X64_RCX, count);
    rh_x64_instruction(m, width, 0xd3, group, scratch);
    if (borrows_rcx)
        move_to_register(m, RH_64, RH_X64_RCX, saved);
    move_to_register(m, width, to, scratch);
}

static void divide(rh_masm *m, rh_register result, rh_register to, rh_operand left,
                   rh_operand right)
{
    static const rh_register clobbered[] = {RH_X64_RAX, RH_X64_RDX};
    in_scratch(m, RH_32, right);
    for (int i = 0; i < 2; i++) {
        if (clobbered[i] != to)
            rh_move(m, RH_64, rh_mem(RH_X64_RSP, -8 - 8 * i), rh_reg(clobbered[i]));
    }
    copy_unless_there(m, RH_32, RH_X64_RAX, left);
    rh_x64_bytes(m, 0x99, 1); /* cdq */
    rh_x64_instruction(m, RH_32, 0xf7, 7, scratch);
    copy_unless_there(m, RH_32, to, rh_reg(result));
    for (int i = 0; i < 2; i++) {
        if (clobbered[i] != to)
            move_to_register(m, RH_64, clobbered[i], rh_mem(RH_X64_RSP, -8 - 8 * i));
    }
}

/* Leaves the flags as the operation sets them. */
static void two_address(rh_masm *m, rh_arithmetic op, rh_width width, rh_register to,
                        rh_operand left, rh_operand right)
{
    if (op != RH_SUBTRACT && (is_immediate(left) || rh_is_reg(right, to))) {
        rh_operand other = left;
        left = right;
        right = other;
    }
    if (is_long_immediate(width, right) || (rh_mentions(right, to) && !rh_is_reg(left, to)))
        right = in_scratch(m, width, right);
    if (op == RH_MULTIPLY && is_immediate(right)) {
        if (is_immediate(left))
            left = in_scratch(m, width, left);
        rh_x64_instruction(m, width, 0x69, to, left);
        rh_x64_bytes(m, (uint64_t)right.value, 4);
        return;
    }
    copy_unless_there(m, width, to, left);
    if (op == RH_MULTIPLY)
        rh_x64_instruction(m, width, 0x0faf, to, right);
    else
        group_instruction(m, group_of(op), width, rh_reg(to), right);
}

static bool try_add_by_address(rh_masm *m, rh_width width, rh_register to, rh_operand left,
                               rh_operand right)
{
    if (!is_register(left) || left.reg == to || rh_is_reg(right, to))
        return false;
    if (is_register(right))
        rh_x64_instruction(m, width, 0x8d, to, rh_indexed(left.reg, right.reg, 0, 0));
    else if (is_immediate(right) && rh_x64_fits_32(right.value))
        rh_x64_instruction(m, width, 0x8d, to, rh_mem(left.reg, right.value));
    else
        return false;
    return true;
}

void rh_compute(rh_masm *m, rh_arithmetic op, rh_width width, rh_register to, rh_operand left,
                rh_operand right)
{
    if (op >= RH_SHIFT_LEFT)
        shift(m, op, width, to, left, right);
    else if (op == RH_DIVIDE || op == RH_REMAINDER)
        divide(m, op == RH_DIVIDE ? RH_X64_RAX : RH_X64_RDX, to, left, right);
    else if (op != RH_ADD || !try_add_by_address(m, width, to, left, right))
        two_address(m, op, width, to, left, right);
}

void rh_compute_checked(rh_masm *m, rh_arithmetic op, rh_register to, rh_operand left,
                        rh_operand right, rh_label overflow)
{
    two_address(m, op, RH_32, to, left, right);
    rh_x64_jump_if(m, RH_X64_OVERFLOW, overflow);
}

void rh_update(rh_masm *m, rh_arithmetic op, rh_width width, rh_operand memory, int32_t value)
{
    group_instruction(m, group_of(op), width, memory, rh_imm(value));
}

static unsigned condition_code(rh_condition condition)
{
    static const uint8_t codes[] = {0x4, 0x5, 0xc, 0xd, 0xf, 0xe, 0x2, 0x3, 0x7, 0x6, 0x4, 0x5};
    return codes[condition];
}

void rh_count_down(rh_masm *m, rh_operand memory, int32_t by, rh_condition condition, rh_label to)
{
    rh_update(m, RH_SUBTRACT, RH_32, memory, by);
    rh_x64_jump_if(m, condition_code(condition), to);
}

static void test_bits(rh_masm *m, rh_width width, rh_operand left, rh_operand right)
{
    if (is_immediate(right)) {
        rh_x64_instruction(m, width, sized(width, 0xf7), 0, left);
        rh_x64_bytes(m, (uint64_t)right.value, immediate_size(width));
    } else if (is_register(right)) {
        rh_x64_instruction(m, width, sized(width, 0x85), right.reg, left);
    } else {
        rh_x64_instruction(m, width, sized(width, 0x85), left.reg, right);
    }
}

unsigned rh_x64_compare(rh_masm *m, rh_condition condition, rh_width width, rh_operand left,
                        rh_operand right)
{
    if (is_immediate(left) && !is_immediate(right))
        return rh_x64_compare(m, rh_mirrored(condition), width, right, left);
    if (is_immediate(left) && is_long_immediate(width, right)) {
        rh_move(m, RH_64, rh_mem(RH_X64_RSP, -8), left);
        left = rh_mem(RH_X64_RSP, -8);
    }
    if (is_long_immediate(width, right))
        right = in_scratch(m, width, right);
    else if (is_immediate(left) || (!is_register(left) && right.kind == RH_OPERAND_MEMORY))
        left = in_scratch(m, width, left);
    if (condition >= RH_NO_BITS)
        test_bits(m, width, left, right);
    else if (is_register(left) && is_immediate(right) && right.value == 0)
        test_bits(m, width, left, left);
    else
        group_instruction(m, GROUP_COMPARE, width, left, right);
    return condition_code(condition);
}

void rh_set_if(rh_masm *m, rh_condition condition, rh_width width, rh_register to, rh_operand left,
               rh_operand right)
{
    unsigned code = rh_x64_compare(m, condition, width, left, right);
    rh_x64_instruction(m, RH_8, 0x0f90 | code, 0, rh_reg(to));
    move_to_register(m, RH_8, to, rh_reg(to));
}

void rh_swap_bytes(rh_masm *m, rh_register to, rh_operand from)
{
    enum {
        EXTENDED_REGISTER = 0x41,
        BSWAP = 0xc80f,
    };
    if (!rh_is_reg(from, to))
        rh_move(m, RH_32, rh_reg(to), from);
    if (to >> 3)
        rh_x64_bytes(m, EXTENDED_REGISTER, 1);
    rh_x64_bytes(m, BSWAP | (to & 7u) << 8, 2);
}

void rh_replace_if(rh_masm *m, rh_condition condition, rh_register to, rh_operand other)
{
    if (is_immediate(other))
        other = in_scratch(m, RH_32, other);
    unsigned code = rh_x64_compare(m, condition, RH_32, rh_reg(to), other);
    rh_x64_instruction(m, RH_32, 0x0f40 | code, to, other);
}
