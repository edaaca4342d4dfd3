/* Walks a function's regions in order, and builds its loops.
 *
 * A loop may first be walked with no header, its back edges leading on to a second walk. That peels
 * an iteration. It is also how an entry in the middle of a loop reaches the header, which keeps the
 * graph reducible wherever it is entered. */
#include <string.h>

#include "tiers/optimizing/builder/builder.h"

enum {
    MAX_PEELED_SIZE = 400,
};

static const rh_flow *flow_of(rh_builder *b, const rh_function *function)
{
    for (uint32_t i = 0; i < b->flows.count; i++) {
        if (b->flows.items[i]->function == function)
            return b->flows.items[i];
    }
    rh_flow *flow = rh_analyze_flow(b->arena, function);
    RH_APPEND(b->arena, b->flows, flow);
    return flow;
}

void rh_open_scope(rh_builder *b, rh_scope *scope, const rh_function *function)
{
    rh_graph *graph = b->graph;
    scope->caller = b->scope;
    scope->function = function;
    scope->flow = flow_of(b, function);
    scope->instruction = function->instructions;
    scope->slots = RH_NEW(b->arena, rh_ref, function->slot_count + 1);
    scope->live = RH_NEW(b->arena, rh_bits, scope->flow->words);
    scope->pending = RH_NEW(b->arena, rh_join, scope->flow->region_count);
    while (scope->function_index < graph->functions.count &&
           graph->functions.items[scope->function_index] != function)
        scope->function_index++;
    if (scope->function_index == graph->functions.count)
        RH_APPEND(b->arena, graph->functions, function);
    b->scope = scope;
}

static const rh_region *region_at(const rh_builder *b, uint32_t number)
{
    return &b->scope->flow->regions[number];
}

static const rh_instruction *start_of(const rh_builder *b, uint32_t number)
{
    return &b->scope->function->instructions[region_at(b, number)->first];
}

static uint32_t slots_at(const rh_builder *b, uint32_t number)
{
    return b->scope->function->variable_count + start_of(b, number)->depth;
}

static bool is_live_at(const rh_builder *b, uint32_t number, uint32_t slot)
{
    return slot >= b->scope->function->variable_count ||
           rh_bits_has(region_at(b, number)->live_in, slot);
}

/* The types that a slot brings to a loop header: none if it need not be carried round. */
static uint32_t types_brought(const rh_builder *b, uint32_t header, uint32_t slot)
{
    rh_ref value = rh_best(b, b->scope->slots[slot]);
    if (is_live_at(b, header, slot))
        return value ? rh_types(b, value) : RH_TYPE_BIT(UNDEFINED);
    return rh_must_be_kept(b, value) ? rh_types(b, value) : 0;
}

static bool may_change_in(const rh_builder *b, uint32_t header, uint32_t slot)
{
    const rh_function *function = b->scope->function;
    if (slot >= function->variable_count)
        return true;
    return rh_bits_has(region_at(b, header)->assigned, slot) &&
           !(function->slot_flags[slot] & RH_SLOT_SHARED);
}

/* What a slot gives to its phi. One that is not carried round on this path gives undefined. */
static rh_ref value_brought(rh_builder *b, uint32_t header, uint32_t slot, uint32_t types)
{
    return rh_convert(b, types_brought(b, header, slot) ? b->scope->slots[slot] : 0, types);
}

static void close_loop(rh_builder *b, rh_loop *loop)
{
    rh_graph *graph = b->graph;
    for (uint32_t slot = 0; slot < slots_at(b, loop->region); slot++) {
        if (!may_change_in(b, loop->region, slot))
            continue;
        rh_ref phi = loop->phis[slot];
        uint32_t types = types_brought(b, loop->region, slot);
        if (!types && phi)
            types = RH_TYPE_BIT(UNDEFINED);
        if (types & ~rh_types(b, phi)) {
            loop->guess->types[slot] |= (uint16_t)types;
            b->guessed_wrong = true;
        } else if (phi) {
            rh_ref input = value_brought(b, loop->region, slot, rh_types(b, phi));
            rh_node *node = rh_node_at(graph, phi);
            node->inputs = rh_add_refs(graph, rh_inputs(graph, node), node->inputs.count);
            node->inputs.count += rh_add_refs(graph, &input, 1).count;
        }
    }
    if (rh_block_at(graph, b->block)->first)
        rh_place_block(b, b->block);
    rh_jump_to_block(b, loop->header);
}

