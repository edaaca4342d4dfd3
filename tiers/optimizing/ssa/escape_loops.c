/* Escape analysis round a loop. The guess is that a thing from before the loop stays virtual and
 * that its parts stay as they are. A part that changes gets a phi when the graph is built again,
 * and a thing that escapes is then made before the loop.
 *
 * If only one variable refers to a thing, a back edge may bring another that is alike. */
#include <string.h>

#include "tiers/optimizing/ssa/ssa.h"

typedef struct rh_thing_guess {
    const void *site;
    bool is_real;
    uint16_t types[RH_MOST_PARTS]; /* none for a part that does not change */
} rh_thing_guess;

static rh_thing_guess *guess_for(rh_builder *b, const rh_loop *loop, const rh_thing *thing)
{
    enum {
        ITERATOR_INDEX = 1,
    };
    rh_loop_guess *guesses = loop->guess;
    for (uint32_t i = 0; i < guesses->things.count; i++) {
        if (guesses->things.items[i]->site == thing->site)
            return guesses->things.items[i];
    }
    rh_thing_guess *guess = RH_NEW(b->arena, rh_thing_guess, 1);
    guess->site = thing->site;
    if (thing->kind == RH_VIRTUAL_ITERATOR)
        guess->types[ITERATOR_INDEX] = RH_TYPE_BIT(INT);
    RH_APPEND(b->arena, guesses->things, guess);
    return guess;
}

static bool apply_guess(rh_builder *b, const rh_loop *loop, const rh_thing *thing)
{
    const rh_thing_guess *guess = guess_for(b, loop, thing);
    const rh_thing *const *before = b->known.things;
    if (guess->is_real || b->guesses_widely)
        rh_make_real(b, thing->identity);
    for (uint32_t i = 0; i < thing->count; i++) {
        if (guess->types[i])
            rh_make_real(b, thing->parts[i]);
    }
    return b->known.things != before;
}

/* All that the loop can do to any other slot is to take it apart. */
static bool may_assign(const rh_builder *b, const rh_loop *loop, uint32_t slot)
{
    return slot >= b->scope->function->variable_count ||
           rh_bits_has(b->scope->flow->regions[loop->region].assigned, slot);
}

void rh_prepare_things_for_loop(rh_builder *b, rh_loop *loop, uint32_t count)
{
    const rh_function *function = b->scope->function;
    rh_ref *slots = b->scope->slots;
    for (uint32_t slot = 0; slot < count; slot++) {
        const rh_slot_guess *guess = &loop->guess->slots[slot];
        bool is_shared =
            slot < function->variable_count && (function->slot_flags[slot] & RH_SLOT_SHARED);
        if (is_shared && (guess->is_real || (b->guesses_widely && !b->scope->caller)))
            rh_move_to_frame(b, slot);
        else if (guess->is_real)
            slots[slot] = rh_make_real(b, slots[slot]);
        else if (guess->is_bundled && !rh_is_cell(b, slots[slot]))
            rh_bundle_slot(b, slot);
    }
    for (bool has_changed = b->known.thing_count; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < b->known.thing_count; i++) {
            if (!b->known.things[i]->real)
                has_changed |= apply_guess(b, loop, b->known.things[i]);
        }
    }
    for (uint32_t slot = 0; slot < count; slot++)
        slots[slot] = rh_best(b, slots[slot]);
    if (!b->known.thing_count)
        return;
    rh_take_census(b, count, 0);
    rh_prune_things(b);
    for (uint32_t slot = 0; slot < count; slot++) {
        const rh_thing *thing = rh_thing_of(b, slots[slot]);
        loop->may_be_replaced[slot] = thing && may_assign(b, loop, slot) &&
                                      rh_uses_of(b, slots[slot]) == 1 &&
                                      (rh_has_properties(thing) || thing->kind == RH_VIRTUAL_ARRAY);
    }
}

rh_thing **rh_convert_parts_for_loop(rh_builder *b, const rh_loop *loop)
{
    rh_thing **things = RH_NEW(b->attempt, rh_thing *, b->known.thing_count + 1);
    for (uint32_t i = 0; i < b->known.thing_count; i++) {
        rh_thing *thing =
            memcpy(RH_NEW(b->attempt, rh_thing, 1), b->known.things[i], sizeof(*thing));
        rh_thing_guess *guess = thing->real ? NULL : guess_for(b, loop, thing);
        for (uint32_t part = 0; guess && part < thing->count; part++) {
            if (guess->types[part])
                guess->types[part] |= (uint16_t)rh_types(b, rh_best(b, thing->parts[part]));
        }
        things[i] = thing;
    }
    /* Apart, since things of one site share their guess. */
    for (uint32_t i = 0; i < b->known.thing_count; i++) {
        const rh_thing_guess *guess = things[i]->real ? NULL : guess_for(b, loop, things[i]);
        for (uint32_t part = 0; guess && part < things[i]->count; part++) {
            if (guess->types[part])
                things[i]->parts[part] = rh_convert(b, things[i]->parts[part], guess->types[part]);
        }
    }
    return things;
}

