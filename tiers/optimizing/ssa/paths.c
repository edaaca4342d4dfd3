/* Splits and joins control flow. A block's place in the order is fixed when it is given work; one
 * that only leads to a join or an exit is set aside, after the block that branches to it. */
#include <string.h>

#include "tiers/optimizing/ssa/ssa.h"

void rh_place_block(rh_builder *b, rh_block_id id)
{
    rh_block *block = rh_block_at(b->graph, id);
    if (id && block->is_aside) {
        block->is_aside = false;
        RH_APPEND(b->graph->arena, b->graph->order, id);
    }
}

static rh_block_id new_block(rh_builder *b, rh_block_id dominator)
{
    rh_block_id id = rh_add_block(b->graph);
    rh_block *block = rh_block_at(b->graph, id);
    block->dominator = dominator;
    block->depth = dominator ? rh_block_at(b->graph, dominator)->depth + 1 : 0;
    block->is_aside = true;
    return id;
}

rh_block_id rh_new_successor(rh_builder *b, rh_block_id from)
{
    rh_place_block(b, from);
    rh_block_id id = new_block(b, from);
    if (from)
        rh_add_edge(b->graph, from, id);
    return id;
}

rh_path rh_fork(rh_builder *b, rh_ref condition)
{
    rh_path other = {0, b->known, NULL};
    if (!b->block)
        return other;
    if (rh_is_constant(b, condition)) {
        if (!rh_info(b, condition).imm) {
            other.block = b->block;
            b->block = 0;
        }
        return other;
    }
    rh_node branch = {.op = RH_IR_branch};
    rh_ref inputs[2] = {0};
    uint32_t count;
    bool is_negated = rh_fuse_test(b, &branch, condition, inputs, &count);
    rh_emit(b, branch, inputs, count);
    rh_block_id holds = rh_new_successor(b, b->block);
    rh_block_id fails = rh_new_successor(b, b->block);
    rh_enter_block(b, holds);
    /* An int keeps its own name: as a constant, it would need a phi where the paths meet. */
    if (branch.test == RH_IR_compare && branch.aux == RH_EQUAL && rh_is_constant(b, inputs[1]) &&
        rh_info(b, inputs[0]).representation == RH_WORD)
        rh_improve(b, inputs[0], inputs[1]);
    other.block = is_negated ? holds : fails;
    rh_enter_block(b, is_negated ? fails : holds);
    return other;
}

void rh_resume(rh_builder *b, rh_path path)
{
    rh_enter_block(b, path.block);
    b->known = path.known;
}

void rh_arrive(rh_builder *b, rh_merge_point *join, const rh_ref *values, uint32_t count)
{
    if (!b->block)
        return;
    rh_path path = {b->block, b->known, RH_NEW(b->attempt, rh_ref, count)};
    rh_spend(b->graph, RH_COST_SLOT * count);
    for (uint32_t i = 0; i < count; i++) {
        if (values[i])
            path.values[i] = rh_best(b, values[i]);
    }
    if (rh_block_at(b->graph, b->block)->first)
        rh_place_block(b, b->block);
    RH_APPEND(b->attempt, *join, path);
    b->block = 0;
}

void rh_jump_to_block(rh_builder *b, rh_block_id target)
{
    rh_emit(b, (rh_node){.op = RH_IR_jump}, NULL, 0);
    rh_add_edge(b->graph, b->block, target);
    b->block = 0;
}

static rh_knowledge common_knowledge(rh_builder *b, const rh_merge_point *join)
{
    rh_knowledge known = join->items[0].known;
    b->last_version++;
    for (uint32_t i = 1; i < join->count; i++) {
        const rh_knowledge *other = &join->items[i].known;
        for (int memory = 0; memory < RH_MEMORY_COUNT; memory++) {
            if (other->versions[memory] != known.versions[memory])
                known.versions[memory] = b->last_version;
        }
        if (other->checkpoint != known.checkpoint)
            known.checkpoint = 0;
    }
    return known;
}

