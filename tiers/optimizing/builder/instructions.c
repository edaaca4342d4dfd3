/* Builds one instruction: control flow and generic forms here, the rest by subject. */
#include "tiers/optimizing/reducers/reducers.h"

static rh_ref *operands_end(const rh_builder *b)
{
    return &b->scope->slots[b->scope->function->variable_count + b->scope->instruction->depth];
}

rh_ref *rh_first_operand(const rh_builder *b)
{
    return operands_end(b) - b->scope->instruction->pops;
}

rh_ref rh_operand_at(const rh_builder *b, uint32_t distance)
{
    return rh_best(b, *(operands_end(b) - 1 - distance));
}

void rh_finish(rh_builder *b, rh_ref result)
{
    uint32_t pushes = b->scope->instruction->pushes;
    if (pushes && b->block)
        rh_first_operand(b)[pushes - 1] = result;
}

bool rh_may_guess(const rh_builder *b)
{
    return !rh_has_seen(b, RH_SEEN_FAILED_AGAIN) && !rh_is_provisional(b);
}

uint32_t rh_seen_types(const rh_builder *b, uint32_t by_default)
{
    uint32_t seen = b->scope->instruction->seen & RH_SEEN_TYPES;
    if (!rh_may_guess(b) || (!seen && !b->scope->has_feedback))
        return RH_TYPES_ANY;
    return seen ? seen : by_default;
}

bool rh_leave_if_unknown(rh_builder *b)
{
    if ((b->request->flags & RH_REQUEST_COMPLETE) || rh_has_seen(b, RH_SEEN_SLOW | RH_SEEN_FAILED))
        return false;
    rh_exit_at(b, b->scope->instruction, RH_REASON_unreached);
    return true;
}

/* The engine asks the topmost frame whether a failed store should throw. */
static void set_strictness(rh_builder *b, const rh_function *function)
{
    if ((b->scope->function->flags ^ b->request->function->flags) & RH_FUNCTION_STRICT)
        rh_store_int(b, RH_8, rh_frame(b), b->layout->frame_strict, RH_MEMORY_CONSTANT,
                     rh_int(b, (function->flags & RH_FUNCTION_STRICT) != 0));
}

static void prepare_frame(rh_builder *b, uint32_t helper)
{
    const rh_function *function = b->scope->function;
    uint8_t flags = b->scope->instruction->flags;
    if (b->scope->caller && (flags & RH_INSTRUCTION_USES_FRAME) &&
        helper != RH_HELPER_UPDATE_OPERAND)
        rh_regret_inlining(b, b->scope);
    if (!(flags & RH_INSTRUCTION_USES_SLOTS))
        return;
    b->uses_frame_cells = true;
    for (uint32_t slot = 0; slot < function->variable_count; slot++) {
        if (function->slot_flags[slot] & RH_SLOT_SHARED)
            rh_move_to_frame(b, slot);
    }
}

rh_ref rh_emit_generic(rh_builder *b, uint32_t helper, const rh_ref *operands, uint32_t count,
                       bool is_quiet)
{
    const rh_instruction *instruction = b->scope->instruction;
    rh_ref *inputs = RH_NEW(b->attempt, rh_ref, count);
    for (uint32_t i = 0; i < count; i++)
        inputs[i] = rh_boxable(b, operands[i]);
    is_quiet = is_quiet || (instruction->flags & RH_INSTRUCTION_RUNS_NO_SCRIPT);
    prepare_frame(b, helper);
    rh_ref context = rh_choose_context(b, !is_quiet);
    rh_node node = {
        .op = RH_IR_generic,
        .representation = instruction->opcode == RH_OP_GENERIC_BRANCH ? RH_INT : RH_VOID,
        .flags = is_quiet ? RH_NODE_QUIET : 0,
        .imm = (intptr_t)instruction,
        .aux = (int32_t)helper,
        .state = rh_capture(b, instruction, (uint32_t)instruction->depth - instruction->pops)};
    if (!is_quiet)
        set_strictness(b, b->scope->function);
    rh_enter_context(b, context);
    rh_ref status = rh_emit(b, node, inputs, count);
    rh_leave_context(b, context);
    if (!is_quiet)
        set_strictness(b, b->request->function);
    rh_note_effect(b, is_quiet ? 0 : UINT32_MAX);
    b->needs_validity_check |= !is_quiet;
    return status;
}

