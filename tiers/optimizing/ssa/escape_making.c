/* Escape analysis: makes a virtual thing real, with its final shape and all its parts at once.
 *
 * Whatever it refers to is made with it. Every allocation has the same exit, and the stores that
 * close a cycle or fill the frame come after the last of them, so that exit finds nothing changed.
 */
#include "tiers/optimizing/ssa/ssa.h"

typedef struct late_store {
    const rh_thing *thing;
    uint32_t index;
} late_store;

typedef struct opened_cell {
    rh_ref frame_cell;
    rh_ref real;
} opened_cell;

enum {
    MOST_SHARED_CELLS = 8,
};

typedef struct making {
    rh_builder *b;
    rh_node exit;
    RH_VECTOR(late_store) late;
    opened_cell opened[MOST_SHARED_CELLS];
    uint32_t opened_count;
} making;

static bool has_plain_parts(const rh_builder *b, const rh_thing *thing)
{
    return rh_has_properties(thing) || thing->kind == RH_VIRTUAL_ARRAY ||
           rh_is_cell(b, thing->identity);
}

static bool leads_to(rh_builder *b, rh_ref from, rh_ref to)
{
    const rh_thing *thing = rh_thing_of(b, from);
    if (from == to || !thing || b->notes.items[from].visit == b->last_visit)
        return from == to;
    rh_check_stack(b->job);
    b->notes.items[from].visit = b->last_visit;
    for (uint32_t i = 0; i < thing->count; i++) {
        if (leads_to(b, thing->parts[i], to))
            return true;
    }
    return false;
}

static rh_ref create(making *m, rh_ref identity, const rh_thing *thing)
{
    rh_builder *b = m->b;
    rh_node node = m->exit;
    node.op = RH_IR_create;
    node.representation = RH_POINTER;
    node.types = (uint16_t)rh_types(b, identity);
    node.aux = thing->kind;
    node.imm = (intptr_t)thing->descriptor;
    uint32_t room = thing->room > thing->count ? thing->room : thing->count;
    return rh_emit(b, node, RH_REFS(rh_int(b, (int32_t)room)));
}

static void emit_store(rh_builder *b, rh_width width, rh_ref base, uint32_t offset, rh_ref value)
{
    rh_emit(b, (rh_node){.op = RH_IR_store, .width = width, .imm = offset}, RH_REFS(base, value));
}

/* No load can have read what is only now made, so nothing is forgotten. */
static void store_part(rh_builder *b, const rh_thing *thing, rh_ref real, uint32_t index,
                       rh_ref part)
{
    const rh_layout *layout = b->layout;
    part = rh_boxable(b, part);
    if (rh_has_properties(thing)) {
        emit_store(b, 0, rh_properties_of(b, real), index * RH_VALUE_SIZE, part);
    } else if (thing->kind == RH_VIRTUAL_ARRAY) {
        emit_store(b, 0, rh_load_word(b, real, layout->array_elements, RH_MEMORY_ARRAYS),
                   index * RH_VALUE_SIZE, part);
    } else if (rh_is_cell(b, real)) {
        emit_store(b, 0, real, (uint32_t)layout->cell_value, part);
    } else if (thing->kind != RH_VIRTUAL_CLOSURE) {
        rh_call_host(b, RH_HELPER_SET_PART,
                     RH_REFS(rh_int(b, thing->kind), real, rh_int(b, (int32_t)index), part));
    } else if (index == 0) {
        emit_store(b, 0, rh_properties_of(b, real), (uint32_t)layout->function_name, part);
    } else {
        rh_emit(b, (rh_node){.op = RH_IR_hold}, RH_REFS(part));
        emit_store(b, RH_64, rh_load_word(b, real, layout->function_cells, RH_MEMORY_CONSTANT),
                   (index - 1) * sizeof(void *), part);
    }
}

static const rh_thing *note_real(rh_builder *b, const rh_thing *thing, rh_ref real)
{
    rh_thing made = *thing;
    made.real = real;
    rh_put_thing(b, &made);
    rh_note_made(b, thing);
    return rh_find_thing(&b->known, thing->identity);
}

static void make(making *m, rh_ref value);

static void make_later(making *m, const rh_thing *made, uint32_t index)
{
    RH_APPEND(m->b->attempt, m->late, (late_store){made, index});
    make(m, made->parts[index]);
}

