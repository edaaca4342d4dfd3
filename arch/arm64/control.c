/* Jumps, calls and frames on arm64. */
#include <string.h>

#include "arch/arm64/encode.h"
#include "arch/back_end.h"

enum {
    NOP = 0xd503201f,
    BRK = 0xd4200000,
    BL = 0x94000000,
    BR = 0xd61f0000,
    BLR = 0xd63f0000,
    RET = 0xd65f03c0,
    PUSH_PAIR = 0xa9bf03e0, /* stp _, _, [sp, #-16]! */
    POP_PAIR = 0xa8c103e0,  /* ldp _, _, [sp], #16 */
};

enum {
    SCRATCH = RH_ARM64_LEFT_SCRATCH,
    STACK_ALIGNMENT = 16,
};

void rh_align_loop(rh_masm *m)
{
    while (m->code.count % 16)
        rh_arm64_emit(m, NOP);
}

void rh_jump(rh_masm *m, rh_label to)
{
    rh_arm64_branch(m, RH_ARM64_BRANCH, RH_ARM64_REACH_26, to);
}

/* Where branch targets are guarded, a jump may enter a C function only through x16 or x17. */
void rh_jump_to(rh_masm *m, rh_operand address)
{
    rh_move(m, RH_64, rh_reg(SCRATCH), address);
    rh_arm64_emit(m, BR | rh_arm64_fields(0, SCRATCH, 0));
}

void rh_jump_table(rh_masm *m, rh_register index, const rh_label *labels, uint32_t count)
{
    enum {
        ADR = 0x10000000,
        DISPATCH_LENGTH = 3,
    };
    rh_arm64_keep_together(m, DISPATCH_LENGTH + count);
    rh_arm64_emit(m, ADR | DISPATCH_LENGTH << 5 | SCRATCH);
    rh_load_address(m, SCRATCH, rh_indexed(SCRATCH, index, 2, 0));
    rh_jump_to(m, rh_reg(SCRATCH));
    for (uint32_t i = 0; i < count; i++)
        rh_jump(m, labels[i]);
}

void rh_call(rh_masm *m, rh_operand address)
{
    rh_arm64_emit(m, BLR | rh_arm64_fields(0, rh_arm64_source(m, RH_64, address, SCRATCH), 0));
}

void rh_call_label(rh_masm *m, rh_label label)
{
    rh_arm64_branch(m, BL, RH_ARM64_REACH_26, label);
}

static void reach_helper(rh_masm *m, uint32_t instruction, uint32_t helper)
{
    rh_arm64_emit(m, instruction);
    uint32_t offset = rh_code_offset(m) - RH_ARM64_INSTRUCTION_SIZE;
    RH_APPEND(m->arena, m->relocations, (rh_relocation){offset, helper});
}

void rh_call_helper(rh_masm *m, uint32_t helper)
{
    reach_helper(m, BL, helper);
}

void rh_jump_to_helper(rh_masm *m, uint32_t helper)
{
    rh_unshift_for_helper(m, helper);
    reach_helper(m, RH_ARM64_BRANCH, helper);
}

static void push_or_pop(rh_masm *m, uint32_t opcode, rh_register first, rh_register second)
{
    rh_arm64_emit(m, opcode | (uint32_t)second << 10 | first);
}

void rh_call_helper_with_pair(rh_masm *m, uint32_t helper, rh_operand first, rh_operand second)
{
    rh_register left = rh_arm64_source_or_zero(m, RH_64, first, RH_ARM64_LEFT_SCRATCH);
    rh_register right = rh_arm64_source_or_zero(m, RH_64, second, RH_ARM64_RIGHT_SCRATCH);
    push_or_pop(m, PUSH_PAIR, left, right);
    rh_call_helper(m, helper);
}

