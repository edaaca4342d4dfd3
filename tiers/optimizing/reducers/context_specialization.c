/* Context specialization: shortens the way to a closure's variable, for loads and stores alike.
 *
 * The chain in the graph comes first. A virtual closure names its cells: its maker's variables, or
 * cells of its maker's own closure, and so on outwards. Where that chain ends at a known closure,
 * the concrete one begins: a closed cell has a constant address, and if nothing can store to it any
 * more, a constant value. */
#include "tiers/optimizing/reducers/reducers.h"

static bool is_enabled(const rh_builder *b)
{
    return rh_is_enabled(b->job, RH_PASS_CONTEXT_SPECIALIZATION);
}

rh_ref rh_cell_of_closure(rh_builder *b, uint32_t index)
{
    const rh_thing *closure = is_enabled(b) ? rh_thing_of(b, b->scope->callee) : NULL;
    if (closure)
        return closure->parts[1 + index];
    rh_ref cells = rh_load_word(b, rh_make_real(b, b->scope->callee), b->layout->function_cells,
                                RH_MEMORY_CONSTANT);
    return rh_load_word(b, cells, (int32_t)(index * sizeof(void *)), RH_MEMORY_CONSTANT);
}

/* A variable may have been captured before its initializer ran. */
static bool is_settled(const rh_builder *b, rh_value value)
{
    const int32_t *tags = b->layout->tags;
    return value.tag != tags[RH_TYPE_EXCEPTION] && value.tag != tags[RH_TYPE_UNDEFINED] &&
           value.tag != tags[RH_TYPE_UNINITIALIZED];
}

static rh_ref location_of(rh_builder *b, rh_ref cell)
{
    /* Releases are placed later, so there may be one since any earlier load. */
    if (!b->host->assume_rooted_cells(b->compilation))
        rh_forget_memory(b, 1u << RH_MEMORY_LOCATIONS);
    return rh_load_word(b, cell, b->layout->cell_location, RH_MEMORY_LOCATIONS);
}

/* The cell is one that rh_cell_of_closure has loaded. */
static rh_variable follow_concrete_chain(rh_builder *b, rh_ref cell, bool is_load)
{
    rh_object *closure = rh_known_object(b, rh_best(b, rh_input(b, rh_input(b, cell, 0), 0)));
    uint32_t index = (uint32_t)rh_info(b, cell).imm / sizeof(void *);
    rh_value constant;
    rh_value *address = closure && is_enabled(b)
                            ? b->host->assume_cell(b->compilation, closure, index, &constant)
                            : NULL;
    if (!address)
        return (rh_variable){.base = location_of(b, cell)};
    return (rh_variable){.base = rh_word(b, address),
                         .constant =
                             is_load && is_settled(b, constant) ? rh_constant(b, constant) : 0};
}

rh_variable rh_variable_in(rh_builder *b, rh_ref cell, bool is_load)
{
    cell = rh_best(b, cell);
    return rh_is_cell(b, cell) ? rh_variable_of_cell(b, cell)
                               : follow_concrete_chain(b, cell, is_load);
}

rh_variable rh_closure_variable(rh_builder *b, uint32_t index, bool is_load)
{
    const uint32_t unsettled = RH_TYPE_BIT(UNDEFINED) | RH_TYPE_BIT(UNINITIALIZED);
    rh_variable variable = rh_variable_in(b, rh_cell_of_closure(b, index), is_load);
    rh_ref value = is_load && variable.cell ? rh_read_variable(b, &variable) : variable.constant;
    if (value && rh_is_constant(b, value) && !rh_is_only(b, value, unsettled))
        b->job->counters[RH_COUNTER_context_loads_folded]++;
    else if (rh_thing_of(b, b->scope->callee) || rh_is_constant(b, variable.base))
        b->job->counters[RH_COUNTER_context_accesses_shortened]++;
    return variable;
}

bool rh_folds_binding(rh_builder *b, rh_value constant)
{
    bool folds = is_settled(b, constant);
    if (is_enabled(b))
        b->job->counters[folds ? RH_COUNTER_context_loads_folded
                               : RH_COUNTER_context_accesses_shortened]++;
    return folds && is_enabled(b);
}