/* Closures that are made together, such as a literal's methods, often share their variables. */
static rh_ref open_cell(making *m, rh_ref frame_cell)
{
    for (uint32_t i = 0; i < m->opened_count; i++) {
        if (m->opened[i].frame_cell == frame_cell)
            return m->opened[i].real;
    }
    const void *slot = (const void *)(intptr_t)rh_info(m->b, frame_cell).imm;
    rh_ref real =
        create(m, frame_cell, &(rh_thing){.kind = RH_VIRTUAL_FRAME_CELL, .descriptor = slot});
    if (m->opened_count < MOST_SHARED_CELLS)
        m->opened[m->opened_count++] = (opened_cell){frame_cell, real};
    return real;
}

static rh_ref real_part(making *m, rh_ref part)
{
    rh_builder *b = m->b;
    part = rh_best(b, part);
    if (rh_is_frame_cell(b, part))
        return open_cell(m, part);
    return rh_is_virtual(b, part) ? 0 : part;
}

static void allocate(making *m, const rh_thing *thing)
{
    rh_builder *b = m->b;
    rh_ref parts[RH_MOST_PARTS];
    for (uint32_t i = 0; i < thing->count; i++)
        parts[i] = real_part(m, thing->parts[i]);
    rh_ref real = create(m, thing->identity, thing);
    for (uint32_t i = 0; i < thing->count; i++)
        store_part(b, thing, real, i, parts[i] ? parts[i] : rh_empty(b, RH_TYPE_UNDEFINED));
    if (rh_has_properties(thing) || thing->kind == RH_VIRTUAL_ARRAY)
        rh_remember_shape(b, real, thing->descriptor);
    const rh_thing *made = note_real(b, thing, real);
    for (uint32_t i = 0; i < thing->count; i++) {
        if (!parts[i])
            make_later(m, made, i);
    }
}

static void make(making *m, rh_ref value)
{
    rh_builder *b = m->b;
    value = rh_best(b, value);
    if (!rh_is_virtual(b, value) || rh_is_frame_cell(b, value))
        return;
    rh_check_stack(b->job);
    const rh_thing *thing = rh_thing_of(b, value);
    if (!thing)
        rh_arena_fail(b->arena, RH_FAULT "a virtual thing was lost");
    if (thing->scope) {
        if (thing->scope->caller)
            rh_regret_inlining(b, thing->scope);
        make_later(m, note_real(b, thing, rh_frame_cell(b, thing->slot)), 0);
        return;
    }
    for (uint32_t i = 0; i < thing->count; i++) {
        b->last_visit++;
        if (!has_plain_parts(b, thing) || !leads_to(b, thing->parts[i], value))
            make(m, thing->parts[i]);
    }
    /* A cycle may have come round to it. */
    if (rh_thing_of(b, value))
        allocate(m, thing);
}

static void store_in_frame(rh_builder *b, uint32_t slot, rh_ref value)
{
    rh_store_value(b, RH_IR_store, rh_frame(b), 0, (int32_t)slot * RH_VALUE_SIZE, RH_MEMORY_CELLS,
                   value);
}

static rh_node way_out(rh_builder *b)
{
    if (b->known.checkpoint || !b->is_mid_instruction)
        return (rh_node){.reason = RH_REASON_memory, .state = rh_checkpoint(b)};
    return (rh_node){.reason = RH_REASON_late_memory,
                     .state = rh_capture(b, b->scope->instruction, rh_operands_during_call(b))};
}

rh_ref rh_make_real(rh_builder *b, rh_ref value)
{
    value = rh_best(b, value);
    if (!rh_is_virtual(b, value) || rh_is_frame_cell(b, value))
        return value;
    making m = {.b = b, .exit = way_out(b)};
    make(&m, value);
    for (uint32_t i = 0; i < m.late.count; i++) {
        const rh_thing *thing = m.late.items[i].thing;
        rh_ref part = thing->parts[m.late.items[i].index];
        if (thing->scope)
            store_in_frame(b, thing->slot, part);
        else
            store_part(b, thing, thing->real, m.late.items[i].index, part);
    }
    return rh_best(b, value);
}

void rh_make_holders_real(rh_builder *b, rh_ref cell)
{
    for (uint32_t i = 0; i < b->known.thing_count; i++) {
        const rh_thing *thing = b->known.things[i];
        for (uint32_t part = 0; !thing->real && part < thing->count; part++) {
            if (thing->parts[part] == cell || rh_best(b, thing->parts[part]) == cell)
                rh_make_real(b, thing->identity);
        }
    }
}

void rh_move_to_frame(rh_builder *b, uint32_t slot)
{
    rh_scope *scope = b->scope;
    if (scope->caller)
        rh_regret_inlining(b, scope);
    rh_ref value = rh_make_real(b, scope->slots[slot]);
    if (!rh_is_cell(b, value))
        store_in_frame(b, slot, value ? value : rh_empty(b, RH_TYPE_UNDEFINED));
    scope->slots[slot] = rh_frame_cell(b, slot);
}