void rh_add_part_phis(rh_builder *b, const rh_loop *loop, rh_thing **things)
{
    for (uint32_t i = 0; i < b->known.thing_count; i++) {
        const rh_thing_guess *guess = things[i]->real ? NULL : guess_for(b, loop, things[i]);
        for (uint32_t part = 0; guess && part < things[i]->count; part++) {
            if (guess->types[part])
                things[i]->parts[part] =
                    rh_new_loop_phi(b, things[i]->parts[part], guess->types[part]);
        }
    }
    b->known.things = (const rh_thing *const *)things;
}

static void regret(rh_builder *b, bool *guess)
{
    *guess = true;
    b->guessed_wrong = true;
}

/* Makes a slot what the header has, or notes that the header must have something else. */
static void match_slot(rh_builder *b, rh_loop *loop, uint32_t slot)
{
    rh_ref *value = &b->scope->slots[slot];
    rh_ref at_header = loop->values[slot];
    rh_slot_guess *guess = &loop->guess->slots[slot];
    const rh_thing *expected = rh_find_thing(&loop->known, at_header);
    const rh_thing *brought = rh_thing_of(b, *value);
    if (rh_is_frame_cell(b, at_header))
        rh_move_to_frame(b, slot);
    else if (expected && expected->is_bundle && !rh_is_cell(b, *value))
        rh_bundle_slot(b, slot);
    else if (rh_is_virtual(b, at_header))
        return;
    else if (rh_is_cell(b, *value) && !rh_is_cell(b, at_header))
        regret(b, &guess->is_real);
    else if (brought && brought->is_bundle && !guess->is_bundled && !b->guesses_widely)
        regret(b, &guess->is_bundled);
    else if (*value != at_header)
        *value = rh_make_real(b, *value);
}

/* What is to be a thing of the header in the next iteration. */
static rh_ref successor_of(const rh_builder *b, const rh_loop *loop, uint32_t count,
                           rh_ref identity)
{
    for (uint32_t slot = 0; slot < count; slot++) {
        if (loop->values[slot] == identity && loop->may_be_replaced[slot])
            return b->scope->slots[slot];
    }
    return identity;
}

static bool is_header_phi(const rh_builder *b, const rh_loop *loop, rh_ref value)
{
    return rh_info(b, value).op == RH_IR_phi && rh_info(b, value).block == loop->header;
}

static bool make_changed_parts_real(rh_builder *b, const rh_loop *loop, uint32_t count)
{
    const rh_thing *const *before = b->known.things;
    for (uint32_t i = 0; i < loop->known.thing_count; i++) {
        const rh_thing *expected = loop->known.things[i];
        const rh_thing *brought = rh_thing_of(b, successor_of(b, loop, count, expected->identity));
        if (!brought || !rh_are_alike(expected, brought))
            continue;
        for (uint32_t part = 0; part < brought->count; part++) {
            if (brought->parts[part] != expected->parts[part])
                rh_make_real(b, brought->parts[part]);
        }
    }
    return b->known.things != before;
}

static void carry_parts(rh_builder *b, const rh_loop *loop, const rh_thing *expected,
                        const rh_thing *brought)
{
    rh_thing_guess *guess = guess_for(b, loop, expected);
    for (uint32_t i = 0; i < expected->count; i++) {
        rh_ref part = expected->parts[i];
        rh_ref value = rh_best(b, brought->parts[i]);
        bool has_phi = is_header_phi(b, loop, part);
        if (!has_phi && (brought->parts[i] == part || value == rh_best(b, part)))
            continue;
        if (has_phi && rh_is_only(b, value, rh_types(b, part))) {
            rh_add_phi_input(b, part, value);
        } else {
            guess->types[i] |= (uint16_t)rh_types(b, value);
            b->guessed_wrong = true;
        }
    }
}

static bool is_carried(const rh_builder *b, const rh_loop *loop, uint32_t slot)
{
    rh_ref value = b->scope->slots[slot];
    if (value == loop->values[slot])
        return true;
    const rh_thing *brought = rh_thing_of(b, value);
    return loop->may_be_replaced[slot] && brought && rh_uses_of(b, value) == 1 &&
           rh_are_alike(rh_find_thing(&loop->known, loop->values[slot]), brought);
}

void rh_carry_things(rh_builder *b, rh_loop *loop, uint32_t count)
{
    for (uint32_t slot = 0; slot < count; slot++) {
        if (may_assign(b, loop, slot))
            match_slot(b, loop, slot);
    }
    if (!loop->known.thing_count)
        return;
    for (bool has_changed = true; has_changed;)
        has_changed = make_changed_parts_real(b, loop, count);
    rh_take_census(b, count, 0);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (rh_is_virtual(b, loop->values[slot]) &&
            (may_assign(b, loop, slot) || rh_is_cell(b, loop->values[slot])) &&
            !is_carried(b, loop, slot))
            regret(b, &loop->guess->slots[slot].is_real);
    }
    for (uint32_t i = 0; i < loop->known.thing_count; i++) {
        const rh_thing *expected = loop->known.things[i];
        if (expected->real)
            continue;
        rh_ref successor = successor_of(b, loop, count, expected->identity);
        const rh_thing *brought = rh_find_thing(&b->known, successor);
        /* One that has left the table was either taken apart, or made real. */
        if (!brought && successor == expected->identity && !b->notes.items[successor].times_made)
            brought = expected;
        if (brought && rh_are_alike(expected, brought))
            carry_parts(b, loop, expected, brought);
        else
            regret(b, &guess_for(b, loop, expected)->is_real);
    }
}
