#include "host-shim/runtime/stubs.h"

#include <stdlib.h>

#include "arch/frame.h"
#include "host-shim/runtime/scratch.h"

#define FIELD(reg, type, member) rh_mem(reg, offsetof(type, member))

static void move(rh_masm *m, rh_register to, rh_operand from)
{
    rh_move(m, RH_64, rh_reg(to), from);
}

static void make_room(rh_masm *m, int32_t bytes)
{
    rh_enter_frame(m, 0);
    rh_patch_stack(m, rh_set_stack(m), (bytes + 15) & ~15);
}

static void leave_and_return(rh_masm *m)
{
    rh_leave_frame(m, 0);
    rh_return(m);
}

/* Compiled code keeps none of the registers that C expects to be kept. */
static void keep_c_registers(rh_masm *m, bool saves)
{
    rh_register_set set = RH_C_SAVED_REGISTERS | RH_REGISTER_BIT(RH_REG_RUNTIME);
    if (saves)
        make_room(m, 8 * __builtin_popcountll(set));
    for (int32_t offset = -8; set; set &= set - 1, offset -= 8) {
        rh_operand reg = rh_reg(rh_first_register(set));
        rh_operand memory = rh_frame_field(offset);
        rh_move_bits(m, saves ? memory : reg, saves ? reg : memory);
    }
}

static void transfer_invocation(rh_masm *m, rh_register base, bool stores)
{
    const rh_transfer fields[] = {
        {rh_reg(RH_REG_CALLEE), FIELD(base, rh_invocation, callee)},
        {rh_reg(RH_REG_THIS_PAYLOAD), FIELD(base, rh_invocation, this_value.payload)},
        {rh_reg(RH_REG_THIS_TAG), FIELD(base, rh_invocation, this_value.tag)},
        {rh_reg(RH_REG_NEW_TARGET), FIELD(base, rh_invocation, new_target)},
        {rh_reg(RH_REG_ARGC), FIELD(base, rh_invocation, argc)},
        {rh_reg(RH_REG_ARGV), FIELD(base, rh_invocation, argv)},
    };
    for (size_t i = 0; i < RH_COUNT_OF(fields); i++) {
        rh_width width = fields[i].to.reg == RH_REG_ARGC ? RH_32 : RH_64;
        rh_move(m, width, stores ? fields[i].from : fields[i].to,
                stores ? fields[i].to : fields[i].from);
    }
}

static void emit_invoke(rh_masm *m)
{
    keep_c_registers(m, true);
    move(m, RH_REG_RUNTIME, rh_reg(RH_REG_ARGUMENT_0));
    move(m, RH_REG_SAVED_0, rh_reg(RH_REG_ARGUMENT_1));
    move(m, RH_REG_SITE, rh_reg(RH_REG_ARGUMENT_2));
    transfer_invocation(m, RH_REG_SITE, false);
    rh_call(m, rh_reg(RH_REG_SAVED_0));
    keep_c_registers(m, false);
    leave_and_return(m);
}

static void go_to_destination(rh_masm *m)
{
    const rh_register destination = RH_REG_SAVED_0;
    rh_label returns = rh_new_label(m);
    move(m, destination, rh_reg(RH_REG_RESULT_0));
    move(m, RH_REG_SITE, FIELD(destination, rh_destination, address));
    rh_branch(m, RH_EQUAL, RH_64, rh_reg(RH_REG_SITE), rh_imm(0), returns);
    move(m, RH_REG_STACK, FIELD(destination, rh_destination, stack));
    move(m, RH_REG_DATA, FIELD(destination, rh_destination, function));
    rh_jump_to(m, rh_reg(RH_REG_SITE));
    rh_bind(m, returns);
    move(m, RH_REG_FRAME, FIELD(destination, rh_destination, stack));
    rh_move_value(m, rh_place_in(RH_REG_RESULT_0, RH_REG_RESULT_1),
                  rh_place_at(FIELD(destination, rh_destination, result)));
    leave_and_return(m);
}