static void save_or_restore(rh_masm *m, rh_register_set registers, rh_arm64_access_kind kind)
{
    rh_operand memory = rh_mem(RH_REG_STACK, 0);
    while (registers) {
        rh_register first = rh_first_register(registers);
        registers &= registers - 1;
        rh_register second = registers ? rh_first_register(registers) : RH_NO_REGISTER;
        if (registers && rh_is_float_register(first) == rh_is_float_register(second)) {
            registers &= registers - 1;
            rh_arm64_access_pair(m, kind, first, second, memory);
            memory.value += 16;
        } else {
            rh_arm64_access(m, kind, RH_64, first, memory);
            memory.value += 8;
        }
    }
}

uint32_t rh_pair_helper(rh_masm *m, const void *function, rh_register_set keep)
{
    keep &= ~RH_C_SAVED_REGISTERS;
    int32_t bytes = (__builtin_popcountll(keep) + 1) / 2 * STACK_ALIGNMENT;
    rh_enter_frame(m, 0);
    rh_load_address(m, RH_REG_STACK, rh_mem(RH_REG_STACK, -bytes));
    save_or_restore(m, keep, RH_ARM64_STORE);
    rh_move(m, RH_64, rh_reg(RH_REG_ARGUMENT_0), rh_reg(RH_REG_RUNTIME));
    rh_arm64_access_pair(m, RH_ARM64_LOAD, RH_REG_ARGUMENT_1, RH_REG_ARGUMENT_2,
                         rh_mem(RH_REG_FRAME, 16));
    rh_call(m, rh_pointer(function));
    uint32_t return_offset = rh_code_offset(m);
    save_or_restore(m, keep, RH_ARM64_LOAD);
    rh_leave_frame(m, 0);
    rh_load_address(m, RH_REG_STACK, rh_mem(RH_REG_STACK, 16));
    rh_return(m);
    return return_offset;
}

/* The processor faults on any access through a misaligned stack register. Emulators do not. */
static void require_alignment(rh_masm *m, int32_t bytes)
{
    if (bytes % STACK_ALIGNMENT)
        rh_arena_fail(m->arena, "a frame would misalign the stack");
}

void rh_enter_frame(rh_masm *m, int32_t bytes)
{
    require_alignment(m, bytes);
    push_or_pop(m, PUSH_PAIR, RH_REG_FRAME, RH_ARM64_LINK);
    rh_load_address(m, RH_REG_FRAME, rh_mem(RH_REG_STACK, m->frame_shift - bytes));
}

void rh_leave_frame(rh_masm *m, int32_t bytes)
{
    rh_load_address(m, RH_REG_STACK, rh_mem(RH_REG_FRAME, bytes));
    push_or_pop(m, POP_PAIR, RH_REG_FRAME, RH_ARM64_LINK);
}

void rh_return(rh_masm *m)
{
    rh_arm64_emit(m, RET);
}

uint32_t rh_set_stack(rh_masm *m)
{
    rh_arm64_keep_together(m, 2);
    uint32_t handle = m->code.count;
    rh_trap(m);
    rh_trap(m);
    return handle;
}

void rh_patch_stack(rh_masm *m, uint32_t handle, int32_t bytes)
{
    const uint32_t subtract = 0xd1000000;
    const uint32_t subtract_times_4096 = 0xd1400000;
    bytes += m->frame_shift;
    uint32_t high = (uint32_t)bytes / 4096;
    uint32_t low = (uint32_t)bytes % 4096;
    require_alignment(m, bytes);
    if (high >= 4096)
        rh_arena_fail(m->arena, "a frame is larger than 16 MiB");
    const uint32_t instructions[] = {
        high ? subtract_times_4096 | high << 10 | rh_arm64_fields(SCRATCH, RH_REG_FRAME, 0) : NOP,
        subtract | low << 10 | rh_arm64_fields(RH_REG_STACK, high ? SCRATCH : RH_REG_FRAME, 0),
    };
    memcpy(m->code.items + handle, instructions, sizeof(instructions));
}

void rh_trap(rh_masm *m)
{
    rh_arm64_emit(m, BRK);
}
