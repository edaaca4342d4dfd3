/* The lists of keys that a for-in goes through, and what they tell of objects. */
#ifndef RH_OPTIMIZING_SSA_KEY_LISTS_H
#define RH_OPTIMIZING_SSA_KEY_LISTS_H

#include "tiers/optimizing/ssa/paths.h"

rh_ref rh_key_count(rh_builder *b, rh_ref list);
/* Whether the object has the list's shape, and so all of its keys. */
rh_ref rh_fits_key_list(rh_builder *b, rh_ref object, rh_ref list);
/* `owner` is an object that has just been checked to fit the list, or zero. */
rh_ref rh_load_key(rh_builder *b, rh_ref list, rh_ref index, rh_ref owner);
bool rh_is_listed_key(const rh_builder *b, rh_ref key);
/* Where the key is a listed one and the receiver fits its list, these yield the value of the
 * property, or that it has one of its own. The present path is left for all other cases. */
void rh_yield_listed_value(rh_builder *b, rh_merge_point *join, rh_ref receiver, rh_ref key);
void rh_yield_listed_presence(rh_builder *b, rh_merge_point *join, rh_ref receiver, rh_ref key);

#endif
