/* Reads and extends arrays, whether they are real or virtual. */
#include "tiers/optimizing/ssa/ssa.h"

rh_ref rh_array_count(rh_builder *b, rh_ref array)
{
    return rh_load_count(b, array, RH_MEMORY_ARRAYS);
}

rh_ref rh_array_length(rh_builder *b, rh_ref array)
{
    return rh_expect_int(b, rh_load_value(b, rh_properties_of(b, array), 0, b->layout->array_length,
                                          RH_MEMORY_ARRAYS, RH_TYPES_NUMBER));
}

void rh_set_array_size(rh_builder *b, rh_ref array, rh_ref count, rh_ref length)
{
    rh_store_value(b, RH_IR_store, rh_properties_of(b, array), 0, b->layout->array_length,
                   RH_MEMORY_ARRAYS, length);
    rh_store_int(b, RH_32, array, b->layout->array_count, RH_MEMORY_ARRAYS, count);
}

rh_ref rh_elements_of(rh_builder *b, rh_ref array)
{
    return rh_load_word(b, array, b->layout->array_elements, RH_MEMORY_ARRAYS);
}

rh_ref rh_expect_plain_array(rh_builder *b, rh_ref value)
{
    rh_ref array = rh_expect_object(b, value);
    rh_check_equal(b, rh_shape_of(b, array), rh_word(b, b->scope->function->array_shape),
                   RH_REASON_shape);
    return rh_best(b, array);
}

const rh_shape *rh_assume_holey_shape(rh_builder *b)
{
    return b->host->assume_special_shape(b->compilation, b->scope->function,
                                         RH_SHAPE_OF_HOLEY_ARRAYS);
}

int32_t rh_virtual_length(const rh_builder *b, rh_ref list)
{
    const rh_thing *thing = rh_thing_of(b, list);
    if (thing && (thing->kind == RH_VIRTUAL_ARRAY || thing->kind == RH_VIRTUAL_ARGUMENTS))
        return (int32_t)thing->count;
    return thing && thing->kind == RH_VIRTUAL_MAPPED_ARGUMENTS ? (int32_t)thing->count - 1 : -1;
}

rh_ref rh_virtual_element(rh_builder *b, rh_ref list, uint32_t index)
{
    rh_ref part = rh_best(b, rh_thing_of(b, list)->parts[index]);
    if (!rh_is_cell(b, part))
        return part;
    rh_variable parameter = rh_variable_of_cell(b, part);
    return rh_read_variable(b, &parameter);
}

bool rh_is_virtual_element(const rh_builder *b, rh_ref list, rh_ref index)
{
    rh_node key = rh_info(b, index);
    return key.op == RH_IR_constant && key.representation == RH_INT && key.imm >= 0 &&
           key.imm < rh_virtual_length(b, list);
}

rh_ref rh_load_element(rh_builder *b, rh_ref array, rh_ref index)
{
    if (rh_is_virtual_element(b, array, index))
        return rh_virtual_element(b, array, (uint32_t)rh_info(b, index).imm);
    return rh_load_value(b, rh_elements_of(b, array), index, 0, RH_MEMORY_ELEMENTS, RH_TYPES_ANY);
}

/* The caller has checked the array's shape. */
void rh_append_element(rh_builder *b, rh_ref array, rh_ref value, rh_ref length)
{
    array = rh_make_real(b, array);
    value = rh_make_real(b, value);
    rh_ref count = rh_array_count(b, array);
    rh_check_extensible(b, array);
    rh_emit(b, (rh_node){.op = RH_IR_reserve_element, .reason = RH_REASON_memory},
            RH_REFS(array, count));
    rh_forget_memory(b, 1u << RH_MEMORY_ARRAYS);
    rh_store_value(b, RH_IR_store, rh_elements_of(b, array), count, 0, RH_MEMORY_ELEMENTS, value);
    rh_ref longer = rh_int_op(b, RH_IR_add, count, rh_int(b, 1));
    rh_set_array_size(b, array, longer,
                      length ? rh_int_op(b, RH_IR_maximum, length, longer) : longer);
}

rh_ref rh_load_typed(rh_builder *b, rh_element_kind kind, rh_ref data, rh_ref index, uint8_t flags)
{
    static const int32_t ranges[RH_ELEMENTS_COUNT][2] = {
        [RH_ELEMENTS_INT8] = {INT8_MIN, INT8_MAX},    [RH_ELEMENTS_UINT8] = {0, UINT8_MAX},
        [RH_ELEMENTS_UINT8_CLAMPED] = {0, UINT8_MAX}, [RH_ELEMENTS_INT16] = {INT16_MIN, INT16_MAX},
        [RH_ELEMENTS_UINT16] = {0, UINT16_MAX},
    };
    rh_node load = {.op = RH_IR_load_typed,
                    .representation = kind >= RH_ELEMENTS_FLOAT32 ? RH_FLOAT : RH_INT,
                    .types = RH_TYPE_BIT(FLOAT),
                    .flags = flags,
                    .imm = kind,
                    .aux = RH_MEMORY_TYPED,
                    .low = ranges[kind][0],
                    .high = ranges[kind][1]};
    return rh_emit(b, load, RH_REFS(data, index));
}

void rh_store_typed(rh_builder *b, rh_element_kind kind, rh_ref data, rh_ref index, rh_ref value,
                    uint8_t flags)
{
    rh_emit(b, (rh_node){.op = RH_IR_store_typed, .flags = flags, .imm = kind},
            RH_REFS(data, index, value));
    rh_note_effect(b, 1u << RH_MEMORY_TYPED);
}
