/* Escape analysis: finds which virtual things can still be reached, and takes apart those that only
 * dead variables hold.
 *
 * A variable keeps its value until it is overwritten, so a thing that one iteration of a loop makes
 * lives into the next. No script can see it, but script could see the release of what it refers to.
 * The variable is therefore given just that: nothing, one value, or a bundle of them. */
#include "tiers/optimizing/ssa/ssa.h"

enum {
    BUNDLE_SIZE = 5,
};

uint32_t rh_uses_of(const rh_builder *b, rh_ref identity)
{
    const rh_node_notes *notes = &b->notes.items[identity];
    return notes->census == b->last_census ? notes->uses : 0;
}

static void count_use(void *context, rh_ref *use)
{
    rh_builder *b = context;
    if (!rh_is_virtual(b, *use))
        return;
    rh_check_stack(b->job);
    uint32_t uses = rh_uses_of(b, *use);
    b->notes.items[*use].census = b->last_census;
    b->notes.items[*use].uses = uses < UINT16_MAX ? uses + 1 : uses;
    const rh_thing *thing = uses ? NULL : rh_thing_of(b, *use);
    for (uint32_t i = 0; thing && i < thing->count; i++)
        count_use(b, &(rh_ref){thing->parts[i]});
}

static bool is_dead(const rh_builder *b, uint32_t slot, const rh_bits *live)
{
    return live && slot < b->scope->function->variable_count && !rh_bits_has(live, slot) &&
           !rh_is_cell(b, b->scope->slots[slot]);
}

static void count_call(rh_builder *b, rh_scope *scope)
{
    count_use(b, &scope->callee);
    count_use(b, &scope->this_value);
    count_use(b, &scope->new_target);
    for (uint32_t i = scope->first_surplus; i < scope->argument_count; i++)
        count_use(b, &(rh_ref){scope->arguments[i]});
}

static void count_roots(rh_builder *b, uint32_t count, const rh_bits *live)
{
    /* Each thing that is reached is looked up in the table. */
    uint64_t things = b->known.thing_count;
    rh_spend(b->graph, RH_COST_SLOT * (count + things * things / 16));
    b->last_census++;
    for (uint32_t slot = 0; slot < count; slot++) {
        if (rh_is_virtual(b, b->scope->slots[slot]) && !is_dead(b, slot, live))
            count_use(b, &b->scope->slots[slot]);
    }
    count_call(b, b->scope);
    for (rh_scope *scope = b->scope->caller; scope; scope = scope->caller) {
        count = scope->function->variable_count + rh_operands_beneath(scope->instruction);
        for (uint32_t slot = 0; slot < count; slot++)
            count_use(b, &scope->slots[slot]);
        count_call(b, scope);
    }
}

void rh_take_census(rh_builder *b, uint32_t count, rh_ref other_root)
{
    count_roots(b, count, NULL);
    count_use(b, &other_root);
}

void rh_prune_things(rh_builder *b)
{
    rh_knowledge *known = &b->known;
    uint32_t count = 0;
    for (uint32_t i = 0; i < known->thing_count; i++)
        count += rh_uses_of(b, known->things[i]->identity) > 0;
    if (count == known->thing_count)
        return;
    const rh_thing **things = RH_NEW(b->attempt, const rh_thing *, count + 1);
    count = 0;
    for (uint32_t i = 0; i < known->thing_count; i++) {
        if (rh_uses_of(b, known->things[i]->identity))
            things[count++] = known->things[i];
    }
    known->things = things;
    known->thing_count = count;
}

typedef struct remains {
    uint32_t count;
    rh_ref values[BUNDLE_SIZE];
} remains;

static bool keep(remains *kept, rh_ref value)
{
    for (uint32_t i = 0; i < kept->count; i++) {
        if (kept->values[i] == value)
            return true;
    }
    if (kept->count == BUNDLE_SIZE)
        return false;
    kept->values[kept->count++] = value;
    return true;
}

static uint8_t flags_of_open_cell(const rh_builder *b, rh_ref cell, const rh_thing *thing)
{
    if (thing)
        return thing->scope->function->slot_flags[thing->slot];
    /* Once an inlining is regretted, the slot may be the callee's. That graph is thrown away. */
    const rh_function *function = b->request->function;
    int64_t slot = rh_info(b, cell).imm;
    return slot < function->variable_count ? function->slot_flags[slot] : 0;
}

