/* Builds one instruction: control flow here, the rest by subject. */
#include "tiers/optimizing/builder/builder.h"

static void build_return_from_finally(rh_builder *b)
{
    const rh_function *function = b->scope->function;
    const rh_instruction *instruction = b->scope->instruction;
    rh_ref address = rh_expect_int(b, rh_operand_at(b, 0));
    for (uint32_t i = rh_first_gosub(b->scope->flow, instruction);
         i != RH_NO_INSTRUCTION && b->block; i = rh_next_gosub(b->scope->flow, i)) {
        rh_path other =
            rh_fork(b, rh_compare(b, RH_EQUAL, address, rh_int(b, function->instructions[i].b)));
        rh_go_to(b, i + 1);
        rh_resume(b, other);
    }
    if (b->block)
        rh_exit_at(b, instruction, RH_REASON_transfer);
}

static void build_jump(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    if (instruction->opcode == RH_OP_GOSUB)
        rh_finish(b, rh_int(b, instruction->b));
    rh_go_to(b, (uint32_t)instruction->a);
}

static void build_constant(rh_builder *b)
{
    rh_finish(b, rh_data_constant(b));
}

static void build_shuffle(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    uint32_t count = instruction->pushes;
    rh_ref results[8];
    if (rh_try_switch(b))
        return;
    for (uint32_t i = 0; i < count; i++)
        results[i] = rh_operand_at(b, (uint32_t)instruction->a >> 4 * i & 15);
    for (uint32_t i = 0; i < count; i++)
        rh_first_operand(b)[i] = results[i];
}

static void build_conversion(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    const uint32_t keys = RH_TYPES_NUMBER | RH_TYPE_BIT(STRING) | RH_TYPE_BIT(SYMBOL);
    bool wants_key = instruction->opcode == RH_OP_TO_KEY;
    uint32_t seen = rh_seen_types(b, wants_key ? RH_TYPE_BIT(INT) : RH_TYPE_BIT(OBJECT));
    if (wants_key && instruction->pops == 2 && seen != RH_TYPE_BIT(OBJECT))
        seen &= ~RH_TYPE_BIT(OBJECT);
    if (seen & ~(wants_key ? keys : RH_TYPE_BIT(OBJECT))) {
        rh_build_generic(b);
        return;
    }
    if (instruction->pops == 2)
        rh_expect_object(b, rh_operand_at(b, 1));
    /* A number names the same property as its text does, and making that runs no script. */
    if (!wants_key || !rh_is_only(b, rh_operand_at(b, 0), keys))
        rh_expect(b, rh_operand_at(b, 0), !wants_key || seen == RH_TYPE_BIT(INT) ? seen : keys);
}

static void build_nothing(rh_builder *b)
{
    (void)b;
}

RH_ASSERT_CONSECUTIVE(RH_OP_PUSH_THIS, RH_OP_PUSH_CALLEE, RH_OP_PUSH_NEW_TARGET,
                      RH_OP_PUSH_HOME_OBJECT, RH_OP_CHECK_CONSTRUCT);
RH_ASSERT_CONSECUTIVE(RH_OP_NEGATE, RH_OP_TO_NUMBER, RH_OP_BIT_NOT, RH_OP_INCREMENT);
RH_ASSERT_CONSECUTIVE(RH_OP_STRICT_EQUAL, RH_OP_NOT, RH_OP_HAS_TYPE, RH_OP_TYPEOF, RH_OP_TYPEOF_IS);