static rh_loop *active_loop(const rh_builder *b, uint32_t header)
{
    rh_loop *loop = b->loop;
    while (loop && (loop->scope != b->scope || loop->region != header))
        loop = loop->outer;
    return loop;
}

/* Whether the edge enters a loop anywhere but at its header, or goes back to what is no header. */
static bool is_irregular(const rh_builder *b, uint32_t target)
{
    uint32_t loop = region_at(b, target)->loop;
    return (loop != RH_NO_REGION && !active_loop(b, loop)) ||
           (target <= b->scope->region && !active_loop(b, target));
}

/* Code that is entered in a loop is done when it leaves the loop for code that has never run. */
static rh_reason reason_for_unreached(const rh_builder *b, uint32_t target)
{
    const rh_scope *scope = b->scope;
    if (scope->caller || b->request->entry == RH_NO_INSTRUCTION)
        return RH_REASON_unreached;
    uint32_t loop = scope->flow->region_of[b->request->entry];
    while (region_at(b, loop)->loop != RH_NO_REGION)
        loop = region_at(b, loop)->loop;
    return target > region_at(b, loop)->loop_end ? RH_REASON_transfer : RH_REASON_unreached;
}

void rh_go_to(rh_builder *b, uint32_t index)
{
    if (!b->block)
        return;
    rh_scope *scope = b->scope;
    const rh_instruction *target = &scope->function->instructions[index];
    uint32_t number = scope->flow->region_of[index];
    rh_loop *loop = active_loop(b, number);
    bool has_run = target->executed || (target->seen & RH_SEEN_FAILED_AGAIN);
    if (is_irregular(b, number))
        rh_exit_at(b, target, RH_REASON_transfer);
    else if (!has_run && !(b->request->flags & RH_REQUEST_COMPLETE) && !loop)
        rh_exit_at(b, target, reason_for_unreached(b, number));
    else if (loop && loop->header)
        close_loop(b, loop);
    else
        rh_arrive(b, &scope->pending[number], scope->slots, slots_at(b, number));
}

static void merge_pending(rh_builder *b, uint32_t number)
{
    rh_scope *scope = b->scope;
    scope->region = number;
    scope->instruction = start_of(b, number);
    memcpy(scope->live, region_at(b, number)->live_in, scope->flow->words * sizeof(rh_bits));
    rh_merge(b, &scope->pending[number], scope->slots, slots_at(b, number), scope->live,
             scope->function->variable_count);
    rh_place_block(b, b->block);
}

static void build_instructions(rh_builder *b, uint32_t number)
{
    rh_scope *scope = b->scope;
    const rh_region *region = region_at(b, number);
    scope->has_feedback = start_of(b, number)->executed;
    for (uint32_t index = region->first; index < region->end && b->block; index++) {
        const rh_instruction *instruction = &scope->function->instructions[index];
        scope->instruction = instruction;
        rh_build_instruction(b);
        if (rh_names_variable(instruction))
            (rh_bits_has(scope->flow->live_after, index) ? rh_bits_add : rh_bits_remove)(
                scope->live, (uint32_t)instruction->a);
        if (b->needs_validity_check && b->block)
            rh_check_validity(b, instruction + 1);
        b->needs_validity_check = false;
    }
    rh_go_to(b, region->end);
}

static rh_loop_guess *guess_for(rh_builder *b, uint32_t header)
{
    rh_loop_guess wanted = {start_of(b, header), b->scope->call, NULL, 0};
    for (uint32_t i = 0; i < b->guesses.count; i++) {
        if (b->guesses.items[i]->header == wanted.header &&
            b->guesses.items[i]->call == wanted.call)
            return b->guesses.items[i];
    }
    rh_loop_guess *guess = RH_NEW(b->arena, rh_loop_guess, 1);
    *guess = wanted;
    guess->types = RH_NEW(b->arena, uint16_t, slots_at(b, header));
    RH_APPEND(b->arena, b->guesses, guess);
    return guess;
}

static uint16_t guess_types(const rh_builder *b, const rh_loop *loop, uint32_t slot)
{
    uint32_t brought = types_brought(b, loop->region, slot);
    uint32_t types = brought | loop->guess->types[slot];
    /* A variable that is only kept is often not, so it is not worth a narrow guess. */
    bool is_only_kept =
        types && !is_live_at(b, loop->region, slot) && (!brought || types != RH_TYPE_BIT(OBJECT));
    return b->guesses_widely || is_only_kept ? RH_TYPES_BINDING : (uint16_t)types;
}

