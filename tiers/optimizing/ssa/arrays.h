/* Arrays, real and virtual. */
#ifndef RH_OPTIMIZING_SSA_ARRAYS_H
#define RH_OPTIMIZING_SSA_ARRAYS_H

#include "tiers/optimizing/ssa/state.h"

/* Exits unless it is an array of the realm's shape. */
rh_ref rh_expect_plain_array(rh_builder *b, rh_ref value);
rh_ref rh_load_element(rh_builder *b, rh_ref array, rh_ref index);
/* NULL if a prototype of arrays may have elements. */
const rh_shape *rh_assume_holey_shape(rh_builder *b);
/* How many elements a virtual array or arguments object has; for anything else, less than none. */
int32_t rh_virtual_length(const rh_builder *b, rh_ref list);
/* Whether the index is a constant within a virtual list. */
bool rh_is_virtual_element(const rh_builder *b, rh_ref list, rh_ref index);
rh_ref rh_virtual_element(rh_builder *b, rh_ref list, uint32_t index);
rh_ref rh_elements_of(rh_builder *b, rh_ref array);
rh_ref rh_array_count(rh_builder *b, rh_ref array);
rh_ref rh_array_length(rh_builder *b, rh_ref array);
void rh_set_array_size(rh_builder *b, rh_ref array, rh_ref count, rh_ref length);
void rh_append_element(rh_builder *b, rh_ref array, rh_ref value, rh_ref length);
/* The elements of typed arrays. An unsigned one of 32 bits is loaded as an int with its bits. */
rh_ref rh_load_typed(rh_builder *b, rh_element_kind kind, rh_ref data, rh_ref index, uint8_t flags);
void rh_store_typed(rh_builder *b, rh_element_kind kind, rh_ref data, rh_ref index, rh_ref value,
                    uint8_t flags);

#endif