static void emit_run_frame(rh_masm *m, const rh_layout *layout)
{
    rh_label frame = rh_new_label(m);
    keep_c_registers(m, true);
    move(m, RH_REG_RUNTIME, rh_reg(RH_REG_ARGUMENT_0));
    rh_call_label(m, frame);
    keep_c_registers(m, false);
    leave_and_return(m);

    rh_bind(m, frame);
    rh_enter_frame(m, 0);
    rh_compute(m, RH_SUBTRACT, RH_64, RH_REG_FRAME, rh_reg(RH_REG_FRAME),
               rh_reg(RH_REG_ARGUMENT_1));
    rh_patch_stack(m, rh_set_stack(m), layout->record_size);
    move(m, RH_REG_ARGUMENT_0, rh_reg(RH_REG_FRAME));
    move(m, RH_REG_ARGUMENT_1, rh_reg(RH_REG_ARGUMENT_3));
    rh_call(m, rh_reg(RH_REG_ARGUMENT_2));
    go_to_destination(m);
}

static void emit_leave(rh_masm *m, const rh_stub_targets *targets, uint32_t helper)
{
    const rh_register_set all = RH_GENERAL_REGISTERS | RH_FLOAT_REGISTERS;
    const int32_t bytes = 16 * ((63 - __builtin_clzll(all)) / 2 + 1);
    rh_load_address(m, RH_REG_STACK, rh_mem(RH_REG_STACK, -bytes));
    for (rh_register_set set = all; set; set &= set - 1) {
        rh_register reg = rh_first_register(set);
        rh_move_bits(m, rh_mem(RH_REG_STACK, 8 * (int64_t)reg), rh_reg(reg));
    }
    move(m, RH_REG_ARGUMENT_0, rh_reg(RH_REG_FRAME));
    move(m, RH_REG_ARGUMENT_1, rh_imm(helper));
    move(m, RH_REG_ARGUMENT_2, rh_reg(RH_REG_STACK));
    rh_load_address(m, RH_REG_ARGUMENT_3, rh_mem(RH_REG_STACK, bytes));
    rh_call(m, rh_pointer(targets->leave));
    go_to_destination(m);
}

static void emit_handler_call(rh_masm *m, rh_call_handler *handler)
{
    make_room(m, sizeof(rh_invocation));
    transfer_invocation(m, RH_REG_STACK, true);
    move(m, RH_REG_ARGUMENT_0, rh_reg(RH_REG_RUNTIME));
    move(m, RH_REG_ARGUMENT_1, rh_reg(RH_REG_SITE));
    move(m, RH_REG_ARGUMENT_2, rh_reg(RH_REG_STACK));
    rh_call(m, rh_pointer(handler));
    leave_and_return(m);
}

/* Goes straight to the callee when the cache has nothing to learn from it. */
static void emit_call(rh_masm *m, const rh_stub_targets *targets)
{
    const rh_layout *layout = targets->layout;
    const rh_operand class = rh_mem(RH_REG_CALLEE, layout->object_class);
    const rh_operand state = FIELD(RH_REG_SITE, rh_call_cache, state);
    const rh_register code = RH_REG_SAVED_0;
    rh_label slow = rh_new_label(m);
    rh_label not_script = rh_new_label(m);
    rh_label known = rh_new_near_label(m);
    rh_branch(m, RH_EQUAL, RH_64, rh_reg(RH_REG_CALLEE), rh_imm(0), slow);
    rh_branch(m, RH_NOT_EQUAL, RH_16, class, rh_imm(layout->function_class), not_script);
    move(m, code, rh_mem(RH_REG_CALLEE, layout->function_code));
    rh_branch(m, RH_EQUAL, RH_32, state, rh_imm(RH_CALLS_MANY), known);
    rh_branch(m, RH_NOT_EQUAL, RH_64, rh_reg(code),
              rh_mem(RH_REG_SITE, targets->shared_code_in_cache), slow);
    rh_bind(m, known);
    move(m, code, rh_mem(code, targets->entry_in_code));
    rh_branch(m, RH_EQUAL, RH_64, rh_reg(code), rh_imm(0), slow);
    rh_jump_to(m, rh_reg(code));

    rh_bind(m, not_script);
    rh_branch(m, RH_NOT_EQUAL, RH_16, class, rh_imm(targets->native_class), slow);
    rh_branch(m, RH_NOT_EQUAL, RH_32, state, rh_imm(RH_CALLS_MANY), slow);
    rh_jump_to(m, rh_pointer(targets->call_native));

    rh_bind(m, slow);
    emit_handler_call(m, targets->call);
}

