/* The only calls from a lower layer to a higher one. The builder calls on the reducers for a call
 * instruction, and inlining then has the builder walk the callee's instructions. */
#ifndef RH_OPTIMIZING_REDUCERS_UPWARD_H
#define RH_OPTIMIZING_REDUCERS_UPWARD_H

#include "tiers/optimizing/ssa/state.h"

/* Makes `scope` the present one, for a function that is about to be built. */
void rh_open_scope(rh_builder *b, rh_scope *scope, const rh_function *function);
/* Builds all of the present scope's function that can be reached from an instruction. */
void rh_build_scope(rh_builder *b, uint32_t entry);

#endif