static void open_loop(rh_builder *b, rh_loop *loop)
{
    rh_scope *scope = b->scope;
    uint32_t count = slots_at(b, loop->region);
    uint16_t *types = RH_NEW(b->arena, uint16_t, count);
    loop->phis = RH_NEW(b->arena, rh_ref, count);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (!may_change_in(b, loop->region, slot))
            continue;
        types[slot] = guess_types(b, loop, slot);
        scope->slots[slot] = types[slot] ? value_brought(b, loop->region, slot, types[slot]) : 0;
    }
    rh_emit(b, (rh_node){.op = RH_IR_jump}, NULL, 0);
    loop->header = rh_new_successor(b, b->block);
    rh_block_at(b->graph, loop->header)->is_loop_header = true;
    rh_enter_block(b, loop->header);
    rh_place_block(b, loop->header);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (!types[slot])
            continue;
        rh_node phi = {.op = RH_IR_phi,
                       .representation = rh_representation_for(types[slot]),
                       .types = types[slot]};
        loop->phis[slot] = scope->slots[slot] = rh_emit(b, phi, RH_REFS(scope->slots[slot]));
    }
    if (b->guesses_widely)
        loop->guess->written = UINT32_MAX;
    rh_note_effect(b, loop->guess->written);
    rh_poll_at(b, start_of(b, loop->region), RH_LOOP_COST);
}

static void build_loop(rh_builder *b, uint32_t header, uint32_t entry);

/* Builds regions up to `last`. Nothing before `entry` can be reached on this walk. */
static void build_range(rh_builder *b, uint32_t first, uint32_t last, uint32_t entry)
{
    for (uint32_t number = first; number <= last; number++) {
        uint32_t loop_end = region_at(b, number)->loop_end;
        if (loop_end != RH_NO_REGION) {
            build_loop(b, number, entry);
            number = loop_end;
        } else if (b->scope->pending[number].count) {
            merge_pending(b, number);
            build_instructions(b, number);
        }
    }
}

static void walk_loop(rh_builder *b, rh_loop *loop, bool from_header, uint32_t entry)
{
    b->loop = loop;
    if (from_header)
        build_instructions(b, loop->region);
    build_range(b, loop->region + 1, region_at(b, loop->region)->loop_end, entry);
    b->loop = loop->outer;
}

static bool is_worth_peeling(const rh_builder *b, const rh_loop *loop)
{
    const rh_region *header = region_at(b, loop->region);
    /* Script that runs in the loop undoes whatever the first iteration has established. */
    bool runs_script = loop->guess->written >> RH_MEMORY_OTHER & 1;
    return rh_is_enabled(b->job, RH_PASS_LOOP_PEELING) && !header->has_inner_loop && !runs_script &&
           header->loop_size <= MAX_PEELED_SIZE && !rh_is_provisional(b);
}

static void build_loop(rh_builder *b, uint32_t header, uint32_t entry)
{
    rh_join *arrivals = &b->scope->pending[header];
    bool is_entered_inside = entry > header && entry <= region_at(b, header)->loop_end;
    if (!arrivals->count && !is_entered_inside)
        return;
    rh_loop loop = {
        .outer = b->loop, .scope = b->scope, .region = header, .guess = guess_for(b, header)};
    if (is_entered_inside)
        walk_loop(b, &loop, false, entry);
    if (arrivals->count && is_worth_peeling(b, &loop)) {
        /* What the first iteration inlines, the others must be able to inline too. */
        uint32_t inlined_size = b->inlined_size;
        merge_pending(b, header);
        walk_loop(b, &loop, true, 0);
        b->inlined_size = inlined_size;
        b->job->counters[RH_COUNTER_loops_peeled] += arrivals->count > 0;
    }
    if (!arrivals->count)
        return;
    loop.guess->written |= loop.written;
    merge_pending(b, header);
    open_loop(b, &loop);
    walk_loop(b, &loop, true, 0);
    rh_block *block = rh_block_at(b->graph, loop.header);
    block->is_loop_header = block->predecessors.count > 1;
    if (block->is_loop_header && (loop.written & ~loop.guess->written)) {
        loop.guess->written |= loop.written;
        b->guessed_wrong = true;
    }
}

void rh_build_scope(rh_builder *b, uint32_t entry)
{
    rh_scope *scope = b->scope;
    uint32_t number = scope->flow->region_of[entry];
    rh_arrive(b, &scope->pending[number], scope->slots, slots_at(b, number));
    build_range(b, 0, scope->flow->region_count - 1, number);
    b->block = 0;
}