/* An opcode that is not listed is built as a call to its generic form. */
static void (*const builders[RH_OP_COUNT])(rh_builder *) = {
    [RH_OP_NOP] = build_nothing,
    [RH_OP_JUMP] = build_jump,
    [RH_OP_GOSUB] = build_jump,
    [RH_OP_BRANCH] = rh_build_branch,
    [RH_OP_GENERIC_BRANCH] = rh_build_with,
    [RH_OP_TRY] = build_constant,
    [RH_OP_RETSUB] = build_return_from_finally,
    [RH_OP_RETURN] = rh_build_return,
    [RH_OP_THROW] = rh_build_throw,
    [RH_OP_SUSPEND] = rh_build_suspend,
    [RH_OP_PUSH_CONSTANT] = build_constant,
    [RH_OP_PUSH_THIS... RH_OP_CHECK_CONSTRUCT] = rh_build_frame_value,
    [RH_OP_SHUFFLE] = build_shuffle,
    [RH_OP_GET_SLOT... RH_OP_CLEAR_SLOT] = rh_build_variable,
    [RH_OP_ADD_TO_SLOT] = rh_build_update_slot,
    [RH_OP_INCREMENT_SLOT] = rh_build_update_slot,
    [RH_OP_CLOSE_SLOT... RH_OP_PUT_CELL] = rh_build_variable,
    [RH_OP_GET_GLOBAL] = rh_build_global,
    [RH_OP_PUT_GLOBAL] = rh_build_global,
    [RH_OP_GET_FIELD] = rh_build_field,
    [RH_OP_GET_LENGTH] = rh_build_length,
    [RH_OP_PUT_FIELD] = rh_build_field,
    [RH_OP_DEFINE_FIELD] = rh_build_field,
    [RH_OP_GET_ELEMENT] = rh_build_element,
    [RH_OP_PUT_ELEMENT] = rh_build_element,
    [RH_OP_CALL] = rh_build_call,
    [RH_OP_CALL_METHOD] = rh_build_call,
    [RH_OP_CONSTRUCT] = rh_build_construct,
    [RH_OP_NEW_OBJECT] = rh_build_new_object,
    [RH_OP_NEW_ARRAY] = rh_build_new_array,
    [RH_OP_NEW_CLOSURE] = rh_build_new_closure,
    [RH_OP_ADD... RH_OP_SHIFT_RIGHT_UNSIGNED] = rh_build_binary,
    [RH_OP_NEGATE... RH_OP_INCREMENT] = rh_build_unary,
    [RH_OP_LESS... RH_OP_TYPEOF_IS] = rh_build_test,
    [RH_OP_INSTANCEOF] = rh_build_instanceof,
    [RH_OP_TO_KEY] = build_conversion,
    [RH_OP_TO_OBJECT] = build_conversion,
    [RH_OP_SET_NAME] = rh_build_set_name,
    [RH_OP_GET_PROTOTYPE] = rh_build_prototype,
    [RH_OP_HAS_ELEMENT] = rh_build_has_element,
    [RH_OP_DEFINE_ELEMENT] = rh_build_define_element,
    [RH_OP_NEW_ARGUMENTS] = rh_build_arguments,
    [RH_OP_NEW_REST] = rh_build_rest,
    [RH_OP_ITERATE_START] = rh_build_iterate_start,
    [RH_OP_ITERATE_NEXT] = rh_build_iterate_next,
    [RH_OP_ITERATE_CLOSE] = rh_build_iterate_close,
    [RH_OP_SLOT_REFERENCE] = rh_build_new_reference,
    [RH_OP_CELL_REFERENCE] = rh_build_new_reference,
    [RH_OP_GET_REFERENCE] = rh_build_use_reference,
    [RH_OP_PUT_REFERENCE] = rh_build_use_reference,
    [RH_OP_GET_PRIVATE... RH_OP_ADD_BRAND] = rh_build_private,
    [RH_OP_GET_SUPER] = rh_build_super,
    [RH_OP_CONSTRUCT_SUPER] = rh_build_construct_super,
    [RH_OP_ENUMERATE_NEXT] = rh_build_enumerate_next,
    [RH_OP_ENUMERATE_START] = rh_build_enumerate_start,
};

void rh_build_instruction(rh_builder *b)
{
    uint8_t opcode = b->scope->instruction->opcode;
    if (opcode < RH_OP_COUNT && builders[opcode])
        builders[opcode](b);
    else
        rh_build_generic(b);
}
