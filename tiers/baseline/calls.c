/* Calls. The callee borrows its arguments, so those that a variable keeps alive are passed without
 * being counted. */
#include "tiers/baseline/baseline.h"

static void load_object_or_null(rh_baseline *c, rh_register to, const rh_stacked *operand)
{
    rh_label done = rh_new_near_label(c->m);
    rh_move(c->m, RH_64, rh_reg(to), rh_imm(0));
    rh_require_tag(c, operand, RH_TYPE_OBJECT, done);
    rh_move(c->m, RH_64, rh_reg(to), rh_place_of_stacked(operand).payload);
    rh_bind(c->m, done);
}

static void call_through_host(rh_baseline *c, const rh_instruction *instruction)
{
    rh_load_address(c->m, RH_REG_SITE, rh_data(c, rh_instruction_data(instruction)));
    rh_call_helper(c->m,
                   instruction->opcode == RH_OP_CONSTRUCT ? RH_HELPER_CONSTRUCT : RH_HELPER_CALL);
}

static void call_other_target(rh_baseline *c, const rh_slow_path *slow)
{
    rh_label is_object = rh_new_near_label(c->m);
    rh_jump(c->m, is_object);
    rh_bind(c->m, slow->generic);
    rh_move(c->m, RH_64, rh_reg(RH_REG_CALLEE), rh_imm(0));
    rh_bind(c->m, is_object);
    call_through_host(c, slow->instruction);
    rh_jump(c->m, slow->done);
}

static void call_cached_target(rh_baseline *c, const rh_stacked *callee)
{
    const rh_call_cache *cache = rh_instruction_data(c->instruction);
    rh_slow_path *slow = RH_NEW(c->arena, rh_slow_path, 1);
    *slow = (rh_slow_path){.instruction = c->instruction,
                           .start = rh_new_label(c->m),
                           .generic = rh_new_label(c->m),
                           .done = rh_new_label(c->m),
                           .never_generic = true,
                           .second_try = call_other_target};
    RH_APPEND(c->arena, c->slow_paths, slow);
    rh_move(c->m, RH_64, rh_reg(RH_REG_NEW_TARGET), rh_imm(0));
    rh_require_tag(c, callee, RH_TYPE_OBJECT, slow->generic);
    rh_move(c->m, RH_64, rh_reg(RH_REG_CALLEE), rh_place_of_stacked(callee).payload);
    rh_branch(c->m, RH_NOT_EQUAL, RH_64, rh_reg(RH_REG_CALLEE), rh_data(c, &cache->target),
              slow->start);
    rh_move(c->m, RH_64, rh_reg(RH_REG_SITE), rh_data(c, &cache->entry_cell));
    rh_call(c->m, rh_mem(RH_REG_SITE, 0));
    rh_bind(c->m, slow->done);
}

/* The callee may have unloaded this tier. All is in the frame but the result. */
static void leave_if_told(rh_baseline *c)
{
    while (c->leaves_after_call.count <= c->depth)
        RH_APPEND(c->arena, c->leaves_after_call, rh_new_label(c->m));
    rh_branch(c->m, RH_NOT_EQUAL, RH_8, rh_frame_field(c->layout->frame_must_leave), rh_imm(0),
              c->leaves_after_call.items[c->depth]);
}

void rh_emit_leaves_after_calls(rh_baseline *c)
{
    for (uint32_t depth = 0; depth < c->leaves_after_call.count; depth++) {
        rh_bind(c->m, c->leaves_after_call.items[depth]);
        rh_move_value(c->m, rh_slot_place(c->function->variable_count + depth), rh_accumulator());
        rh_update(c->m, RH_ADD, RH_64, rh_frame_field(c->layout->frame_position), 1);
        rh_jump_to_helper(c->m, RH_HELPER_LEAVE);
    }
}

void rh_emit_call(rh_baseline *c)
{
    const rh_instruction *instruction = c->instruction;
    uint32_t argc = (uint32_t)instruction->a;
    uint32_t first_argument = c->function->variable_count + c->depth - argc;
    const rh_stacked *operands = rh_peek(c, instruction->pops - 1u);
    bool is_method = instruction->opcode == RH_OP_CALL_METHOD;
    rh_store_operands(c, instruction->pops);
    rh_free_accumulator(c, 0);
    for (uint32_t i = 0; i < argc; i++) {
        const rh_stacked *argument = rh_peek(c, argc - 1 - i);
        if (!rh_is_owned(argument))
            rh_move_value(c->m, rh_slot_place(first_argument + i), rh_place_of_stacked(argument));
    }
    rh_store_position(c, instruction);
    rh_place undefined = {rh_imm(0), rh_imm(rh_tag(c, RH_TYPE_UNDEFINED))};
    rh_move_value(c->m, rh_place_in(RH_REG_THIS_PAYLOAD, RH_REG_THIS_TAG),
                  is_method ? rh_place_of_stacked(&operands[0]) : undefined);
    rh_move(c->m, RH_32, rh_reg(RH_REG_ARGC), rh_imm(argc));
    rh_load_address(c->m, RH_REG_ARGV, rh_slot_place(first_argument).payload);
    if (instruction->opcode == RH_OP_CONSTRUCT) {
        load_object_or_null(c, RH_REG_CALLEE, &operands[0]);
        load_object_or_null(c, RH_REG_NEW_TARGET, &operands[1]);
        call_through_host(c, instruction);
    } else {
        call_cached_target(c, &operands[is_method]);
    }
    rh_move(c->m, RH_64, rh_reg(RH_REG_DATA), rh_pointer(c->function));
    rh_move_value(c->m, rh_accumulator(), rh_place_in(RH_REG_RESULT_0, RH_REG_RESULT_1));
    for (uint32_t i = 0; i < instruction->pops; i++)
        rh_release_stacked(c, &operands[i]);
    rh_branch(c->m, RH_EQUAL, RH_32, rh_reg(ACCUMULATOR_TAG), rh_imm(rh_tag(c, RH_TYPE_EXCEPTION)),
              c->throws);
    rh_forget(c, instruction->pops);
    leave_if_told(c);
    rh_push(c, IN_ACCUMULATOR, ANY_TAG);
}
