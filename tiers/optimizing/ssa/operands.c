/* The present instruction's operands, results and feedback. */
#include "tiers/optimizing/ssa/ssa.h"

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
    assert(distance < b->scope->instruction->depth && "the operand is on the stack");
    return rh_best(b, *(operands_end(b) - 1 - distance));
}

void rh_finish(rh_builder *b, rh_ref result)
{
    uint32_t pushes = b->scope->instruction->pushes;
    if (pushes && b->block)
        rh_first_operand(b)[pushes - 1] = result;
}

rh_ref rh_data_constant(rh_builder *b)
{
    return rh_constant(b, *(const rh_value *)rh_instruction_data(b->scope->instruction));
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
