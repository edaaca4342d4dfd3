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

static void start_call(rh_baseline *c, const rh_stacked *operands)
{
    const rh_instruction *instruction = c->instruction;
    if (instruction->opcode == RH_OP_CONSTRUCT) {
        rh_store_position(c, instruction);
        load_object_or_null(c, RH_REG_CALLEE, &operands[0]);
        load_object_or_null(c, RH_REG_NEW_TARGET, &operands[1]);
    } else {
        rh_move_value(c->m, rh_place_in(RH_REG_CALLEE, RH_REG_NEW_TARGET),
                      rh_place_of_stacked(&operands[instruction->opcode == RH_OP_CALL_METHOD]));
        rh_move(c->m, RH_64, rh_reg(RH_REG_VALUE_PAYLOAD), rh_position_of(c, instruction));
    }
    rh_load_address(c->m, RH_REG_SITE, rh_data(c, rh_instruction_data(instruction)));
    rh_call_helper(c->m, instruction->opcode == RH_OP_CONSTRUCT ? RH_HELPER_CONSTRUCT
                                                                : RH_HELPER_START_CALL);
}

/* The operands that are owned are all in the frame. */
static void finish_call(rh_baseline *c, const rh_stacked *operands)
{
    uint32_t count = c->instruction->pops;
    uint32_t first = count > VALUES_IN_MASK ? count - VALUES_IN_MASK : 0;
    uint32_t mask = 0;
    for (uint32_t i = 0; i < first; i++)
        rh_release_stacked(c, &operands[i]);
    for (uint32_t i = first; i < count; i++) {
        if (rh_is_owned(&operands[i]) && (operands[i].tag == ANY_TAG || operands[i].tag < 0))
            mask |= UINT32_C(1) << (i - first);
    }
    rh_select_slots(c, c->function->variable_count + c->depth - count + first, mask);
    rh_call_helper(c->m, RH_HELPER_FINISH_CALL);
    rh_move(c->m, RH_64, rh_reg(RH_REG_DATA), rh_pointer(c->function));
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
    rh_place undefined = {rh_imm(0), rh_imm(rh_tag(c, RH_TYPE_UNDEFINED))};
    rh_move_value(c->m, rh_place_in(RH_REG_THIS_PAYLOAD, RH_REG_THIS_TAG),
                  is_method ? rh_place_of_stacked(&operands[0]) : undefined);
    rh_move(c->m, RH_32, rh_reg(RH_REG_ARGC), rh_imm(argc));
    rh_load_address(c->m, RH_REG_ARGV, rh_slot_place(first_argument).payload);
    start_call(c, operands);
    finish_call(c, operands);
    rh_forget(c, instruction->pops);
    rh_push(c, IN_ACCUMULATOR, ANY_TAG);
}
