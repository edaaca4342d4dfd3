/* The stubs that do whole steps for code without exits. One copy of each stays in the processor's
 * cache, where a copy at every site would not.
 *
 * They find the frame through the runtime, since code may keep a frame pointer in its register. */
#include "host-shim/runtime/stub_writer.h"

static rh_place value_registers(void)
{
    return rh_place_in(RH_REG_VALUE_PAYLOAD, RH_REG_VALUE_TAG);
}

static rh_place result_registers(void)
{
    return rh_place_in(RH_REG_RESULT_0, RH_REG_RESULT_1);
}

/* Returns a field of the top frame, by its offset from the slots. */
static rh_operand reach_frame(stub_writer *writer, rh_register base, int32_t offset)
{
    const rh_layout *layout = writer->targets->layout;
    move(&writer->masm, base, rh_mem(RH_REG_RUNTIME, layout->runtime_top_frame));
    return rh_mem(base, offset - layout->frame_link);
}

/* For a stub that has entered a frame, which keeps the stack aligned. The host sets the stack
 * register anew, and does not read it for code without exits. */
static void go_to_host(stub_writer *writer, rh_helper helper)
{
    rh_load_address(&writer->masm, RH_REG_FRAME, reach_frame(writer, RH_REG_SITE, 0));
    rh_jump(&writer->masm, writer->helpers[helper]);
}

static void branch_if_exception(stub_writer *writer, rh_label to)
{
    rh_branch(&writer->masm, RH_EQUAL, RH_32, rh_reg(RH_REG_VALUE_TAG),
              rh_imm(writer->targets->layout->tags[RH_TYPE_EXCEPTION]), to);
}

static void emit_run_generic(stub_writer *writer)
{
    rh_masm *m = &writer->masm;
    rh_label fails = rh_new_near_label(m);
    rh_enter_frame(m, 0);
    move(m, RH_REG_ARGUMENT_1, rh_reg(RH_REG_RUNTIME));
    call_from_stub(writer, rh_pointer(writer->targets->run_generic), 0);
    rh_branch(m, RH_LESS, RH_32, rh_reg(RH_REG_RESULT_0), rh_imm(0), fails);
    leave_and_return(m);
    rh_bind(m, fails);
    go_to_host(writer, RH_HELPER_THROW_GENERIC);
}

static void load_through_host(stub_writer *writer, bool takes_receiver)
{
    rh_masm *m = &writer->masm;
    rh_label fails = rh_new_near_label(m);
    rh_enter_frame(m, 0);
    rh_move_value(m, rh_place_in(RH_REG_ARGUMENT_1, RH_REG_ARGUMENT_2), value_registers());
    move(m, RH_REG_ARGUMENT_4, rh_reg(RH_REG_RUNTIME));
    move(m, RH_REG_ARGUMENT_5, rh_imm(takes_receiver));
    call_from_stub(writer, rh_pointer(writer->targets->load_field), 0);
    rh_move_value(m, value_registers(), result_registers());
    branch_if_exception(writer, fails);
    leave_and_return(m);
    rh_bind(m, fails);
    go_to_host(writer, RH_HELPER_THROW_GENERIC);
}

static void emit_load(stub_writer *writer, rh_helper helper)
{
    rh_masm *m = &writer->masm;
    const rh_layout *layout = writer->targets->layout;
    const rh_register cache = RH_REG_ARGUMENT_0;
    const rh_register address = RH_REG_ARGUMENT_1;
    const rh_register object = RH_REG_VALUE_PAYLOAD;
    const rh_operand data = FIELD(cache, rh_property_cache, fast_data);
    rh_label slow = rh_new_near_label(m);
    rh_branch(m, RH_NOT_EQUAL, RH_32, rh_reg(RH_REG_VALUE_TAG),
              rh_imm(layout->tags[RH_TYPE_OBJECT]), slow);
    rh_branch(m, RH_NOT_EQUAL, RH_64, rh_mem(object, layout->object_shape),
              FIELD(cache, rh_property_cache, fast_shape), slow);
    if (helper == RH_HELPER_LOAD_METHOD)
        move(m, address, data);
    else
        rh_compute(m, RH_ADD, RH_64, address, rh_mem(object, layout->object_properties), data);
    if (helper == RH_HELPER_LOAD_FIELD_OF_OWNED) {
        const rh_operand count = rh_mem(object, layout->reference_count);
        rh_branch(m, RH_LESS_EQUAL, RH_32, count, rh_imm(1), slow);
        rh_update(m, RH_ADD, RH_32, count, -1);
    }
    rh_move_value(m, value_registers(), rh_place_at(rh_mem(address, 0)));
    rh_emit_retain(m, layout, value_registers(), RH_REG_SITE);
    rh_return(m);
    rh_bind(m, slow);
    load_through_host(writer, helper == RH_HELPER_LOAD_FIELD_OF_OWNED);
}

