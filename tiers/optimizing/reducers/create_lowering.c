/* Create lowering: turns an allocation that calls the host into one that takes its blocks from the
 * host's free lists in line. The host describes each kind of thing by a recipe, which becomes the
 * node's second input. emit/allocation.c follows it, and calls the host only if a list is empty.
 *
 * Needs: no dead code, since a recipe costs assumptions.  Keeps: the control-flow graph. */
#include "arch/recipes.h"
#include "tiers/optimizing/reducers/reducers.h"

static bool appends(const rh_graph *graph)
{
    for (rh_ref ref = 1; ref < graph->nodes.count; ref++) {
        if (rh_node_at(graph, ref)->op == RH_IR_reserve_element)
            return true;
    }
    return false;
}

static bool ask_for_recipe(rh_job *job, const rh_node *create, uint32_t room, rh_recipe *recipe)
{
    rh_compilation *compilation = job->request->compilation;
    recipe->size = sizeof(*recipe);
    if (create->aux == RH_VIRTUAL_FRAME_CELL)
        return job->host->plan_blank(compilation, RH_BLANK_OPEN_CELL, (uint32_t)create->imm,
                                     recipe);
    return job->host->assume_recipe(compilation, (rh_virtual_kind)create->aux,
                                    (const void *)(intptr_t)create->imm, room, recipe);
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
    if (!ask_for_recipe(job, create, (uint32_t)wanted.imm, recipe))
        return;
    if (has_spare_room)
        room = rh_add_node(graph, &wanted, NULL, 0);
    rh_node address = {.op = RH_IR_constant, .representation = RH_WORD, .imm = (intptr_t)recipe};
    const rh_ref inputs[] = {room, rh_add_node(graph, &address, NULL, 0)};
    rh_node_at(graph, ref)->inputs = rh_add_refs(graph, inputs, RH_COUNT_OF(inputs));
    job->counters[RH_COUNTER_allocations_inlined]++;
}

static bool may_be_short_text(const rh_job *job, const rh_node *node)
{
    return (node->types & RH_TYPE_BIT(STRING)) &&
           (node->op != RH_IR_constant ||
            rh_is_short_text(job->host->layout, (const void *)(intptr_t)node->imm));
}

/* Of a chain of additions only the first makes a string. The host extends that for the others. */
static void lower_if_join(rh_job *job, rh_node *generic)
{
    const rh_instruction *instruction = (const rh_instruction *)(intptr_t)generic->imm;
    if (instruction->opcode != RH_OP_ADD || generic->aux == RH_HELPER_UPDATE_OPERAND ||
        (instruction->seen & RH_SEEN_TYPES) != RH_TYPE_BIT(STRING))
        return;
    const rh_node *left = rh_node_at(&job->graph, rh_inputs(&job->graph, generic)[0]);
    const rh_node *right = rh_node_at(&job->graph, rh_inputs(&job->graph, generic)[1]);
    job->text_recipe.size = sizeof(job->text_recipe);
    if (left->op == RH_IR_result || !may_be_short_text(job, left) ||
        !may_be_short_text(job, right) ||
        !job->host->plan_blank(job->request->compilation, RH_BLANK_TEXT, 0, &job->text_recipe))
        return;
    generic->flags |= RH_NODE_JOINS;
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
            else if (rh_node_at(graph, ref)->op == RH_IR_generic)
                lower_if_join(job, rh_node_at(graph, ref));
        }
    }
}
