/* Removes the nodes that nothing with an effect depends on, cycles of them included.
 *
 * Needs a graph without reference counts. Keeps the blocks and edges, and whatever a node that
 * stays has as an input, in its state or as its keeper. */
#include "tiers/optimizing/passes/passes.h"

typedef struct marker {
    const rh_graph *graph;
    bool *is_live;
    bool *is_state_live;
    rh_ref *pending;
    uint32_t pending_count;
} marker;

static bool is_root(const rh_node *node)
{
    /* A counted result comes with a reference, which has to be released. */
    if (node->op == RH_IR_result)
        return rh_may_be_counted(node);
    return !rh_has_trait(node, RH_IS_REMOVABLE) || (node->flags & RH_NODE_RELIED);
}

static void mark(marker *m, rh_ref ref)
{
    if (!ref || m->is_live[ref])
        return;
    m->is_live[ref] = true;
    m->pending[m->pending_count++] = ref;
}

static void mark_uses(marker *m, const rh_node *node)
{
    const rh_graph *graph = m->graph;
    mark(m, node->keeper);
    for (uint32_t i = 0; i < node->inputs.count; i++)
        mark(m, rh_inputs(graph, node)[i]);
    for (rh_state_id id = node->state; id && !m->is_state_live[id];
         id = graph->states.items[id].caller) {
        const rh_state *state = &graph->states.items[id];
        m->is_state_live[id] = true;
        for (uint32_t i = 0; i < state->entry_count; i++)
            mark(m, graph->entries.items[state->first_entry + i].value);
    }
}

void rh_remove_dead_code(rh_job *job)
{
    rh_graph *graph = &job->graph;
    marker m = {
        .graph = graph,
        .is_live = RH_NEW(graph->phase_arena, bool, graph->nodes.count),
        .is_state_live = RH_NEW(graph->phase_arena, bool, graph->states.count),
        .pending = RH_NEW(graph->phase_arena, rh_ref, graph->nodes.count),
    };
    for (uint32_t i = 0; i < graph->order.count; i++) {
        RH_EACH_NODE (ref, graph, graph->order.items[i]) {
            if (is_root(rh_node_at(graph, ref)))
                mark(&m, ref);
        }
    }
    while (m.pending_count)
        mark_uses(&m, rh_node_at(graph, m.pending[--m.pending_count]));
    for (uint32_t i = 0; i < graph->order.count; i++) {
        RH_EACH_NODE (ref, graph, graph->order.items[i]) {
            if (!m.is_live[ref])
                rh_remove_node(graph, ref);
        }
    }
}