/* The node that checks have made into this one. */
static rh_ref before_checks(const rh_builder *b, rh_ref value)
{
    while (rh_info(b, value).op == RH_IR_expect && rh_info(b, value).representation != RH_FLOAT)
        value = rh_input(b, value, 0);
    return value;
}

static bool do_paths_agree(const rh_merge_point *join, uint32_t index)
{
    for (uint32_t i = 1; i < join->count; i++) {
        if (join->items[i].values[index] != join->items[0].values[index])
            return false;
    }
    return true;
}

/* Returns the phi that one of a join's values needs. If it needs none, *value is set. */
static rh_node plan_phi(const rh_builder *b, const rh_merge_point *join, uint32_t index,
                        bool is_live, rh_ref *value)
{
    rh_node phi = {.op = RH_IR_phi, .low = INT32_MAX, .high = INT32_MIN};
    rh_ref first = join->items[0].values[index];
    *value = 0;
    bool has_same_source = true;
    bool is_needed = is_live;
    for (uint32_t i = 0; i < join->count; i++) {
        rh_ref input = join->items[i].values[index];
        const rh_node *node = rh_node_at(b->graph, input);
        has_same_source = has_same_source && before_checks(b, input) == before_checks(b, first);
        is_needed = is_needed || rh_must_be_kept(b, input);
        phi.types |= input ? node->types : RH_TYPE_BIT(UNDEFINED);
        phi.low = node->low < phi.low ? node->low : phi.low;
        phi.high = node->high > phi.high ? node->high : phi.high;
    }
    rh_representation representation = rh_representation_for(phi.types);
    if (representation != RH_INT)
        phi.low = phi.high = 0;
    /* A check on some paths only is forgotten, rather than paid for with a phi. */
    if (has_same_source && representation != RH_INT)
        *value = before_checks(b, first);
    else if (is_needed)
        phi.representation = representation;
    return phi;
}

static void merge_paths(rh_builder *b, const rh_merge_point *join, rh_ref *values, uint32_t count,
                        const rh_bits *live, uint32_t live_count)
{
    /* Later paths tend to be deeper, so going backwards climbs a chain of tests only once. */
    rh_block_id dominator = join->items[join->count - 1].block;
    for (uint32_t i = join->count - 1; i-- > 0;)
        dominator = rh_common_dominator(b->graph, dominator, join->items[i].block);
    rh_block_id block = new_block(b, dominator);
    rh_ref *inputs = RH_NEW(b->attempt, rh_ref, join->count);
    RH_VECTOR(uint32_t) merged = {0};
    rh_enter_block(b, block);
    for (uint32_t index = 0; index < count; index++) {
        if (do_paths_agree(join, index)) {
            values[index] = join->items[0].values[index];
            continue;
        }
        rh_node phi = plan_phi(b, join, index, index >= live_count || rh_bits_has(live, index),
                               &values[index]);
        if (phi.representation == RH_VOID)
            continue;
        values[index] = rh_emit(b, phi, inputs, join->count);
        RH_APPEND(b->attempt, merged, index);
    }
    for (uint32_t i = 0; i < join->count; i++) {
        rh_resume(b, join->items[i]);
        for (uint32_t n = 0; n < merged.count; n++) {
            rh_ref phi = values[merged.items[n]];
            rh_ref input = rh_convert(b, join->items[i].values[merged.items[n]], rh_types(b, phi));
            rh_inputs(b->graph, rh_node_at(b->graph, phi))[i] = input;
        }
        rh_jump_to_block(b, block);
    }
    rh_resume(b, (rh_path){block, common_knowledge(b, join), NULL});
    rh_place_block(b, block);
}

/* `operand_count` is as for rh_merge_things. */
static void merge(rh_builder *b, rh_merge_point *join, rh_ref *values, uint32_t count,
                  const rh_bits *live, uint32_t live_count, int32_t operand_count)
{
    b->block = 0;
    if (join->count == 1) {
        rh_resume(b, join->items[0]);
        memcpy(values, join->items[0].values, count * sizeof(*values));
    } else if (join->count) {
        rh_thing_merger merger = rh_merge_things(b, join, count, operand_count);
        uint32_t extra = merger.targets.count;
        rh_ref *all = extra ? RH_NEW(b->attempt, rh_ref, count + extra) : values;
        merge_paths(b, join, all, count + extra, live, live_count);
        memmove(values, all, count * sizeof(*values));
        for (uint32_t i = 0; i < extra; i++)
            *merger.targets.items[i] = all[count + i];
        b->known.things = merger.things.items;
        b->known.thing_count = merger.things.count;
    }
    join->count = 0;
}