rh_ref rh_generic_result(rh_builder *b, uint32_t index, uint32_t types)
{
    rh_representation representation = rh_representation_for(types);
    if (representation == RH_FLOAT)
        representation = RH_VALUE;
    return rh_emit(b,
                   (rh_node){.op = RH_IR_result,
                             .representation = representation,
                             .types = (uint16_t)types,
                             .imm = index},
                   NULL, 0);
}

static rh_ref emit_own_generic(rh_builder *b, bool is_quiet)
{
    const rh_instruction *instruction = b->scope->instruction;
    return rh_emit_generic(b, b->host->generic_helper(instruction), rh_first_operand(b),
                           instruction->pops, is_quiet);
}

rh_ref rh_call_generic(rh_builder *b, uint32_t types, bool is_quiet)
{
    uint32_t pushes = b->scope->instruction->pushes;
    emit_own_generic(b, is_quiet);
    /* The one beneath is the receiver again, and the reference that comes back with it is ours. */
    if (pushes == 2)
        rh_generic_result(b, 0, RH_TYPES_ANY);
    return pushes ? rh_generic_result(b, pushes - 1, types) : 0;
}

static void take_results(rh_builder *b, uint32_t count)
{
    const rh_instruction *instruction = b->scope->instruction;
    bool makes_object =
        (instruction->opcode >= RH_OP_NEW_OBJECT && instruction->opcode <= RH_OP_NEW_CLOSURE) ||
        instruction->opcode == RH_OP_NEW_ARGUMENTS || instruction->opcode == RH_OP_NEW_REST;
    uint32_t top_types = instruction->flags & RH_INSTRUCTION_PUSHES_BOOL ? RH_TYPE_BIT(BOOL)
                         : makes_object                                  ? RH_TYPE_BIT(OBJECT)
                                                                         : RH_TYPES_BINDING;
    for (uint32_t i = 0; i < count; i++)
        rh_first_operand(b)[i] =
            rh_generic_result(b, i, i + 1 == count ? top_types : RH_TYPES_BINDING);
}

void rh_build_generic(rh_builder *b)
{
    emit_own_generic(b, false);
    take_results(b, b->scope->instruction->pushes);
}

void rh_build_generic_branch(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    const uint32_t targets[] = {(uint32_t)instruction->a,
                                (uint32_t)(instruction - b->scope->function->instructions) + 1};
    rh_path other = rh_fork(
        b, rh_compare(b, RH_NOT_EQUAL, emit_own_generic(b, false), rh_int(b, RH_STEP_NEXT)));
    for (int i = 0; i < 2; i++) {
        const rh_instruction *target = &b->scope->function->instructions[targets[i]];
        take_results(b, (uint32_t)target->depth - (instruction->depth - instruction->pops));
        rh_check_validity(b, target);
        rh_go_to(b, targets[i]);
        rh_resume(b, other);
    }
    b->block = 0;
}

static void build_branch(rh_builder *b)
{
    const rh_instruction *instruction = b->scope->instruction;
    rh_ref truth = rh_truth(b, rh_operand_at(b, 0));
    rh_path next = rh_fork(b, instruction->b ? truth : rh_not(b, truth));
    rh_go_to(b, (uint32_t)instruction->a);
    rh_resume(b, next);
}

