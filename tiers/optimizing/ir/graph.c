#include "tiers/optimizing/ir/graph.h"

#define AS_INFO(name, inputs, accepts, gives, takes, clobbers, effects) \
    {#name,                                                             \
     RH_INPUTS_##inputs,                                                \
     RH_ACCEPTS_##accepts,                                              \
     RH_GIVES_##gives,                                                  \
     RH_TAKES_##takes,                                                  \
     RH_CLOBBERS_##clobbers,                                            \
     RH_EFFECTS_##effects},
const rh_op_info rh_ops[RH_IR_COUNT] = {RH_IR_OPS(AS_INFO)};

bool rh_consumes(const rh_node *node, uint32_t index)
{
    switch (rh_ops[node->op].takes) {
    case RH_TAKES_ALL:
        return true;
    case RH_TAKES_STORED:
        return !node->width && index == node->inputs.count - 1;
    case RH_TAKES_MOVED:
        return node->flags & RH_NODE_MOVES;
    default:
        return false;
    }
}

void rh_reset_graph(rh_graph *graph)
{
    graph->nodes.count = 0;
    graph->refs.count = 0;
    graph->blocks.count = 0;
    graph->order.count = 0;
    graph->states.count = 0;
    graph->entries.count = 0;
    graph->functions.count = 0;
    RH_APPEND(graph->arena, graph->nodes, (rh_node){0});
    RH_APPEND(graph->arena, graph->refs, 0);
    RH_APPEND(graph->arena, graph->blocks, (rh_block){0});
    RH_APPEND(graph->arena, graph->states, (rh_state){0});
}

rh_span rh_add_refs(rh_graph *graph, const rh_ref *refs, uint32_t count)
{
    rh_span span = {graph->refs.count, count};
    for (uint32_t i = 0; i < count; i++)
        RH_APPEND(graph->arena, graph->refs, refs[i]);
    return span;
}

rh_ref rh_add_node(rh_graph *graph, const rh_node *node, const rh_ref *inputs, uint32_t count)
{
    RH_APPEND(graph->arena, graph->nodes, *node);
    graph->nodes.items[graph->nodes.count - 1].inputs = rh_add_refs(graph, inputs, count);
    return graph->nodes.count - 1;
}

rh_block_id rh_add_block(rh_graph *graph)
{
    RH_APPEND(graph->arena, graph->blocks, (rh_block){0});
    return graph->blocks.count - 1;
}

void rh_add_edge(rh_graph *graph, rh_block_id from, rh_block_id to)
{
    RH_APPEND(graph->arena, rh_block_at(graph, from)->successors, to);
    rh_block_at(graph, from)->edge_index = rh_block_at(graph, to)->predecessors.count;
    RH_APPEND(graph->arena, rh_block_at(graph, to)->predecessors, from);
}

void rh_insert_node(rh_graph *graph, rh_block_id id, rh_ref next, rh_ref ref)
{
    rh_block *block = rh_block_at(graph, id);
    rh_node *node = rh_node_at(graph, ref);
    assert(id && !node->block && !rh_is_floating(node) && "a node goes into one block");
    rh_ref *back_link = next ? &rh_node_at(graph, next)->previous : &block->last;
    node->block = id;
    node->next = next;
    node->previous = *back_link;
    *(node->previous ? &rh_node_at(graph, node->previous)->next : &block->first) = ref;
    *back_link = ref;
}

/* The node keeps its links, so a walk that is at it can go on. */
void rh_remove_node(rh_graph *graph, rh_ref ref)
{
    rh_node *node = rh_node_at(graph, ref);
    assert(node->block && "only a node that is in a block can be removed");
    rh_block *block = rh_block_at(graph, node->block);
    *(node->previous ? &rh_node_at(graph, node->previous)->next : &block->first) = node->next;
    *(node->next ? &rh_node_at(graph, node->next)->previous : &block->last) = node->previous;
    node->block = 0;
}

uint32_t rh_predecessor_index(const rh_graph *graph, rh_block_id block, rh_block_id predecessor)
{
    const rh_block *to = rh_block_at(graph, block);
    uint32_t index = to->predecessors.count > 1 ? rh_block_at(graph, predecessor)->edge_index : 0;
    assert(to->predecessors.items[index] == predecessor && "the edge exists");
    return index;
}

void rh_visit_state(const rh_graph *graph, rh_state_id id, rh_use_visitor *visit, void *context)
{
    for (; id; id = graph->states.items[id].caller) {
        const rh_state *state = &graph->states.items[id];
        for (uint32_t i = 0; i < state->entry_count; i++)
            visit(context, &graph->entries.items[state->first_entry + i].value);
    }
}

void rh_visit_uses(const rh_graph *graph, const rh_node *node, rh_use_visitor *visit, void *context)
{
    for (uint32_t i = 0; i < node->inputs.count; i++)
        visit(context, &rh_inputs(graph, node)[i]);
    rh_visit_state(graph, node->state, visit, context);
    for (uint32_t i = 0; i < node->owned.count; i++)
        visit(context, &graph->refs.items[node->owned.first + i]);
}

void rh_rely_on(rh_graph *graph, rh_ref ref)
{
    rh_node *node = rh_node_at(graph, ref);
    if (node->representation != RH_INT)
        return;
    /* Other ints rest on no check that could be removed. */
    if (node->op == RH_IR_phi || rh_is_int_arithmetic(node->op) || node->op == RH_IR_float_to_int)
        node->flags |= RH_NODE_RELIED;
    if (node->op == RH_IR_truncate && (node->low != INT32_MIN || node->high != INT32_MAX))
        rh_rely_on(graph, rh_inputs(graph, node)[0]);
}

rh_block_id rh_common_dominator(const rh_graph *graph, rh_block_id one, rh_block_id other)
{
    while (one != other) {
        if (rh_block_at(graph, one)->depth > rh_block_at(graph, other)->depth)
            one = rh_block_at(graph, one)->dominator;
        else
            other = rh_block_at(graph, other)->dominator;
    }
    return one;
}