void rh_merge(rh_builder *b, rh_merge_point *join, rh_ref *values, uint32_t count,
              const rh_bits *live, uint32_t live_count)
{
    merge(b, join, values, count, live, live_count, -1);
}

static bool is_named_by_things(const rh_builder *b)
{
    for (uint32_t i = 0; i < b->known.thing_count; i++) {
        const rh_thing *thing = b->known.things[i];
        bool is_named = rh_is_in_block(b, thing->real) || rh_is_in_block(b, thing->prototype);
        for (uint32_t part = 0; part < thing->count; part++)
            is_named |= rh_is_in_block(b, thing->parts[part]);
        if (is_named)
            return true;
    }
    return false;
}

bool rh_may_undo_join(const rh_builder *b)
{
    const rh_block *block = rh_block_at(b->graph, b->block);
    if (block->is_loop_header || b->block == b->scope->entry_block ||
        block->predecessors.count < 2 || block->predecessors.count > RH_MOST_UNDONE_PATHS)
        return false;
    rh_spend(b->graph, RH_COST_SLOT * (uint64_t)RH_MOST_PARTS * b->known.thing_count);
    return !is_named_by_things(b);
}

uint32_t rh_undo_join(rh_builder *b, rh_block_id *paths)
{
    rh_graph *graph = b->graph;
    rh_block *join = rh_block_at(graph, b->block);
    uint32_t count = join->predecessors.count;
    for (uint32_t i = 0; i < count; i++) {
        paths[i] = join->predecessors.items[i];
        rh_remove_node(graph, rh_block_at(graph, paths[i])->last);
        rh_block_at(graph, paths[i])->successors.count = 0;
    }
    join->predecessors.count = 0;
    uint32_t place = graph->order.count - 1;
    while (graph->order.items[place] != b->block)
        place--;
    uint32_t later = --graph->order.count - place;
    rh_spend(graph, RH_COST_SLOT * later);
    memmove(&graph->order.items[place], &graph->order.items[place + 1],
            later * sizeof(rh_block_id));
    b->block = 0;
    return count;
}

void rh_yield(rh_builder *b, rh_merge_point *join, rh_ref value)
{
    rh_arrive(b, join, &value, 1);
}

rh_ref rh_collect_keeping(rh_builder *b, rh_merge_point *join, uint32_t operand_count)
{
    rh_ref value = 0;
    merge(b, join, &value, 1, NULL, 0, (int32_t)operand_count);
    return value;
}

rh_ref rh_collect(rh_builder *b, rh_merge_point *join)
{
    return rh_collect_keeping(b, join, b->scope->instruction->depth);
}

void rh_finish_order(rh_builder *b)
{
    rh_graph *graph = b->graph;
    const rh_block_id *placed = graph->order.items;
    uint32_t count = graph->order.count;
    graph->order.count = 0;
    graph->order.capacity = 0;
    for (uint32_t i = 0; i < count; i++) {
        const rh_block *block = rh_block_at(graph, placed[i]);
        RH_APPEND(graph->arena, graph->order, placed[i]);
        for (uint32_t n = 0; n < block->successors.count; n++) {
            if (rh_block_at(graph, block->successors.items[n])->is_aside)
                RH_APPEND(graph->arena, graph->order, block->successors.items[n]);
        }
    }
}

bool rh_passes(rh_builder *b, rh_merge_point *misses, rh_ref condition)
{
    rh_path fails = rh_fork(b, condition);
    rh_path holds = {b->block, b->known, NULL};
    rh_resume(b, fails);
    rh_yield(b, misses, 0);
    rh_resume(b, holds);
    return b->block;
}
