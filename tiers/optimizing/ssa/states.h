/* Frame states, checks and exits. */
#ifndef RH_OPTIMIZING_SSA_STATES_H
#define RH_OPTIMIZING_SSA_STATES_H

#include "tiers/optimizing/ssa/state.h"

rh_state_id rh_capture(rh_builder *b, const rh_instruction *at, uint32_t operand_count);
rh_state_id rh_checkpoint(rh_builder *b);
/* The frames during the call. It leaves virtual things undescribed. */
rh_state_id rh_capture_call(rh_builder *b, const rh_call_site *site);
rh_state_id rh_describe_things(rh_builder *b, rh_state_id frames);
/* Whether script could notice if a dead variable let go of the value. */
bool rh_must_be_kept(const rh_builder *b, rh_ref value);
void rh_check(rh_builder *b, rh_ref condition, rh_reason reason);
void rh_check_equal(rh_builder *b, rh_ref value, rh_ref expected, rh_reason reason);
void rh_exit_at(rh_builder *b, const rh_instruction *at, rh_reason reason);
void rh_check_validity(rh_builder *b, const rh_instruction *at);
rh_ref rh_poll_at(rh_builder *b, const rh_instruction *at, int32_t cost);
/* Gives a check or a branch the test of a condition. Returns whether it is then negated. */
bool rh_fuse_test(rh_builder *b, rh_node *node, rh_ref condition, rh_ref inputs[2],
                  uint32_t *count);

#endif
