/* Reads and writes a variable, wherever it lives at present. */
#include "tiers/optimizing/ssa/ssa.h"

rh_variable rh_variable_of_cell(rh_builder *b, rh_ref cell)
{
    assert(rh_is_cell(b, cell) && "a cell of another closure is a word, which a reducer follows");
    if (rh_is_frame_cell(b, cell))
        return (rh_variable){.base = rh_frame(b),
                             .offset = (int32_t)rh_info(b, cell).imm * RH_VALUE_SIZE};
    if (rh_is_virtual(b, cell))
        return (rh_variable){.cell = cell};
    return (rh_variable){.base = cell, .offset = b->layout->cell_value};
}

rh_ref rh_read_variable(rh_builder *b, const rh_variable *v)
{
    if (v->slot)
        return *v->slot ? rh_best(b, *v->slot) : rh_empty(b, RH_TYPE_UNDEFINED);
    if (v->cell)
        return rh_best(b, rh_thing_of(b, v->cell)->parts[0]);
    return v->constant ? v->constant
                       : rh_load_value(b, v->base, 0, v->offset, RH_MEMORY_CELLS, RH_TYPES_BINDING);
}

void rh_write_variable(rh_builder *b, const rh_variable *v, rh_ref value)
{
    if (v->slot)
        *v->slot = value;
    else if (v->cell)
        rh_set_part(b, v->cell, 0, value);
    else
        rh_store_value(b, RH_IR_replace, v->base, 0, v->offset, RH_MEMORY_CELLS, value);
}

rh_ref rh_has_open_cell(rh_builder *b, uint32_t index)
{
    uint32_t offset = b->scope->function->slot_count * RH_VALUE_SIZE + index * sizeof(void *);
    rh_ref cell = rh_load_word(b, rh_frame(b), (int32_t)offset, RH_MEMORY_LOCATIONS);
    return rh_compare(b, RH_NOT_EQUAL, cell, rh_word(b, NULL));
}

void rh_take_from_frame(rh_builder *b, uint32_t slot)
{
    rh_node take = {.op = RH_IR_take,
                    .representation = RH_VALUE,
                    .types = RH_TYPES_BINDING,
                    .imm = (int64_t)slot * RH_VALUE_SIZE};
    b->scope->slots[slot] = rh_emit(b, take, RH_REFS(rh_frame(b)));
    rh_note_effect(b, 1u << RH_MEMORY_CELLS);
}
