/* Loop headers and back edges. */
#ifndef RH_OPTIMIZING_SSA_LOOPS_H
#define RH_OPTIMIZING_SSA_LOOPS_H

#include "tiers/optimizing/ssa/state.h"

rh_loop_guess *rh_guess_for_loop(rh_builder *b, uint32_t header);
void rh_open_loop(rh_builder *b, rh_loop *loop);
/* Ends the present path with a back edge. */
void rh_close_loop(rh_builder *b, rh_loop *loop);
rh_ref rh_new_loop_phi(rh_builder *b, rh_ref first, uint32_t types);
void rh_add_phi_input(rh_builder *b, rh_ref phi, rh_ref value);

#endif
