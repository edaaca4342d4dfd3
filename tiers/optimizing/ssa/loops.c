/* A loop's header and its back edges. Only a slot that the loop changes gets a phi. */
#include "tiers/optimizing/ssa/ssa.h"

static const rh_region *header_of(const rh_builder *b, const rh_loop *loop)
{
    return &b->scope->flow->regions[loop->region];
}

static uint32_t slots_at(const rh_builder *b, const rh_region *header)
{
    const rh_function *function = b->scope->function;
    return function->variable_count + function->instructions[header->first].depth;
}

static bool is_live_at(const rh_builder *b, const rh_region *header, uint32_t slot)
{
    return slot >= b->scope->function->variable_count || rh_bits_has(header->live_in, slot);
}

rh_loop_guess *rh_guess_for_loop(rh_builder *b, uint32_t number)
{
    const rh_region *header = &b->scope->flow->regions[number];
    rh_loop_guess **first = &b->scope->flow->guesses[number];
    for (rh_loop_guess *known = *first; known; known = known->next) {
        if (known->call == b->scope->call)
            return known;
    }
    rh_loop_guess *guess = RH_NEW(b->arena, rh_loop_guess, 1);
    *guess = (rh_loop_guess){.next = *first, .call = b->scope->call};
    guess->slots = RH_NEW(b->arena, rh_slot_guess, slots_at(b, header) + 1);
    *first = guess;
    return guess;
}

/* The types that a slot brings to a loop header: none if it need not be carried round. */
static uint32_t types_brought(const rh_builder *b, const rh_region *header, uint32_t slot)
{
    rh_ref value = rh_best(b, b->scope->slots[slot]);
    if (is_live_at(b, header, slot))
        return value ? rh_types(b, value) : RH_TYPE_BIT(UNDEFINED);
    return rh_must_be_kept(b, value) ? rh_types(b, value) : 0;
}

/* What a slot gives to its phi. One that is not carried round on this path gives nothing. */
static rh_ref value_brought(const rh_builder *b, const rh_region *header, uint32_t slot)
{
    return types_brought(b, header, slot) ? b->scope->slots[slot] : 0;
}

/* Operands are taken to stay as they are until a back edge shows otherwise. */
static bool may_change(const rh_builder *b, const rh_loop *loop, uint32_t slot)
{
    if (slot >= b->scope->function->variable_count)
        return loop->guess->slots[slot].types || b->guesses_widely;
    return rh_bits_has(header_of(b, loop)->assigned, slot);
}

static uint16_t guess_types(const rh_builder *b, const rh_loop *loop, uint32_t slot)
{
    uint32_t brought = types_brought(b, header_of(b, loop), slot);
    uint32_t types = brought | loop->guess->slots[slot].types;
    /* A variable that is only kept is often not, so it is not worth a narrow guess. */
    bool is_only_kept = types && !is_live_at(b, header_of(b, loop), slot) &&
                        (!brought || types != RH_TYPE_BIT(OBJECT));
    return b->guesses_widely || is_only_kept ? RH_TYPES_BINDING : (uint16_t)types;
}

rh_ref rh_new_loop_phi(rh_builder *b, rh_ref first, uint32_t types)
{
    rh_node phi = {
        .op = RH_IR_phi, .representation = rh_representation_for(types), .types = (uint16_t)types};
    return rh_emit(b, phi, RH_REFS(first));
}

void rh_add_phi_input(rh_builder *b, rh_ref phi, rh_ref value)
{
    assert(rh_info(b, phi).op == RH_IR_phi && "a back edge feeds only phis");
    rh_ref input = rh_convert(b, value, rh_types(b, phi));
    rh_node *node = rh_node_at(b->graph, phi);
    uint32_t count = node->inputs.count;
    /* The inputs move whenever their number is a power of two, to where there is twice the room. */
    if (!(count & (count - 1))) {
        node->inputs = rh_add_refs(b->graph, rh_inputs(b->graph, node), count);
        for (uint32_t i = 0; i < count; i++)
            RH_APPEND(b->graph->arena, b->graph->refs, 0);
    }
    rh_inputs(b->graph, node)[node->inputs.count++] = input;
}

static void start_header(rh_builder *b, rh_loop *loop)
{
    rh_emit(b, (rh_node){.op = RH_IR_jump}, NULL, 0);
    loop->header = rh_new_successor(b, b->block);
    rh_block_at(b->graph, loop->header)->is_loop_header = true;
    rh_enter_block(b, loop->header);
    rh_place_block(b, loop->header);
}

void rh_open_loop(rh_builder *b, rh_loop *loop)
{
    const rh_region *header = header_of(b, loop);
    rh_ref *slots = b->scope->slots;
    uint32_t count = slots_at(b, header);
    uint16_t *types = RH_NEW(b->attempt, uint16_t, count + 1);
    loop->values = RH_NEW(b->attempt, rh_ref, count + 1);
    loop->may_be_replaced = RH_NEW(b->attempt, bool, count + 1);
    rh_spend(b->graph, 4 * RH_COST_SLOT * count);
    rh_prepare_things_for_loop(b, loop, count);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (!may_change(b, loop, slot) || rh_is_virtual(b, slots[slot]))
            continue;
        types[slot] = guess_types(b, loop, slot);
        slots[slot] = types[slot] ? rh_convert(b, value_brought(b, header, slot), types[slot]) : 0;
    }
    rh_thing **things = rh_convert_parts_for_loop(b, loop);
    start_header(b, loop);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (types[slot])
            slots[slot] = rh_new_loop_phi(b, slots[slot], types[slot]);
        loop->values[slot] = slots[slot];
    }
    rh_add_part_phis(b, loop, things);
    loop->known = b->known;
    if (b->guesses_widely)
        loop->guess->written = UINT32_MAX;
    rh_note_effect(b, loop->guess->written);
    rh_poll_at(b, b->scope->instruction, RH_LOOP_COST);
}

static void carry_slot(rh_builder *b, rh_loop *loop, uint32_t slot)
{
    const rh_region *header = header_of(b, loop);
    rh_ref at_header = loop->values[slot];
    bool has_phi =
        rh_info(b, at_header).op == RH_IR_phi && rh_info(b, at_header).block == loop->header;
    bool is_operand = slot >= b->scope->function->variable_count;
    if (!has_phi && (is_operand ? rh_best(b, b->scope->slots[slot]) == rh_best(b, at_header)
                                : !rh_bits_has(header->assigned, slot)))
        return;
    uint32_t types = types_brought(b, header, slot) & ~RH_TYPES_CELL;
    if (!types && has_phi)
        types = RH_TYPE_BIT(UNDEFINED);
    if (types & ~(has_phi ? rh_types(b, at_header) : 0)) {
        loop->guess->slots[slot].types |= (uint16_t)types;
        b->guessed_wrong = true;
    } else if (has_phi && !b->guessed_wrong) {
        rh_add_phi_input(b, at_header, value_brought(b, header, slot));
    }
}

void rh_close_loop(rh_builder *b, rh_loop *loop)
{
    uint32_t count = slots_at(b, header_of(b, loop));
    rh_spend(b->graph, 4 * RH_COST_SLOT * count);
    rh_carry_things(b, loop, count);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (!rh_is_virtual(b, loop->values[slot]))
            carry_slot(b, loop, slot);
    }
    if (rh_block_at(b->graph, b->block)->first)
        rh_place_block(b, b->block);
    rh_jump_to_block(b, loop->header);
}
