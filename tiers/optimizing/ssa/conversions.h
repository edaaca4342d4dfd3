/* Changes of representation. Each rh_expect exits if the value is not what it asks for. */
#ifndef RH_OPTIMIZING_SSA_CONVERSIONS_H
#define RH_OPTIMIZING_SSA_CONVERSIONS_H

#include "tiers/optimizing/ssa/state.h"

rh_representation rh_representation_for(uint32_t types);
rh_ref rh_expect(rh_builder *b, rh_ref value, uint32_t types);
/* For a helper's result, once it has been tested for the exception's tag. */
rh_ref rh_rule_out_failure(rh_builder *b, rh_ref result);
rh_ref rh_expect_object(rh_builder *b, rh_ref value);
rh_ref rh_expect_int(rh_builder *b, rh_ref value);
rh_ref rh_expect_float(rh_builder *b, rh_ref value);
/* `seen` is what the value may turn out to be. */
rh_ref rh_expect_index(rh_builder *b, rh_ref value, uint32_t seen);
rh_ref rh_to_int32(rh_builder *b, rh_ref value, uint32_t seen);
/* The number that an int stands for when it is read as unsigned. */
rh_ref rh_as_unsigned(rh_builder *b, rh_ref value, bool may_be_large);
/* For a place that takes whole values. */
rh_ref rh_boxable(rh_builder *b, rh_ref value);
rh_ref rh_convert(rh_builder *b, rh_ref value, uint32_t types);

#endif
