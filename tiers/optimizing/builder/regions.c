/* Walks a function's regions in order, and builds its loops.
 *
 * A loop may first be walked with no header, its back edges leading on to a second walk. That peels
 * an iteration. It is also how an entry in the middle of a loop reaches the header, which keeps the
 * graph reducible wherever it is entered.
 *
 * The exits of both walks meet after the loop, where only values that differ get a phi. A context
 * is the same on all of them, so no exit renames it, and what folds before a loop folds after it.
 */
#include <string.h>

#include "tiers/optimizing/builder/builder.h"

enum {
    MAX_PEELED_SIZE = 400,
};

static const rh_region_map *flow_of(rh_builder *b, const rh_function *function)
{
    for (uint32_t i = 0; i < b->flows.count; i++) {
        if (b->flows.items[i]->function == function)
            return b->flows.items[i];
    }
    rh_region_map *flow = rh_map_regions(b->arena, function);
    rh_spend(b->graph, RH_COST_SLOT * 4 * (uint64_t)flow->region_count * flow->words);
    RH_APPEND(b->arena, b->flows, flow);
    return flow;
}

void rh_open_scope(rh_builder *b, rh_scope *scope, const rh_function *function)
{
    rh_graph *graph = b->graph;
    scope->caller = b->scope;
    scope->function = function;
    scope->entry_block = scope->caller ? b->block : 0;
    scope->flow = flow_of(b, function);
    scope->instruction = function->instructions;
    scope->slots = RH_NEW(b->attempt, rh_ref, function->slot_count + 1);
    scope->live = RH_NEW(b->attempt, rh_bits, scope->flow->words);
    scope->pending = RH_NEW(b->attempt, rh_merge_point, scope->flow->region_count);
    while (scope->function_index < graph->functions.count &&
           graph->functions.items[scope->function_index] != function)
        scope->function_index++;
    if (scope->function_index == graph->functions.count)
        RH_APPEND(graph->arena, graph->functions, function);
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

/* Other edges of the same instruction still need the slots as they are. */
static void follow_edge(rh_builder *b, uint32_t number, rh_loop *loop)
{
    rh_scope *scope = b->scope;
    rh_ref *slots = scope->slots;
    const rh_instruction *instruction = scope->instruction;
    uint32_t count = slots_at(b, number);
    if (b->virtual_count || loop)
        scope->slots = memcpy(RH_NEW(b->attempt, rh_ref, count + 1), slots, count * sizeof(*slots));
    scope->instruction = start_of(b, number);
    rh_settle_slots(b, count, region_at(b, number)->live_in);
    if (loop && loop->header)
        rh_close_loop(b, loop);
    else
        rh_arrive(b, &scope->pending[number], scope->slots, count);
    scope->slots = slots;
    scope->instruction = instruction;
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
    else
        follow_edge(b, number, loop);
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
        rh_forget_made_things(b);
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
    rh_merge_point *arrivals = &b->scope->pending[header];
    bool is_entered_inside = entry > header && entry <= region_at(b, header)->loop_end;
    if (!arrivals->count && !is_entered_inside)
        return;
    rh_check_stack(b->job);
    rh_loop loop = {.outer = b->loop,
                    .scope = b->scope,
                    .region = header,
                    .guess = rh_guess_for_loop(b, header)};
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
    rh_open_loop(b, &loop);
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