/* Returns false if there is no such helper. */
static bool emit_helper(rh_masm *m, const rh_stub_targets *targets, uint32_t helper)
{
    switch (helper) {
    case RH_HELPER_LEAVE:
    case RH_HELPER_THROW:
    case RH_HELPER_THROW_GENERIC:
        emit_leave(m, targets, helper);
        return true;
    case RH_HELPER_FREE:
        rh_pair_helper(m, targets->free_value, RH_GENERAL_REGISTERS);
        return true;
    case RH_HELPER_FREE_KEEPING_FLOATS:
        rh_pair_helper(m, targets->free_value, RH_GENERAL_REGISTERS | RH_FLOAT_REGISTERS);
        return true;
    case RH_HELPER_CALL:
        emit_call(m, targets);
        return true;
    case RH_HELPER_CONSTRUCT:
        emit_handler_call(m, targets->construct);
        return true;
    default:
        if (!targets->c_helper(helper))
            return false;
        rh_jump_to(m, rh_pointer(targets->c_helper(helper)));
        return true;
    }
}

/* Not inlined, since longjmp may clobber the variables of the function that calls setjmp. */
__attribute__((noinline)) static bool emit_all(rh_stubs *stubs, rh_code_memory *memory,
                                               rh_arena *arena)
{
    rh_masm m;
    rh_masm_start(&m, arena);
    emit_invoke(&m); /* takes offset zero, which can then stand for no helper */
    uint32_t run_frame = rh_code_offset(&m);
    emit_run_frame(&m, stubs->targets->layout);
    for (uint32_t helper = 0; helper < stubs->targets->helper_count; helper++) {
        rh_align_loop(&m);
        uint32_t offset = rh_code_offset(&m);
        stubs->offsets[helper] = emit_helper(&m, stubs->targets, helper) ? (uint16_t)offset : 0;
    }
    rh_artifact artifact = {0};
    rh_masm_finish(&m, &artifact);
    uint8_t *address = rh_reserve_code(memory, artifact.code_size);
    if (!address || !rh_write_code(memory, address, artifact.code, artifact.code_size))
        return false;
    stubs->base = address;
    stubs->invoke = (void *)address;
    stubs->run_frame = (void *)(address + run_frame);
    return true;
}

static bool assemble(rh_stubs *stubs, rh_code_memory *memory, rh_arena *arena)
{
    if (setjmp(arena->on_failure))
        return false;
    return emit_all(stubs, memory, arena);
}

bool rh_make_stubs(rh_stubs *stubs, const rh_stub_targets *targets, rh_code_memory *memory)
{
    *stubs = (rh_stubs){.targets = targets};
    stubs->offsets = calloc(targets->helper_count, sizeof(*stubs->offsets));
    rh_scratch scratch = {.allocate = rh_system_allocate, .free = rh_system_free};
    rh_arena arena = {.supply = rh_scratch_allocate, .context = &scratch};
    bool is_made = stubs->offsets && assemble(stubs, memory, &arena);
    rh_free_scratch(&scratch);
    return is_made;
}

void rh_free_stubs(rh_stubs *stubs)
{
    free(stubs->offsets);
    *stubs = (rh_stubs){0};
}

const char *rh_link_code(const rh_stubs *stubs, const rh_artifact *artifact, uint8_t *code,
                         const uint8_t *address)
{
    if (artifact->relocation_count && !artifact->relocations)
        return "malformed artifact: a table or one of its items is null";
    for (uint32_t i = 0; i < artifact->relocation_count; i++) {
        rh_relocation relocation = artifact->relocations[i];
        if ((uint64_t)relocation.offset + RH_RELOCATION_SIZE > artifact->code_size)
            return "malformed artifact: a relocation is out of range";
        if (relocation.helper >= stubs->targets->helper_count || !stubs->offsets[relocation.helper])
            return "malformed artifact: unknown helper";
        const void *direct = stubs->targets->c_helper(relocation.helper);
        const void *nearby = stubs->base + stubs->offsets[relocation.helper];
        if (!(direct &&
              rh_relocate(code, relocation.offset, (uintptr_t)address, (uintptr_t)direct)) &&
            !rh_relocate(code, relocation.offset, (uintptr_t)address, (uintptr_t)nearby))
            return "the helpers are out of reach";
    }
    return NULL;
}
