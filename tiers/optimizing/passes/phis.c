/* Replaces each phi that merges only itself and one other node with that node, until none is left.
 *
 * Needs a graph without reference counts. Keeps the blocks and edges. A user of a RH_VALUE phi may
 * get a narrower representation, though never a double; a user of any other keeps the one that it
 * had. */
#include "tiers/optimizing/passes/passes.h"
#include "tiers/optimizing/passes/replace.h"

typedef struct phi_use {
    rh_ref user;
    uint32_t next;
} phi_use;

typedef struct phi_facts {
    uint32_t first_use;
    uint32_t last_use;
    bool is_queued;
} phi_facts;

typedef struct simplifier {
    rh_graph *graph;
    rh_ref *replacements;
    phi_facts *facts;
    RH_VECTOR(phi_use) uses;
    RH_VECTOR(rh_ref) queue;
} simplifier;

static void enqueue(simplifier *s, rh_ref phi)
{
    if (s->facts[phi].is_queued || s->replacements[phi])
        return;
    s->facts[phi].is_queued = true;
    RH_APPEND(s->graph->phase_arena, s->queue, phi);
}

static void append_uses(simplifier *s, rh_ref used, uint32_t first, uint32_t last)
{
    phi_facts *facts = &s->facts[used];
    if (facts->first_use)
        s->uses.items[facts->last_use].next = first;
    else
        facts->first_use = first;
    facts->last_use = last;
}

static void gather_phis(simplifier *s, rh_block_id block)
{
    RH_EACH_NODE (ref, s->graph, block) {
        const rh_node *node = rh_node_at(s->graph, ref);
        if (node->op != RH_IR_phi)
            return;
        enqueue(s, ref);
        for (uint32_t i = 0; i < node->inputs.count; i++) {
            rh_ref input = rh_inputs(s->graph, node)[i];
            if (input == ref || rh_node_at(s->graph, input)->op != RH_IR_phi)
                continue;
            RH_APPEND(s->graph->phase_arena, s->uses, (phi_use){ref, 0});
            append_uses(s, input, s->uses.count - 1, s->uses.count - 1);
        }
    }
}

/* Returns zero if the phi must stay. */
static rh_ref find_replacement(simplifier *s, rh_ref ref)
{
    const rh_node *phi = rh_node_at(s->graph, ref);
    rh_ref only = 0;
    for (uint32_t i = 0; i < phi->inputs.count; i++) {
        rh_ref input = rh_resolve_replacement(s->replacements, rh_inputs(s->graph, phi)[i]);
        if (input == ref || input == only)
            continue;
        if (only)
            return 0;
        only = input;
    }
    rh_representation narrow = rh_node_at(s->graph, only)->representation;
    return narrow == phi->representation || (phi->representation == RH_VALUE && narrow != RH_FLOAT)
               ? only
               : 0;
}

static void simplify(simplifier *s, rh_ref phi)
{
    phi_facts *facts = &s->facts[phi];
    facts->is_queued = false;
    s->replacements[phi] = find_replacement(s, phi);
    if (!s->replacements[phi])
        return;
    if (rh_node_at(s->graph, phi)->flags & RH_NODE_RELIED)
        rh_rely_on(s->graph, s->replacements[phi]);
    if (!facts->first_use)
        return;
    for (uint32_t use = facts->first_use; use; use = s->uses.items[use].next)
        enqueue(s, s->uses.items[use].user);
    /* They need another look if the replacement is replaced in its turn. */
    append_uses(s, s->replacements[phi], facts->first_use, facts->last_use);
}

void rh_remove_redundant_phis(rh_job *job)
{
    rh_graph *graph = &job->graph;
    simplifier s = {
        .graph = graph,
        .replacements = RH_NEW(graph->phase_arena, rh_ref, graph->nodes.count),
        .facts = RH_NEW(graph->phase_arena, phi_facts, graph->nodes.count),
    };
    RH_APPEND(graph->phase_arena, s.uses, (phi_use){0, 0});
    for (uint32_t i = 0; i < graph->order.count; i++)
        gather_phis(&s, graph->order.items[i]);
    for (uint32_t i = 0; i < s.queue.count; i++)
        simplify(&s, s.queue.items[i]);
    rh_apply_replacements(graph, s.replacements);
}
