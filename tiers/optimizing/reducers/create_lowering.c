/* Create lowering: turns an allocation that calls the host into one that takes its blocks from the
 * host's free lists in line. The host describes each kind of thing by a recipe, which becomes the
 * node's second input. emit/allocation.c follows it, and calls the host only if a list is empty.
 *
 * Needs: no dead code, since a recipe costs assumptions.  Keeps: the control-flow graph. */
#include "tiers/optimizing/reducers/reducers.h"

static void lower(rh_job *job, rh_ref ref)
{
    rh_graph *graph = &job->graph;
    const rh_node *create = rh_node_at(graph, ref);
    rh_ref room = rh_inputs(graph, create)[0];
    rh_recipe *recipe = RH_NEW(graph->arena, rh_recipe, 1);
    recipe->size = sizeof(*recipe);
    if (!job->host->assume_recipe(job->request->compilation, (rh_virtual_kind)create->aux,
                                  (const void *)(intptr_t)create->imm,
                                  (uint32_t)rh_node_at(graph, room)->imm, recipe))
        return;
    rh_node address = {.op = RH_IR_constant, .representation = RH_WORD, .imm = (intptr_t)recipe};
    const rh_ref inputs[] = {room, rh_add_node(graph, &address, NULL, 0)};
    rh_node_at(graph, ref)->inputs = rh_add_refs(graph, inputs, RH_COUNT_OF(inputs));
    job->counters[RH_COUNTER_allocations_inlined]++;
}

void rh_lower_creates(rh_job *job)
{
    const rh_graph *graph = &job->graph;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        RH_EACH_NODE (ref, graph, graph->order.items[i]) {
            if (rh_node_at(graph, ref)->op == RH_IR_create)
                lower(job, ref);
        }
    }
}
