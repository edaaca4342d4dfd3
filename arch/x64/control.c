/* Jumps, calls and frames on x86-64. */
#include <string.h>

#include "arch/back_end.h"
#include "arch/x64/encode.h"

enum {
    PUSH = 0x50,
    POP = 0x58,
    CALL_RELATIVE = 0xe8,
    JUMP_RELATIVE = 0xe9,
    INDIRECT = 0xff,
    INDIRECT_CALL = 2,
    INDIRECT_JUMP = 4,
    INDIRECT_PUSH = 6,
};

void rh_align_loop(rh_masm *m)
{
    static const uint64_t nops[] = {
        0, 0x90, 0x9066, 0x001f0f, 0x00401f0f, 0x0000441f0f, 0x00441f0f66, 0x00801f0f, 0x00841f0f};
    while (m->code.count % 16) {
        unsigned length = 16 - m->code.count % 16;
        length = length > 8 ? 8 : length;
        rh_x64_bytes(m, nops[length], length);
    }
}

void rh_jump(rh_masm *m, rh_label to)
{
    rh_x64_jump_if(m, RH_X64_ALWAYS, to);
}

void rh_branch(rh_masm *m, rh_condition condition, rh_width width, rh_operand left,
               rh_operand right, rh_label to)
{
    rh_x64_jump_if(m, rh_x64_compare(m, condition, width, left, right), to);
}

void rh_jump_table(rh_masm *m, rh_register index, const rh_label *labels, uint32_t count)
{
    rh_label table = rh_new_label(m);
    rh_x64_bytes(m, 0x1d8d4c, 3); /* lea r11, [rip + table] */
    rh_x64_use_label(m, table, RH_X64_USE_32);
    rh_load_address(m, RH_X64_SCRATCH, rh_indexed(RH_X64_SCRATCH, index, 2, 0));
    rh_x64_instruction(m, RH_64, 0x63, index, rh_mem(RH_X64_SCRATCH, 0));
    rh_compute(m, RH_ADD, RH_64, index, rh_reg(index), rh_reg(RH_X64_SCRATCH));
    rh_jump_to(m, rh_reg(index));
    do
        rh_trap(m);
    while (m->code.count % 4);
    rh_bind(m, table);
    for (uint32_t i = 0; i < count; i++)
        rh_x64_use_label(m, labels[i], RH_X64_USE_TABLE_ENTRY);
}

static void indirect(rh_masm *m, unsigned action, rh_operand operand)
{
    if (operand.kind == RH_OPERAND_IMMEDIATE) {
        rh_move(m, RH_64, rh_reg(RH_X64_SCRATCH), operand);
        operand = rh_reg(RH_X64_SCRATCH);
    }
    rh_x64_instruction(m, RH_32, INDIRECT, action, operand);
}

void rh_call(rh_masm *m, rh_operand address)
{
    indirect(m, INDIRECT_CALL, address);
}

void rh_jump_to(rh_masm *m, rh_operand address)
{
    indirect(m, INDIRECT_JUMP, address);
}

void rh_call_label(rh_masm *m, rh_label label)
{
    rh_x64_bytes(m, CALL_RELATIVE, 1);
    rh_x64_use_label(m, label, RH_X64_USE_32);
}

static void reach_helper(rh_masm *m, unsigned opcode, uint32_t helper)
{
    rh_x64_bytes(m, opcode, 1);
    RH_APPEND(m->arena, m->relocations, (rh_relocation){rh_code_offset(m), helper});
    rh_x64_bytes(m, 0, RH_RELOCATION_SIZE);
}

void rh_call_helper(rh_masm *m, uint32_t helper)
{
    reach_helper(m, CALL_RELATIVE, helper);
}

void rh_jump_to_helper(rh_masm *m, uint32_t helper)
{
    rh_unshift_for_helper(m, helper);
    reach_helper(m, JUMP_RELATIVE, helper);
}

static void push(rh_masm *m, rh_operand operand)
{
    if (operand.kind == RH_OPERAND_REGISTER)
        rh_x64_short_form(m, RH_32, PUSH, operand.reg);
    else if (operand.kind == RH_OPERAND_IMMEDIATE && rh_x64_fits_8(operand.value))
        rh_x64_bytes(m, 0x6a | (uint64_t)operand.value << 8, 2);
    else
        indirect(m, INDIRECT_PUSH, operand);
}

void rh_call_helper_with_pair(rh_masm *m, uint32_t helper, rh_operand first, rh_operand second)
{
    push(m, second);
    if (first.kind == RH_OPERAND_MEMORY && first.reg == RH_X64_RSP)
        first = rh_displaced(first, 8);
    push(m, first);
    rh_call_helper(m, helper);
}

static void save_or_restore(rh_masm *m, rh_register_set registers, bool saves)
{
    int32_t offset = 0;
    for (; registers; registers &= registers - 1) {
        rh_operand reg = rh_reg(rh_first_register(registers));
        rh_operand memory = rh_mem(RH_X64_RSP, offset);
        rh_move_bits(m, saves ? memory : reg, saves ? reg : memory);
        offset += 8;
    }
}

uint32_t rh_pair_helper(rh_masm *m, const void *function, rh_register_set keep)
{
    keep &= ~RH_C_SAVED_REGISTERS;
    int32_t bytes = (__builtin_popcountll(keep) + 1) / 2 * 16;
    rh_enter_frame(m, 0);
    rh_load_address(m, RH_X64_RSP, rh_mem(RH_X64_RSP, -bytes));
    save_or_restore(m, keep, true);
    rh_move(m, RH_64, rh_reg(RH_REG_ARGUMENT_0), rh_reg(RH_REG_RUNTIME));
    rh_move(m, RH_64, rh_reg(RH_REG_ARGUMENT_1), rh_mem(RH_REG_FRAME, 16));
    rh_move(m, RH_64, rh_reg(RH_REG_ARGUMENT_2), rh_mem(RH_REG_FRAME, 24));
    rh_call(m, rh_pointer(function));
    uint32_t return_offset = rh_code_offset(m);
    save_or_restore(m, keep, false);
    rh_leave_frame(m, 0);
    rh_x64_bytes(m, 0x0010c2, 3); /* ret 16 */
    return return_offset;
}

void rh_enter_frame(rh_masm *m, int32_t bytes)
{
    rh_x64_short_form(m, RH_32, PUSH, RH_REG_FRAME);
    rh_load_address(m, RH_REG_FRAME, rh_mem(RH_X64_RSP, m->frame_shift - bytes));
}

void rh_leave_frame(rh_masm *m, int32_t bytes)
{
    rh_load_address(m, RH_X64_RSP, rh_mem(RH_REG_FRAME, bytes));
    rh_x64_short_form(m, RH_32, POP, RH_REG_FRAME);
}

void rh_return(rh_masm *m)
{
    rh_x64_bytes(m, 0xc3, 1);
}

uint32_t rh_set_stack(rh_masm *m)
{
    rh_load_address(m, RH_X64_RSP, rh_mem(RH_REG_FRAME, INT32_MAX));
    return m->code.count - 4;
}

void rh_patch_stack(rh_masm *m, uint32_t handle, int32_t bytes)
{
    int32_t offset = -bytes - m->frame_shift;
    memcpy(m->code.items + handle, &offset, sizeof(offset));
}

void rh_trap(rh_masm *m)
{
    rh_x64_bytes(m, 0xcc, 1);
}
