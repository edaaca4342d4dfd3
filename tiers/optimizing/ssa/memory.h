/* Loads, stores, and what is known of memory. */
#ifndef RH_OPTIMIZING_SSA_MEMORY_H
#define RH_OPTIMIZING_SSA_MEMORY_H

#include "tiers/optimizing/ssa/state.h"

rh_memory rh_field_memory(uint32_t name);
void rh_forget_memory(rh_builder *b, uint32_t memories);
/* Notes an effect: that these kinds of memory change, and that no exit may go back before it. */
void rh_note_effect(rh_builder *b, uint32_t memories);
rh_ref rh_load_word(rh_builder *b, rh_ref base, int32_t offset, rh_memory memory);
rh_ref rh_load_int(rh_builder *b, rh_width width, rh_ref base, int32_t offset, rh_memory memory);
uint16_t rh_read_class(const rh_builder *b, const rh_object *object);
rh_ref rh_class_of(rh_builder *b, rh_ref object);
/* How many elements an array or a typed array has in its storage. It is never negative. */
rh_ref rh_load_count(rh_builder *b, rh_ref array, rh_memory memory);
/* `index` counts values, and may be zero. */
rh_ref rh_load_value(rh_builder *b, rh_ref base, rh_ref index, int32_t offset, rh_memory memory,
                     uint32_t types);
rh_ref rh_load_lasting(rh_builder *b, rh_ref base, int32_t offset, rh_representation representation,
                       uint32_t types);
void rh_store_value(rh_builder *b, rh_op op, rh_ref base, rh_ref index, int32_t offset,
                    rh_memory memory, rh_ref value);
void rh_store_int(rh_builder *b, rh_width width, rh_ref base, int32_t offset, rh_memory memory,
                  rh_ref value);
rh_ref rh_shape_of(rh_builder *b, rh_ref object);
rh_ref rh_properties_of(rh_builder *b, rh_ref object);
/* NULL unless it is certain, with no check. */
const rh_shape *rh_known_shape(rh_builder *b, rh_ref object);
rh_object *rh_prototype_in(const rh_builder *b, const rh_shape *shape);
void rh_remember_shape(rh_builder *b, rh_ref object, const void *shape);
void rh_add_property(rh_builder *b, rh_ref object, const rh_access *access, rh_memory memory,
                     rh_ref value);
void rh_check_extensible(rh_builder *b, rh_ref object);
void rh_check_class(rh_builder *b, rh_ref object, int32_t class_number, rh_reason reason);

#endif
