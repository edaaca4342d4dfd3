/* Calls an instruction's generic form: the host's helper that does all of its work. */
#include "tiers/optimizing/builder/builder.h"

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

void rh_take_results(rh_builder *b, uint32_t count)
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
    rh_take_results(b, b->scope->instruction->pushes);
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
        rh_take_results(b, (uint32_t)target->depth - (instruction->depth - instruction->pops));
        rh_check_validity(b, target);
        rh_go_to(b, targets[i]);
        rh_resume(b, other);
    }
    b->block = 0;
}

void rh_build_throw(rh_builder *b)
{
    if (rh_try_catch(b))
        return;
    rh_state_id state = rh_info(b, emit_own_generic(b, true)).state;
    /* Never reached, but the block must end. */
    rh_emit(b, (rh_node){.op = RH_IR_exit, .reason = RH_REASON_transfer, .state = state}, NULL, 0);
    b->block = 0;
}