static void emit_start_call(stub_writer *writer)
{
    rh_masm *m = &writer->masm;
    const rh_layout *layout = writer->targets->layout;
    rh_label no_object = rh_new_near_label(m);
    rh_move(m, RH_64, reach_frame(writer, RH_REG_CURSOR, layout->frame_position),
            rh_reg(RH_REG_VALUE_PAYLOAD));
    rh_branch(m, RH_NOT_EQUAL, RH_32, rh_reg(RH_REG_NEW_TARGET),
              rh_imm(layout->tags[RH_TYPE_OBJECT]), no_object);
    move(m, RH_REG_NEW_TARGET, rh_imm(0));
    rh_branch(m, RH_NOT_EQUAL, RH_64, rh_reg(RH_REG_CALLEE),
              FIELD(RH_REG_SITE, rh_call_cache, target), writer->helpers[RH_HELPER_CALL]);
    move(m, RH_REG_SITE, FIELD(RH_REG_SITE, rh_call_cache, entry_cell));
    rh_jump_to(m, rh_mem(RH_REG_SITE, 0));
    rh_bind(m, no_object);
    move(m, RH_REG_NEW_TARGET, rh_imm(0));
    move(m, RH_REG_CALLEE, rh_imm(0));
    rh_jump(m, writer->helpers[RH_HELPER_CALL]);
}

typedef struct release_loop {
    rh_label frees;
    rh_label next;
} release_loop;

/* Falls through at the end. emit_freeing writes the rest, out of the way. */
static release_loop emit_release_loop(stub_writer *writer)
{
    rh_masm *m = &writer->masm;
    const rh_place value = rh_place_at(rh_mem(RH_REG_CURSOR, 0));
    const rh_operand mask = rh_reg(RH_REG_DATA);
    release_loop loop = {rh_new_label(m), rh_new_label(m)};
    rh_label start = rh_new_label(m);
    rh_bind(m, start);
    rh_branch(m, RH_NO_BITS, RH_32, mask, rh_imm(1), loop.next);
    rh_branch(m, RH_GREATER_EQUAL, RH_32, value.tag, rh_imm(0), loop.next);
    move(m, RH_REG_ARGUMENT_1, value.payload);
    rh_count_down(m, rh_mem(RH_REG_ARGUMENT_1, writer->targets->layout->reference_count), 1,
                  RH_LESS_EQUAL, loop.frees);
    rh_bind(m, loop.next);
    rh_load_address(m, RH_REG_CURSOR, rh_mem(RH_REG_CURSOR, RH_VALUE_SIZE));
    rh_compute(m, RH_SHIFT_RIGHT_UNSIGNED, RH_32, RH_REG_DATA, mask, rh_imm(1));
    rh_branch(m, RH_NOT_EQUAL, RH_32, mask, rh_imm(0), start);
    return loop;
}

static void emit_freeing(stub_writer *writer, release_loop loop)
{
    rh_masm *m = &writer->masm;
    rh_bind(m, loop.frees);
    rh_enter_frame(m, 0);
    move(m, RH_REG_ARGUMENT_0, rh_reg(RH_REG_RUNTIME));
    move(m, RH_REG_ARGUMENT_2, rh_mem(RH_REG_CURSOR, RH_TAG_OFFSET));
    call_from_stub(writer, rh_pointer(writer->targets->free_value), 0);
    rh_leave_frame(m, 0);
    rh_jump(m, loop.next);
}

static void emit_release_values(stub_writer *writer)
{
    release_loop loop = emit_release_loop(writer);
    rh_return(&writer->masm);
    emit_freeing(writer, loop);
}

static void emit_finish_call(stub_writer *writer)
{
    rh_masm *m = &writer->masm;
    rh_label throws = rh_new_label(m);
    rh_label leaves = rh_new_label(m);
    rh_move_value(m, value_registers(), result_registers());
    release_loop loop = emit_release_loop(writer);
    branch_if_exception(writer, throws);
    rh_branch(m, RH_NOT_EQUAL, RH_8,
              reach_frame(writer, RH_REG_SITE, writer->targets->layout->frame_must_leave),
              rh_imm(0), leaves);
    rh_return(m);
    emit_freeing(writer, loop);

    rh_bind(m, throws);
    rh_enter_frame(m, 0);
    go_to_host(writer, RH_HELPER_THROW);

    rh_bind(m, leaves);
    rh_enter_frame(m, 0);
    move(m, RH_REG_ARGUMENT_0, rh_reg(RH_REG_RUNTIME));
    rh_move_value(m, rh_place_in(RH_REG_ARGUMENT_1, RH_REG_ARGUMENT_2), value_registers());
    call_from_stub(writer, rh_pointer(writer->targets->step_past_call), 0);
    go_to_host(writer, RH_HELPER_LEAVE);
}

bool rh_emit_whole_step(stub_writer *writer, uint32_t helper)
{
    switch (helper) {
    case RH_HELPER_RUN_GENERIC:
        emit_run_generic(writer);
        return true;
    case RH_HELPER_LOAD_FIELD:
    case RH_HELPER_LOAD_FIELD_OF_OWNED:
    case RH_HELPER_LOAD_METHOD:
        emit_load(writer, (rh_helper)helper);
        return true;
    case RH_HELPER_START_CALL:
        emit_start_call(writer);
        return true;
    case RH_HELPER_RELEASE_VALUES:
        emit_release_values(writer);
        return true;
    case RH_HELPER_FINISH_CALL:
        emit_finish_call(writer);
        return true;
    default:
        return false;
    }
}
