/* The calls that are not to be inlined again. */
#ifndef RH_OPTIMIZING_SSA_REGRETS_H
#define RH_OPTIMIZING_SSA_REGRETS_H

#include "tiers/optimizing/ssa/state.h"

/* For a function that turns out to need a frame of its own. The graph is then built again. */
void rh_regret_inlining(rh_builder *b, const rh_scope *scope);
bool rh_was_inlining_regretted(const rh_builder *b, const rh_instruction *call,
                               const rh_function *function);

#endif
