/* The present instruction's operands, results and feedback. */
#ifndef RH_OPTIMIZING_SSA_OPERANDS_H
#define RH_OPTIMIZING_SSA_OPERANDS_H

#include "tiers/optimizing/ssa/state.h"

static inline bool rh_is_provisional(const rh_builder *b)
{
    return b->request->flags & RH_REQUEST_PROVISIONAL;
}

static inline bool rh_has_seen(const rh_builder *b, uint32_t flags)
{
    return (b->scope->instruction->seen | b->scope->added_feedback) & flags;
}

/* How many operands stay on the stack during an instruction's call. */
static inline uint32_t rh_operands_beneath(const rh_instruction *instruction)
{
    if (instruction->opcode == RH_OP_ITERATE_NEXT)
        return instruction->depth;
    return (uint32_t)instruction->depth - instruction->pops +
           (instruction->pushes == 2 && instruction->pops);
}

static inline uint32_t rh_operands_during_call(const rh_builder *b)
{
    return rh_operands_beneath(b->scope->instruction);
}

rh_ref *rh_first_operand(const rh_builder *b);
rh_ref rh_data_constant(rh_builder *b);
rh_ref rh_operand_at(const rh_builder *b, uint32_t distance);
/* Pops the instruction's operands and pushes its results: `result` if it has any, above the first
 * operand if it has two. */
void rh_finish(rh_builder *b, rh_ref result);
/* The types in the present instruction's feedback; all of them if it may not guess. */
uint32_t rh_seen_types(const rh_builder *b, uint32_t by_default);
bool rh_may_guess(const rh_builder *b);
/* For an instruction whose caches are empty. Returns whether it has ended the path. */
bool rh_leave_if_unknown(rh_builder *b);

#endif
