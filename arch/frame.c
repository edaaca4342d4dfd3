#include "arch/frame.h"

#include "arch/back_end.h"

void rh_move_value(rh_masm *m, rh_place to, rh_place from)
{
    if (rh_try_move_pair(m, (rh_transfer){to.payload, from.payload},
                         (rh_transfer){to.tag, from.tag}))
        return;
    bool tag_first =
        to.payload.kind == RH_OPERAND_REGISTER && rh_mentions(from.tag, to.payload.reg);
    if (tag_first)
        rh_move_bits(m, to.tag, from.tag);
    rh_move_bits(m, to.payload, from.payload);
    if (!tag_first)
        rh_move_bits(m, to.tag, from.tag);
}

/* Returns false if the value is known not to be counted. Otherwise branches if it turns out not to
 * be, and leaves its payload in a register. */
static bool reach_count(rh_masm *m, rh_place *value, rh_register temporary, rh_label uncounted)
{
    if (value->tag.kind != RH_OPERAND_IMMEDIATE)
        rh_branch(m, RH_GREATER_EQUAL, RH_32, value->tag, rh_imm(0), uncounted);
    else if (value->tag.value >= 0)
        return false;
    if (value->payload.kind != RH_OPERAND_REGISTER) {
        rh_move(m, RH_64, rh_reg(temporary), value->payload);
        value->payload = rh_reg(temporary);
    }
    return true;
}

void rh_emit_retain(rh_masm *m, const rh_layout *layout, rh_place value, rh_register temporary)
{
    rh_label done = rh_new_near_label(m);
    if (reach_count(m, &value, temporary, done))
        rh_update(m, RH_ADD, RH_32, rh_mem(value.payload.reg, layout->reference_count), 1);
    rh_bind(m, done);
}

void rh_emit_release(rh_masm *m, const rh_layout *layout, rh_place value, rh_register temporary,
                     bool keep_floats)
{
    rh_label done = rh_new_near_label(m);
    if (reach_count(m, &value, temporary, done)) {
        rh_count_down(m, rh_mem(value.payload.reg, layout->reference_count), 1, RH_GREATER, done);
        rh_call_helper_with_pair(m, keep_floats ? RH_HELPER_FREE_KEEPING_FLOATS : RH_HELPER_FREE,
                                 value.payload, value.tag);
    }
    rh_bind(m, done);
}

void rh_start_function(rh_masm *m, rh_arena *arena, const rh_request *request)
{
    rh_masm_start(m, arena);
    if (request->flags & RH_REQUEST_FRAME_POINTER)
        m->frame_shift = (int32_t)request->function->frame_bytes;
}

/* The host enters with the frame register at the slots, so each entry gets a way in that moves it.
 */
static void shift_at_entries(rh_masm *m, int32_t shift, rh_artifact *artifact)
{
    rh_entry *entries = RH_NEW(m->arena, rh_entry, artifact->entry_count);
    rh_set_cold(m, false);
    for (uint32_t i = 0; i < artifact->entry_count; i++) {
        rh_label block = rh_new_label(m);
        m->labels.items[block].offset = artifact->entries[i].offset;
        entries[i] = artifact->entries[i];
        entries[i].offset = rh_code_offset(m);
        rh_load_address(m, RH_REG_FRAME, rh_mem(RH_REG_FRAME, shift));
        rh_jump(m, block);
    }
    artifact->entries = entries;
}

void rh_finish_function(rh_masm *m, const rh_request *request, rh_artifact *artifact)
{
    int32_t shift = m->frame_shift;
    m->frame_shift = 0;
    if (shift)
        shift_at_entries(m, shift, artifact);
    if (request->flags & RH_REQUEST_FRAME_POINTER)
        artifact->flags |= RH_ARTIFACT_KEEPS_FRAME_POINTER;
    rh_masm_finish(m, artifact);
}

static void fill_record(rh_masm *m, const rh_layout *layout, const rh_function *function)
{
    rh_place callee = {rh_reg(RH_REG_CALLEE), rh_imm(layout->tags[RH_TYPE_OBJECT])};
    rh_move_value(m, rh_place_at(rh_frame_field(layout->frame_callee)), callee);
    rh_move(m, RH_64, rh_frame_field(layout->frame_position), rh_imm(0));
    rh_move(m, RH_32, rh_frame_field(layout->frame_strict),
            rh_imm((function->flags & RH_FUNCTION_STRICT) != 0));
    rh_set_if(m, RH_NOT_EQUAL, RH_64, RH_REG_SITE, rh_reg(RH_REG_NEW_TARGET), rh_imm(0));
    rh_move(m, RH_8, rh_frame_field(layout->frame_constructing), rh_reg(RH_REG_SITE));
    if (function->flags & RH_FUNCTION_USES_THIS)
        rh_move_value(m, rh_place_at(rh_frame_field(layout->frame_this)),
                      rh_place_in(RH_REG_THIS_PAYLOAD, RH_REG_THIS_TAG));
    if (function->flags & RH_FUNCTION_USES_NEW_TARGET)
        rh_move(m, RH_64, rh_frame_field(layout->frame_new_target), rh_reg(RH_REG_NEW_TARGET));
    if (function->flags & RH_FUNCTION_USES_ARGUMENTS) {
        rh_move(m, RH_32, rh_frame_field(layout->frame_argument_count), rh_reg(RH_REG_ARGC));
        rh_move(m, RH_64, rh_frame_field(layout->frame_arguments), rh_reg(RH_REG_ARGV));
    }
}

uint32_t rh_start_frame(rh_masm *m, const rh_layout *layout, const rh_function *function,
                        rh_label no_stack)
{
    rh_operand top_frame = rh_mem(RH_REG_RUNTIME, layout->runtime_top_frame);
    rh_enter_frame(m, (int32_t)function->frame_bytes);
    uint32_t handle = rh_set_stack(m);
    rh_branch(m, RH_BELOW, RH_64, rh_reg(RH_REG_STACK),
              rh_mem(RH_REG_RUNTIME, layout->runtime_stack_limit), no_stack);
    fill_record(m, layout, function);
    rh_move(m, RH_64, rh_frame_field(layout->frame_previous), top_frame);
    rh_load_address(m, RH_REG_SITE, rh_frame_field(layout->frame_link));
    rh_move(m, RH_64, top_frame, rh_reg(RH_REG_SITE));
    return handle;
}

void rh_abandon_frame(rh_masm *m, const rh_function *function)
{
    rh_leave_frame(m, (int32_t)function->frame_bytes);
    rh_jump_to_helper(m, RH_HELPER_INTERPRET);
}

void rh_finish_frame(rh_masm *m, const rh_layout *layout, const rh_function *function)
{
    rh_move(m, RH_64, rh_reg(RH_REG_SITE), rh_frame_field(layout->frame_previous));
    rh_move(m, RH_64, rh_mem(RH_REG_RUNTIME, layout->runtime_top_frame), rh_reg(RH_REG_SITE));
    rh_leave_frame(m, (int32_t)function->frame_bytes);
    rh_return(m);
}
