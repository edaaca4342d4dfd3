/* Escape analysis: keeps each path's table of the things whose allocation has been put off. One
 * that is never made real has been removed. */
#include <string.h>

#include "tiers/optimizing/ssa/ssa.h"

enum {
    MOST_THINGS = 64,
    /* Each branch on which a thing escapes gets its own code to make it. */
    MOST_TIMES_MADE = 8,
};

const rh_thing *rh_find_thing(const rh_knowledge *known, rh_ref identity)
{
    for (uint32_t i = known->thing_count; i-- > 0;) {
        if (known->things[i]->identity == identity)
            return known->things[i];
    }
    return NULL;
}

const rh_thing *rh_thing_of(const rh_builder *b, rh_ref value)
{
    const rh_thing *thing = rh_is_virtual(b, value) ? rh_find_thing(&b->known, value) : NULL;
    return thing && !thing->real ? thing : NULL;
}

static rh_ref emit_identity(rh_builder *b, rh_virtual_kind kind, uint32_t number)
{
    bool is_cell = kind == RH_VIRTUAL_CONTEXT || kind == RH_VIRTUAL_CATCH_CONTEXT ||
                   kind == RH_VIRTUAL_FRAME_CELL;
    rh_node node = {.op = RH_IR_virtual,
                    .representation = RH_POINTER,
                    .types = is_cell ? RH_TYPES_CELL : RH_TYPE_BIT(OBJECT),
                    .imm = number,
                    .aux = kind};
    b->virtual_count++;
    return rh_emit(b, node, NULL, 0);
}

rh_ref rh_new_identity(rh_builder *b, rh_virtual_kind kind)
{
    return emit_identity(b, kind, b->virtual_count);
}

rh_ref rh_frame_cell(rh_builder *b, uint32_t slot)
{
    b->uses_frame_cells = true;
    return emit_identity(b, RH_VIRTUAL_FRAME_CELL, slot);
}

bool rh_is_frame_cell(const rh_builder *b, rh_ref ref)
{
    return rh_is_virtual(b, ref) && rh_info(b, ref).aux == RH_VIRTUAL_FRAME_CELL;
}

void rh_put_thing(rh_builder *b, const rh_thing *thing)
{
    assert(thing->count <= RH_MOST_PARTS && "a thing has room for its parts");
    rh_knowledge *known = &b->known;
    rh_spend(b->graph, RH_COST_SLOT * known->thing_count);
    const rh_thing **things = RH_NEW(b->attempt, const rh_thing *, known->thing_count + 1);
    uint32_t place = known->thing_count;
    for (uint32_t i = 0; i < known->thing_count; i++) {
        things[i] = known->things[i];
        if (things[i]->identity == thing->identity)
            place = i;
    }
    things[place] = memcpy(RH_NEW(b->attempt, rh_thing, 1), thing, sizeof(*thing));
    known->thing_count += place == known->thing_count;
    known->things = things;
}

static bool is_eager(const rh_builder *b, const void *site)
{
    for (uint32_t i = 0; i < b->eager_sites.count; i++) {
        if (b->eager_sites.items[i] == site)
            return true;
    }
    return false;
}

static void make_site_eager(rh_builder *b, const void *site)
{
    if (is_eager(b, site))
        return;
    RH_APPEND(b->arena, b->eager_sites, site);
    b->guessed_wrong = true;
}

static rh_ref enter_thing(rh_builder *b, rh_thing *thing)
{
    thing->identity = rh_new_identity(b, thing->kind);
    rh_put_thing(b, thing);
    b->job->counters[RH_COUNTER_allocations_removed]++;
    /* An exit goes on from after the allocation, rather than keep alive what came before. */
    b->known.checkpoint = 0;
    return thing->identity;
}

rh_ref rh_new_thing(rh_builder *b, rh_thing thing)
{
    if (b->known.thing_count >= MOST_THINGS) {
        rh_take_census(b, b->scope->function->variable_count + b->scope->instruction->depth, 0);
        rh_prune_things(b);
    }
    bool must_be_real = !rh_is_enabled(b->job, RH_PASS_ESCAPE_ANALYSIS) ||
                        b->known.thing_count >= MOST_THINGS / 2 * 3 || is_eager(b, thing.site);
    rh_ref identity = enter_thing(b, &thing);
    return must_be_real ? rh_make_real(b, identity) : identity;
}

void rh_set_part(rh_builder *b, rh_ref identity, uint32_t index, rh_ref value)
{
    assert(rh_thing_of(b, identity) && "only a virtual thing has parts");
    rh_thing thing = *rh_thing_of(b, identity);
    assert(index < thing.count && "the part exists");
    thing.parts[index] = value;
    rh_put_thing(b, &thing);
    b->known.checkpoint = 0;
}

void rh_note_made(rh_builder *b, const rh_thing *thing)
{
    uint32_t *removed = &b->job->counters[RH_COUNTER_allocations_removed];
    uint8_t *times = &b->notes.items[thing->identity].times_made;
    if (!*times && *removed && !thing->is_bundle)
        --*removed;
    if (*times < MOST_TIMES_MADE)
        ++*times;
    else if (!rh_is_cell(b, thing->identity) && !thing->is_bundle)
        make_site_eager(b, thing->site);
}

rh_ref rh_cell_of_slot(rh_builder *b, uint32_t slot)
{
    rh_scope *scope = b->scope;
    const uint8_t *flags = &scope->function->slot_flags[slot];
    rh_ref value = scope->slots[slot] ? scope->slots[slot] : rh_empty(b, RH_TYPE_UNDEFINED);
    if (rh_is_cell(b, value))
        return rh_best(b, value);
    rh_thing cell = {
        .kind = *flags & RH_SLOT_EXTENSION ? RH_VIRTUAL_CATCH_CONTEXT : RH_VIRTUAL_CONTEXT,
        .site = flags,
        .scope = scope,
        .slot = slot,
        .count = 1,
        .parts = {value},
    };
    scope->slots[slot] = enter_thing(b, &cell);
    return scope->slots[slot];
}

void rh_close_cell(rh_builder *b, const rh_thing *cell)
{
    rh_thing closed = *cell;
    closed.scope = NULL;
    rh_put_thing(b, &closed);
}

void rh_close_cells_of(rh_builder *b, const rh_scope *scope)
{
    for (uint32_t i = 0; i < b->known.thing_count; i++) {
        const rh_thing *thing = b->known.things[i];
        if (thing->scope == scope && !thing->real)
            rh_close_cell(b, thing);
    }
}