static void build_return_from_finally(rh_builder *b)
{
    const rh_function *function = b->scope->function;
    const rh_instruction *instruction = b->scope->instruction;
    rh_ref address = rh_expect_int(b, rh_operand_at(b, 0));
    for (uint32_t i = 0; i < function->instruction_count && b->block; i++) {
        if (!rh_returns_to(instruction, &function->instructions[i]))
            continue;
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

static void build_throw(rh_builder *b)
{
    if (rh_try_catch(b))
        return;
    rh_state_id state = rh_info(b, emit_own_generic(b, true)).state;
    /* Never reached, but the block must end. */
    rh_emit(b, (rh_node){.op = RH_IR_exit, .reason = RH_REASON_transfer, .state = state}, NULL, 0);
    b->block = 0;
}

static void build_suspend(rh_builder *b)
{
    rh_exit_at(b, b->scope->instruction, RH_REASON_transfer);
}

rh_ref rh_data_constant(rh_builder *b)
{
    return rh_constant(b, *(const rh_value *)rh_instruction_data(b->scope->instruction));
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

/* An opcode that is not listed is built as a call to its generic form. */
static void (*const builders[RH_OP_COUNT])(rh_builder *) = {
    [RH_OP_NOP] = build_nothing,
    [RH_OP_JUMP] = build_jump,
    [RH_OP_GOSUB] = build_jump,
    [RH_OP_BRANCH] = build_branch,
    [RH_OP_GENERIC_BRANCH] = rh_build_with,
    [RH_OP_TRY] = build_constant,
    [RH_OP_RETSUB] = build_return_from_finally,
    [RH_OP_RETURN] = rh_build_return,
    [RH_OP_THROW] = build_throw,
    [RH_OP_SUSPEND] = build_suspend,
    [RH_OP_PUSH_CONSTANT] = build_constant,
    [RH_OP_PUSH_THIS... RH_OP_CHECK_CONSTRUCT] = rh_build_frame_value,
    [RH_OP_SHUFFLE] = build_shuffle,
    [RH_OP_GET_SLOT... RH_OP_CLEAR_SLOT] = rh_build_variable,
    [RH_OP_ADD_TO_SLOT... RH_OP_INCREMENT_SLOT] = rh_build_update_slot,
    [RH_OP_CLOSE_SLOT... RH_OP_PUT_CELL] = rh_build_variable,
    [RH_OP_GET_GLOBAL... RH_OP_PUT_GLOBAL] = rh_build_global,
    [RH_OP_GET_FIELD] = rh_build_field,
    [RH_OP_GET_LENGTH] = rh_build_length,
    [RH_OP_PUT_FIELD... RH_OP_DEFINE_FIELD] = rh_build_field,
    [RH_OP_GET_ELEMENT... RH_OP_PUT_ELEMENT] = rh_build_element,
    [RH_OP_CALL... RH_OP_CALL_METHOD] = rh_build_call,
    [RH_OP_CONSTRUCT] = rh_build_construct,
    [RH_OP_NEW_OBJECT] = rh_build_new_object,
    [RH_OP_NEW_ARRAY] = rh_build_new_array,
    [RH_OP_NEW_CLOSURE] = rh_build_new_closure,
    [RH_OP_ADD... RH_OP_SHIFT_RIGHT_UNSIGNED] = rh_build_binary,
    [RH_OP_NEGATE... RH_OP_INCREMENT] = rh_build_unary,
    [RH_OP_LESS... RH_OP_TYPEOF_IS] = rh_build_test,
    [RH_OP_INSTANCEOF] = rh_build_instanceof,
    [RH_OP_TO_KEY... RH_OP_TO_OBJECT] = build_conversion,
    [RH_OP_SET_NAME] = rh_build_set_name,
    [RH_OP_GET_PROTOTYPE] = rh_build_prototype,
    [RH_OP_HAS_ELEMENT] = rh_build_has_element,
    [RH_OP_DEFINE_ELEMENT] = rh_build_define_element,
    [RH_OP_NEW_ARGUMENTS] = rh_build_arguments,
    [RH_OP_NEW_REST] = rh_build_rest,
    [RH_OP_ITERATE_START] = rh_build_iterate_start,
    [RH_OP_ITERATE_NEXT] = rh_build_iterate_next,
    [RH_OP_ITERATE_CLOSE] = rh_build_iterate_close,
    [RH_OP_SLOT_REFERENCE... RH_OP_CELL_REFERENCE] = rh_build_new_reference,
    [RH_OP_GET_REFERENCE... RH_OP_PUT_REFERENCE] = rh_build_use_reference,
};

void rh_build_instruction(rh_builder *b)
{
    uint8_t opcode = b->scope->instruction->opcode;
    if (opcode < RH_OP_COUNT && builders[opcode])
        builders[opcode](b);
    else
        rh_build_generic(b);
}
