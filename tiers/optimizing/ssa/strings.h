/* A string's length and characters. */
#ifndef RH_OPTIMIZING_SSA_STRINGS_H
#define RH_OPTIMIZING_SSA_STRINGS_H

#include "tiers/optimizing/ssa/state.h"

/* Exits unless it is a string or a rope. The result is only good for reading. */
rh_ref rh_flat_text(rh_builder *b, rh_ref value);
/* May be false for a constant of that text which is stored in an unusual way. */
bool rh_is_constant_text(const rh_builder *b, rh_ref value, const char *text);
rh_ref rh_string_length(rh_builder *b, rh_ref string);
rh_ref rh_code_unit(rh_builder *b, rh_ref string, rh_ref index);
rh_ref rh_character_string(rh_builder *b, rh_ref code_unit);
/* Compares the code units. Zero unless both values are known to be strings of one. */
rh_ref rh_try_compare_characters(rh_builder *b, rh_condition condition, rh_ref left, rh_ref right);

#endif
