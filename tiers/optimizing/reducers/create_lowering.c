/* Create lowering: turns an allocation that calls the host into one that takes its blocks from the
 * host's free lists in line. The host describes each kind of thing by a recipe, which becomes the
 * node's second input. emit/allocation.c follows it, and calls the host only if a list is empty.
 *
 * Needs: no dead code, since a recipe costs assumptions.  Keeps: the control-flow graph. */
#include "tiers/optimizing/reducers/reducers.h"

static bool appends(const rh_graph *graph)
{
    for (rh_ref ref = 1; ref < graph->nodes.count; ref++) {
        if (rh_node_at(graph, ref)->op == RH_IR_reserve_element)
            return true;
    }
    return false;
}

/* Code that appends to arrays is taken to fill the empty ones that it makes. */
static void lower(rh_job *job, rh_ref ref, bool fills_arrays)
{
    rh_graph *graph = &job->graph;
    const rh_node *create = rh_node_at(graph, ref);
    rh_ref room = rh_inputs(graph, create)[0];
    rh_node wanted = *rh_node_at(graph, room);
    bool has_spare_room = create->aux == RH_VIRTUAL_ARRAY && !wanted.imm && fills_arrays;
    if (has_spare_room)
        wanted.imm = wanted.low = wanted.high = RH_ROOM_TO_APPEND;
    rh_recipe *recipe = RH_NEW(graph->arena, rh_recipe, 1);
    recipe->size = sizeof(*recipe);
    if (!job->host->assume_recipe(job->request->compilation, (rh_virtual_kind)create->aux,
                                  (const void *)(intptr_t)create->imm, (uint32_t)wanted.imm,
                                  recipe))
        return;
    if (has_spare_room)
        room = rh_add_node(graph, &wanted, NULL, 0);
    rh_node address = {.op = RH_IR_constant, .representation = RH_WORD, .imm = (intptr_t)recipe};
    const rh_ref inputs[] = {room, rh_add_node(graph, &address, NULL, 0)};
    rh_node_at(graph, ref)->inputs = rh_add_refs(graph, inputs, RH_COUNT_OF(inputs));
    job->counters[RH_COUNTER_allocations_inlined]++;
}

void rh_lower_creates(rh_job *job)
{
    const rh_graph *graph = &job->graph;
    bool fills_arrays = appends(graph);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        RH_EACH_NODE (ref, graph, graph->order.items[i]) {
            if (rh_node_at(graph, ref)->op == RH_IR_create)
                lower(job, ref, fills_arrays);
        }
    }
}
