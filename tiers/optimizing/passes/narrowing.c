/* Lets later exits list a value as its check has unboxed it.
 *
 * The exits up to the next effect share one state, which has the value as it was before the check.
 * That keeps its tag and payload alive beside the unboxed copy, and if it is a call's result, costs
 * a release of what is known to be an int. Only a check in the value's own block is used, since it
 * dominates all later uses, so that the boxed value does die there.
 *
 * Needs: a graph without reference counts.  Keeps: the control-flow graph. */
#include "tiers/optimizing/passes/passes.h"
#include "tiers/optimizing/passes/replace.h"

/* The latest rewriting of a state. */
typedef struct rewritten {
    rh_state_id state;
    uint32_t narrowed_count; /* when it was made */
} rewritten;

typedef struct narrower {
    rh_graph *graph;
    rh_ref *replacements;
    uint32_t narrowed_count;
    uint32_t exit_count; /* that have been given another state */
    rewritten *latest;   /* by the states that the graph came with */
    bool *is_listed;     /* by node: some state has it */
} narrower;

static void update_state(narrower *n, rh_node *node)
{
    rewritten *latest = &n->latest[node->state];
    rh_state_id state = latest->state ? latest->state : node->state;
    if (latest->narrowed_count != n->narrowed_count)
        state = rh_rewrite_state(n->graph, state, n->replacements);
    n->exit_count += state != node->state;
    *latest = (rewritten){state, n->narrowed_count};
    node->state = state;
}

/* A double cannot stand for a number that may be an int, whose tag later code may expect. */
static void try_narrow(narrower *n, rh_ref ref)
{
    const rh_node *check = rh_node_at(n->graph, ref);
    rh_ref input = rh_inputs(n->graph, check)[0];
    const rh_node *boxed = rh_node_at(n->graph, input);
    if (!n->is_listed[input] || n->replacements[input] || boxed->block != check->block ||
        boxed->representation != RH_VALUE || check->representation == RH_FLOAT ||
        !(boxed->types & check->types))
        return;
    n->replacements[input] = ref;
    n->narrowed_count++;
}

static void update_phis(narrower *n, rh_block_id block)
{
    RH_EACH_NODE (ref, n->graph, block) {
        const rh_node *phi = rh_node_at(n->graph, ref);
        if (phi->op != RH_IR_phi)
            return;
        for (uint32_t i = 0; i < phi->inputs.count; i++) {
            rh_ref *input = &rh_inputs(n->graph, phi)[i];
            *input = n->replacements[*input] ? n->replacements[*input] : *input;
        }
    }
}

void rh_narrow_states(rh_job *job)
{
    rh_graph *graph = &job->graph;
    narrower n = {.graph = graph,
                  .replacements = RH_NEW(graph->phase_arena, rh_ref, graph->nodes.count),
                  .latest = RH_NEW(graph->phase_arena, rewritten, graph->states.count),
                  .is_listed = RH_NEW(graph->phase_arena, bool, graph->nodes.count)};
    for (uint32_t i = 0; i < graph->entries.count; i++)
        n.is_listed[graph->entries.items[i].value] = true;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        RH_EACH_NODE (ref, graph, graph->order.items[i]) {
            rh_node *node = rh_node_at(graph, ref);
            if (node->state)
                update_state(&n, node);
            if (node->op == RH_IR_expect)
                try_narrow(&n, ref);
        }
    }
    for (uint32_t i = 0; i < graph->order.count; i++)
        update_phis(&n, graph->order.items[i]);
    job->counters[RH_COUNTER_exits_narrowed] += n.exit_count;
}
