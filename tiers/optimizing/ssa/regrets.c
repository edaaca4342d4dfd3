/* Remembers the calls that turned out to need a frame, so that the next graph does not inline them.
 */
#include "tiers/optimizing/ssa/ssa.h"

bool rh_was_inlining_regretted(const rh_builder *b, const rh_instruction *call,
                               const rh_function *function)
{
    for (uint32_t i = 0; i < b->refusals.count; i++) {
        if (b->refusals.items[i].call == call && b->refusals.items[i].function == function)
            return true;
    }
    return false;
}

void rh_regret_inlining(rh_builder *b, const rh_scope *scope)
{
    if (!rh_was_inlining_regretted(b, scope->call, scope->function))
        RH_APPEND(b->arena, b->refusals, (rh_refusal){scope->call, scope->function});
    b->guessed_wrong = true;
}
