#include "host-shim/runtime/stubs.h"

#include <stdlib.h>

#include "host-shim/runtime/process_lock.h"
#include "host-shim/runtime/scratch.h"
#include "host-shim/runtime/stub_writer.h"

/* Compiled code keeps none of the registers that C expects to be kept. */
#define KEPT_FOR_C (RH_C_SAVED_REGISTERS | RH_REGISTER_BIT(RH_REG_RUNTIME))

enum {
    /* Holds a frame's slots while the host has the frame. */
    HOSTED_SLOTS = RH_REG_SAVED_1,
};

static void make_room(rh_masm *m, int32_t bytes)
{
    rh_enter_frame(m, 0);
    rh_patch_stack(m, rh_set_stack(m), (bytes + 15) & ~15);
}

static void keep_c_registers(rh_masm *m, bool saves)
{
    rh_register_set set = KEPT_FOR_C;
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

static void emit_invoke(stub_writer *writer)
{
    rh_masm *m = &writer->masm;
    keep_c_registers(m, true);
    move(m, RH_REG_RUNTIME, rh_reg(RH_REG_ARGUMENT_0));
    move(m, RH_REG_SAVED_0, rh_reg(RH_REG_ARGUMENT_1));
    move(m, RH_REG_SITE, rh_reg(RH_REG_ARGUMENT_2));
    transfer_invocation(m, RH_REG_SITE, false);
    call_from_stub(writer, rh_reg(RH_REG_SAVED_0), KEPT_FOR_C);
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
    move(m, RH_REG_FRAME, rh_reg(HOSTED_SLOTS));
    move(m, RH_REG_STACK, FIELD(destination, rh_destination, stack));
    move(m, RH_REG_DATA, FIELD(destination, rh_destination, function));
    rh_jump_to(m, rh_reg(RH_REG_SITE));
    rh_bind(m, returns);
    move(m, RH_REG_FRAME, FIELD(destination, rh_destination, stack));
    rh_move_value(m, rh_place_in(RH_REG_RESULT_0, RH_REG_RESULT_1),
                  rh_place_at(FIELD(destination, rh_destination, result)));
    leave_and_return(m);
}

/* Calls the code that follows, which starts with a link and may use every register. */
static void enter_from_c(stub_writer *writer)
{
    rh_masm *m = &writer->masm;
    rh_label frame = rh_new_label(m);
    keep_c_registers(m, true);
    move(m, RH_REG_RUNTIME, rh_reg(RH_REG_ARGUMENT_0));
    rh_call_label(m, frame);
    note_call(writer, rh_code_offset(m), KEPT_FOR_C);
    keep_c_registers(m, false);
    leave_and_return(m);

    rh_bind(m, frame);
    rh_enter_frame(m, 0);
}

static void emit_run_frame(stub_writer *writer)
{
    rh_masm *m = &writer->masm;
    enter_from_c(writer);
    rh_compute(m, RH_SUBTRACT, RH_64, HOSTED_SLOTS, rh_reg(RH_REG_FRAME),
               rh_reg(RH_REG_ARGUMENT_1));
    rh_load_address(m, RH_REG_STACK, rh_mem(HOSTED_SLOTS, -writer->targets->layout->record_size));
    move(m, RH_REG_ARGUMENT_0, rh_reg(HOSTED_SLOTS));
    move(m, RH_REG_ARGUMENT_1, rh_reg(RH_REG_ARGUMENT_3));
    call_from_stub(writer, rh_reg(RH_REG_ARGUMENT_2), 0);
    go_to_destination(m);
}

static void copy_word(rh_masm *m, rh_operand to, rh_operand from)
{
    move(m, RH_REG_SITE, from);
    rh_move(m, RH_64, to, rh_reg(RH_REG_SITE));
}

static void store_address(rh_masm *m, rh_operand to, rh_operand place)
{
    rh_load_address(m, RH_REG_SITE, place);
    rh_move(m, RH_64, to, rh_reg(RH_REG_SITE));
}

static void emit_resume(stub_writer *writer)
{
    rh_masm *m = &writer->masm;
    const rh_layout *layout = writer->targets->layout;
    const rh_register state = RH_REG_ARGUMENT_1;
    const rh_register target = RH_REG_ARGUMENT_2;
    const rh_register values = RH_REG_ARGUMENT_3;
    const rh_register size = RH_REG_ARGUMENT_4;
    const int32_t home = layout->record_size + layout->frame_link;
    enter_from_c(writer);
    move(m, size, FIELD(target, rh_resume_target, frame_size));
    rh_compute(m, RH_SUBTRACT, RH_64, RH_REG_FRAME, rh_reg(RH_REG_FRAME), rh_reg(size));
    move(m, size, FIELD(target, rh_resume_target, stack_size));
    rh_compute(m, RH_SUBTRACT, RH_64, RH_REG_SITE, rh_reg(RH_REG_FRAME), rh_reg(size));
    move(m, RH_REG_STACK, rh_reg(RH_REG_SITE));

    for (int i = 0; i < RH_COPIED_WORD_COUNT; i++) {
        int32_t offset = writer->targets->copied_words[i];
        copy_word(m, rh_frame_field(offset), rh_mem(state, layout->record_size + offset));
    }
    move(m, values, rh_mem(state, home + layout->home_arguments));
    rh_move(m, RH_64, rh_frame_field(layout->frame_arguments), rh_reg(values));
    rh_move(m, RH_64, rh_frame_field(layout->frame_new_target), rh_imm(0));
    rh_move(m, RH_64, rh_frame_field(layout->frame_position), rh_imm(0));
    store_address(m, rh_frame_field(layout->frame_home), rh_mem(state, home));
    rh_move(m, RH_64, rh_frame_field(layout->frame_link + layout->home_arguments),
            rh_reg(RH_REG_FRAME));
    move(m, size, FIELD(target, rh_resume_target, arguments_size));
    store_address(m, rh_frame_field(layout->frame_link + layout->home_locals),
                  rh_indexed(RH_REG_FRAME, size, 0, 0));
    /* This tells the collector that it is running. */
    rh_move(m, RH_64, rh_mem(state, home + layout->home_top), rh_imm(0));

    rh_label next = rh_new_label(m);
    rh_label test = rh_new_label(m);
    move(m, size, FIELD(target, rh_resume_target, moved_size));
    rh_jump(m, test);
    rh_bind(m, next);
    rh_compute(m, RH_SUBTRACT, RH_64, size, rh_reg(size), rh_imm(RH_VALUE_SIZE));
    for (int32_t half = 0; half < RH_VALUE_SIZE; half += 8)
        copy_word(m, rh_indexed(RH_REG_FRAME, size, 0, half), rh_indexed(values, size, 0, half));
    rh_bind(m, test);
    rh_branch(m, RH_NOT_EQUAL, RH_64, rh_reg(size), rh_imm(0), next);

    const rh_operand top_frame = rh_mem(RH_REG_RUNTIME, layout->runtime_top_frame);
    copy_word(m, rh_frame_field(layout->frame_previous), top_frame);
    store_address(m, top_frame, rh_frame_field(layout->frame_link));
    move(m, RH_REG_DATA, FIELD(target, rh_resume_target, function));
    move(m, RH_REG_SITE, FIELD(target, rh_resume_target, address));
    rh_jump_to(m, rh_reg(RH_REG_SITE));
}

static void point_frame_register_at_link(rh_masm *m, const rh_stub_targets *targets)
{
    const rh_register walker = RH_REG_SITE;
    move(m, walker, rh_frame_field(targets->layout->frame_callee));
    move(m, walker, rh_mem(walker, targets->layout->function_code));
    move(m, walker, rh_mem(walker, targets->function_in_code));
    rh_move(m, RH_32, rh_reg(walker), FIELD(walker, rh_function, frame_bytes));
    rh_load_address(m, RH_REG_FRAME, rh_indexed(RH_REG_FRAME, walker, 0, 0));
}

static void emit_leave(stub_writer *writer, uint32_t helper)
{
    rh_masm *m = &writer->masm;
    const rh_register_set all = RH_GENERAL_REGISTERS | RH_FLOAT_REGISTERS;
    const int32_t bytes = 16 * ((63 - __builtin_clzll(all)) / 2 + 1);
    rh_load_address(m, RH_REG_STACK, rh_mem(RH_REG_STACK, -bytes));
    for (rh_register_set set = all; set; set &= set - 1) {
        rh_register reg = rh_first_register(set);
        rh_move_bits(m, rh_mem(RH_REG_STACK, 8 * (int64_t)reg), rh_reg(reg));
    }
    move(m, HOSTED_SLOTS, rh_reg(RH_REG_FRAME));
    point_frame_register_at_link(m, writer->targets);
    move(m, RH_REG_ARGUMENT_0, rh_reg(HOSTED_SLOTS));
    move(m, RH_REG_ARGUMENT_1, rh_imm(helper));
    move(m, RH_REG_ARGUMENT_2, rh_reg(RH_REG_STACK));
    rh_load_address(m, RH_REG_ARGUMENT_3, rh_mem(RH_REG_STACK, bytes));
    call_from_stub(writer, rh_pointer(writer->targets->leave), 0);
    go_to_destination(m);
}

static void emit_handler_call(stub_writer *writer, rh_call_handler *handler)
{
    rh_masm *m = &writer->masm;
    make_room(m, sizeof(rh_invocation));
    transfer_invocation(m, RH_REG_STACK, true);
    move(m, RH_REG_ARGUMENT_0, rh_reg(RH_REG_RUNTIME));
    move(m, RH_REG_ARGUMENT_1, rh_reg(RH_REG_SITE));
    move(m, RH_REG_ARGUMENT_2, rh_reg(RH_REG_STACK));
    call_from_stub(writer, rh_pointer(handler), 0);
    leave_and_return(m);
}

/* Goes straight to the callee when the cache has nothing to learn from it. */
static void emit_call(stub_writer *writer)
{
    rh_masm *m = &writer->masm;
    const rh_stub_targets *targets = writer->targets;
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
    emit_handler_call(writer, targets->call);
}

static void emit_free(stub_writer *writer, rh_register_set kept)
{
    note_call(writer, rh_pair_helper(&writer->masm, writer->targets->free_value, kept), 0);
}

/* Returns false if the helper has no stub. */
static bool emit_helper(stub_writer *writer, uint32_t helper)
{
    switch (helper) {
    case RH_HELPER_LEAVE:
    case RH_HELPER_THROW:
    case RH_HELPER_THROW_GENERIC:
        emit_leave(writer, helper);
        return true;
    case RH_HELPER_FREE:
        emit_free(writer, RH_GENERAL_REGISTERS);
        return true;
    case RH_HELPER_FREE_KEEPING_FLOATS:
        emit_free(writer, RH_GENERAL_REGISTERS | RH_FLOAT_REGISTERS);
        return true;
    case RH_HELPER_CALL:
        emit_call(writer);
        return true;
    case RH_HELPER_CONSTRUCT:
        emit_handler_call(writer, writer->targets->construct);
        return true;
    default:
        return rh_emit_whole_step(writer, helper);
    }
}

/* Under the process lock. */
static struct {
    rh_stubs stubs;
    rh_code_memory memory;
    rh_unwind_table *unwind_table;
} process_stubs;

/* Not inlined, since longjmp may clobber the variables of the function that calls setjmp. */
__attribute__((noinline)) static void make_stubs(const rh_stub_targets *targets, rh_arena *arena,
                                                 const void **helpers)
{
    stub_writer writer = {.targets = targets};
    rh_masm *m = &writer.masm;
    uint32_t *offsets = RH_NEW(arena, uint32_t, targets->helper_count);
    rh_masm_start(m, arena);
    writer.helpers = RH_NEW(arena, rh_label, targets->helper_count);
    for (uint32_t helper = 0; helper < targets->helper_count; helper++)
        writer.helpers[helper] = rh_new_label(m);
    emit_invoke(&writer); /* takes offset zero, which can then stand for no stub */
    uint32_t run_frame = rh_code_offset(m);
    emit_run_frame(&writer);
    uint32_t resume = rh_code_offset(m);
    emit_resume(&writer);
    for (uint32_t helper = 0; helper < targets->helper_count; helper++) {
        rh_align_loop(m);
        uint32_t offset = rh_code_offset(m);
        rh_bind(m, writer.helpers[helper]);
        offsets[helper] = emit_helper(&writer, helper) ? offset : 0;
    }
    rh_artifact artifact = {0};
    rh_masm_finish(m, &artifact);

    rh_code_memory memory = {0};
    uint8_t *base = rh_reserve_code(&memory, artifact.code_size, RH_FRAMES_UNKNOWN);
    if (!base || !rh_write_code(&memory, base, artifact.code, artifact.code_size)) {
        rh_close_code_memory(&memory);
        return;
    }
    for (uint32_t helper = 0; helper < targets->helper_count; helper++)
        helpers[helper] = offsets[helper] ? base + offsets[helper] : targets->c_helper(helper);
    rh_learn_frame_layout(targets->layout, targets->function_in_code);
    process_stubs.memory = memory;
    process_stubs.unwind_table =
        rh_describe_stubs(base, artifact.code_size, writer.calls.items, writer.calls.count);
    process_stubs.stubs = (rh_stubs){.invoke = (void *)base,
                                     .run_frame = (void *)(base + run_frame),
                                     .resume = (void *)(base + resume),
                                     .base = base,
                                     .size = artifact.code_size,
                                     .helper_count = targets->helper_count,
                                     .helpers = helpers};
}

static void try_making_stubs(const rh_stub_targets *targets, rh_arena *arena, const void **helpers)
{
    if (!setjmp(arena->on_failure))
        make_stubs(targets, arena, helpers);
}

bool rh_get_stubs(rh_stubs *stubs, const rh_stub_targets *targets)
{
    rh_lock_process();
    if (!process_stubs.stubs.base) {
        rh_scratch scratch = {.allocate = rh_system_allocate, .free = rh_system_free};
        rh_arena arena = {.supply = rh_scratch_allocate, .context = &scratch};
        const void **helpers = calloc(targets->helper_count, sizeof(*helpers));
        if (helpers)
            try_making_stubs(targets, &arena, helpers);
        if (process_stubs.stubs.helpers != helpers)
            free(helpers);
        rh_free_scratch(&scratch);
    }
    *stubs = process_stubs.stubs;
    rh_unlock_process();
    return stubs->base != NULL;
}
