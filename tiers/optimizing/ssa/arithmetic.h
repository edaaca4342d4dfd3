/* Arithmetic on ints and doubles. */
#ifndef RH_OPTIMIZING_SSA_ARITHMETIC_H
#define RH_OPTIMIZING_SSA_ARITHMETIC_H

#include "tiers/optimizing/ssa/state.h"

rh_ref rh_int_op(rh_builder *b, rh_op op, rh_ref left, rh_ref right);
/* An add, subtract or multiply that exits unless its result is an int. */
rh_ref rh_checked_int_op(rh_builder *b, rh_op op, rh_ref left, rh_ref right);
rh_ref rh_float_op(rh_builder *b, rh_op op, rh_ref left, rh_ref right, uint32_t types);
rh_ref rh_float_function_of(rh_builder *b, rh_float_function function, rh_ref value,
                            uint32_t types);

#endif