/* Returns false if the value cannot be done without. */
static bool gather_remains(rh_builder *b, rh_ref value, remains *kept)
{
    rh_check_stack(b->job);
    value = rh_best(b, value);
    const rh_thing *thing = rh_thing_of(b, value);
    if (rh_is_frame_cell(b, value) || (thing && thing->scope)) {
        /* The variable itself keeps its value, unless it is closed while the dead one lives. */
        uint8_t flags = flags_of_open_cell(b, value, thing);
        if (!(flags & RH_SLOT_CLOSED))
            return true;
        return thing && (flags & RH_SLOT_CONSTANT) &&
               rh_types(b, thing->parts[0]) != RH_TYPE_BIT(UNINITIALIZED) &&
               gather_remains(b, thing->parts[0], kept);
    }
    /* Another closure's cell lives as long as that closure. */
    if (rh_info(b, value).representation == RH_WORD)
        return gather_remains(b, rh_input(b, rh_input(b, value, 0), 0), kept);
    if (!thing || rh_uses_of(b, value))
        return !rh_is_cell(b, value) && (!rh_must_be_kept(b, value) || keep(kept, value));
    if (b->notes.items[value].visit == b->last_visit)
        return true;
    b->notes.items[value].visit = b->last_visit;
    for (uint32_t i = 0; i < thing->count; i++) {
        if (!gather_remains(b, thing->parts[i], kept))
            return false;
    }
    return !thing->prototype || keep(kept, thing->prototype);
}

static rh_ref new_bundle(rh_builder *b, uint32_t slot, const remains *kept)
{
    const rh_function *function = b->scope->function;
    rh_thing bundle = {.identity = rh_new_identity(b, RH_VIRTUAL_ARRAY),
                       .kind = RH_VIRTUAL_ARRAY,
                       .descriptor = function->array_shape,
                       .site = &function->cell_of_slot[slot],
                       .is_bundle = true,
                       .count = BUNDLE_SIZE};
    for (uint32_t i = 0; i < BUNDLE_SIZE; i++)
        bundle.parts[i] = i < kept->count ? kept->values[i] : rh_empty(b, RH_TYPE_UNDEFINED);
    rh_put_thing(b, &bundle);
    return bundle.identity;
}

void rh_bundle_slot(rh_builder *b, uint32_t slot)
{
    rh_ref *value = &b->scope->slots[slot];
    const rh_thing *thing = rh_thing_of(b, *value);
    if (!thing || !thing->is_bundle)
        *value = new_bundle(b, slot, &(remains){rh_must_be_kept(b, *value), {*value}});
}

static void take_apart(rh_builder *b, uint32_t slot)
{
    rh_ref *value = &b->scope->slots[slot];
    const rh_thing *thing = rh_thing_of(b, *value);
    remains kept = {0};
    b->last_visit++;
    if (thing && !thing->is_bundle && gather_remains(b, *value, &kept))
        *value = kept.count > 1 ? new_bundle(b, slot, &kept) : kept.values[0];
}

void rh_settle_slots(rh_builder *b, uint32_t count, const rh_bits *live)
{
    rh_ref *slots = b->scope->slots;
    for (bool has_changed = b->known.thing_count; has_changed;) {
        has_changed = false;
        for (uint32_t slot = 0; slot < count; slot++)
            slots[slot] = slots[slot] ? rh_best(b, slots[slot]) : 0;
        count_roots(b, count, live);
        for (uint32_t slot = 0; slot < count; slot++) {
            if (rh_is_virtual(b, slots[slot]) && is_dead(b, slot, live))
                take_apart(b, slot);
        }
        count_roots(b, count, NULL);
        for (uint32_t slot = 0; slot < count; slot++) {
            const rh_thing *cell = slots[slot] ? rh_thing_of(b, slots[slot]) : NULL;
            if (cell && cell->scope && rh_uses_of(b, slots[slot]) == 1) {
                slots[slot] = cell->parts[0];
                has_changed = true;
            }
        }
        if (!has_changed)
            rh_prune_things(b);
    }
}

void rh_forget_made_things(rh_builder *b)
{
    enum {
        MOST_MADE = 32,
    };
    uint32_t made = 0;
    for (uint32_t i = 0; b->known.thing_count > MOST_MADE && i < b->known.thing_count; i++)
        made += b->known.things[i]->real != 0;
    if (made <= MOST_MADE)
        return;
    rh_scope *scope = b->scope;
    uint32_t count = scope->function->variable_count + scope->instruction->depth;
    for (uint32_t slot = 0; slot < count; slot++)
        scope->slots[slot] = rh_best(b, scope->slots[slot]);
    rh_take_census(b, count, 0);
    rh_prune_things(b);
}
