/* Tests. Each gives a bool, which is a constant if the answer is known. */
#ifndef RH_OPTIMIZING_SSA_COMPARISONS_H
#define RH_OPTIMIZING_SSA_COMPARISONS_H

#include "tiers/optimizing/ssa/state.h"

rh_ref rh_emit_test(rh_builder *b, rh_op op, int64_t imm, int32_t aux, const rh_ref *inputs,
                    uint32_t count);
rh_ref rh_compare(rh_builder *b, rh_condition condition, rh_ref left, rh_ref right);
rh_ref rh_has_type(rh_builder *b, rh_ref value, uint32_t types);
/* As rh_has_type, but an object that pretends to be undefined may count as having the types. */
rh_ref rh_test_type(rh_builder *b, rh_ref value, uint32_t types, bool counts_falsy_objects);
rh_ref rh_not(rh_builder *b, rh_ref condition);
/* Only a host can make one so, as document.all is. */
bool rh_may_objects_be_falsy(rh_builder *b);
rh_ref rh_truth(rh_builder *b, rh_ref value);

#endif
