/* Checks the placement of reference counts, by counting the references that the code holds to each
 * node along every block and edge. Needs a graph that rh_verify_graph accepts. */
#include "support/text.h"
#include "tiers/optimizing/ir/graph.h"

typedef struct block_entry {
    bool is_known;
    uint32_t count;
    rh_ref *held; /* before its phis are defined */
} block_entry;

typedef struct simulation {
    const rh_graph *graph;
    uint32_t *counts; /* by node */
    uint32_t total;
    RH_VECTOR(rh_ref) touched; /* includes every node whose count is not zero */
    block_entry *entries;
    rh_ref ref;
    const char *fault;
} simulation;

static void fail(simulation *s, rh_ref subject, const char *fault)
{
    if (s->fault)
        return;
    const rh_node *node = rh_node_at(s->graph, s->ref);
    rh_text text = {.arena = s->graph->arena};
    rh_text_append(&text, "b%u v%u (%s): v%u %s", node->block, s->ref, rh_ops[node->op].name,
                   subject, fault);
    s->fault = text.characters;
}

static void gain(simulation *s, rh_ref ref)
{
    if (!s->counts[ref]++)
        RH_APPEND(s->graph->phase_arena, s->touched, ref);
    s->total++;
}

static void give_up(simulation *s, rh_ref ref)
{
    if (!rh_may_be_counted(rh_node_at(s->graph, ref)))
        return;
    if (!s->counts[ref]) {
        fail(s, ref, "has no reference to give up");
        return;
    }
    s->counts[ref]--;
    s->total--;
}

/* `unlisted` is the fault for a reference that is held and not in the list. */
static void compare_held(simulation *s, const rh_ref *list, uint32_t count, const char *unheld,
                         const char *unlisted)
{
    uint32_t matched = 0;
    for (; matched < count && s->counts[list[matched]]; matched++)
        s->counts[list[matched]]--;
    if (matched < count)
        fail(s, list[matched], unheld);
    for (uint32_t i = 0; count != s->total && i < s->touched.count; i++) {
        if (s->counts[s->touched.items[i]])
            fail(s, s->touched.items[i], unlisted);
    }
    while (matched)
        s->counts[list[--matched]]++;
}

static void check_exit(simulation *s, const rh_node *node)
{
    if (node->state)
        compare_held(s, &s->graph->refs.items[node->owned.first], node->owned.count,
                     "is listed but not held", "is held but not listed");
}

static void check_alive(void *context, rh_ref *use)
{
    simulation *s = context;
    uint32_t steps = 0;
    for (rh_ref ref = *use; ref && !s->counts[ref]; ref = rh_node_at(s->graph, ref)->keeper) {
        if (rh_node_at(s->graph, ref)->ownership == RH_OWNED)
            fail(s, *use, ref == *use ? "is used without a reference" : "outlives its keeper");
        if (++steps == s->graph->nodes.count)
            fail(s, *use, "has a cycle of keepers");
        if (s->fault)
            return;
    }
}

static bool awaits_retain(const rh_node *node)
{
    return node->ownership == RH_OWNED && rh_starts_borrowed(node);
}

static bool is_first_retain(const rh_graph *graph, const rh_node *node)
{
    return node->op == RH_IR_retain && rh_inputs(graph, node)[0] == node->previous &&
           awaits_retain(rh_node_at(graph, node->previous));
}

static void run_node(simulation *s, const rh_node *node)
{
    const rh_graph *graph = s->graph;
    const rh_ref *inputs = rh_inputs(graph, node);
    if (!is_first_retain(graph, node))
        rh_visit_uses(graph, &(rh_node){.inputs = node->inputs, .state = node->state}, check_alive,
                      s);
    if (node->op != RH_IR_generic)
        check_exit(s, node);
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        if (rh_consumes(node, i))
            give_up(s, inputs[i]);
    }
    if (node->op == RH_IR_generic)
        check_exit(s, node);
    if (node->op == RH_IR_retain)
        gain(s, inputs[0]);
    if (node->op == RH_IR_return)
        compare_held(s, NULL, 0, NULL, "is still held");
    if (awaits_retain(node) && !is_first_retain(graph, rh_node_at(graph, node->next)))
        fail(s, s->ref, "is not retained at once");
}

static void pass_phi_inputs(simulation *s, rh_block_id from, rh_block_id to)
{
    const rh_graph *graph = s->graph;
    const rh_node *first = rh_node_at(graph, rh_block_at(graph, to)->first);
    uint32_t index = rh_predecessor_index(graph, to, from);
    /* The phis are assigned together, so each input need only be alive before the first. */
    for (const rh_node *phi = first; phi->op == RH_IR_phi; phi = rh_node_at(graph, phi->next))
        check_alive(s, &rh_inputs(graph, phi)[index]);
    for (const rh_node *phi = first; phi->op == RH_IR_phi; phi = rh_node_at(graph, phi->next)) {
        if (phi->ownership == RH_OWNED)
            give_up(s, rh_inputs(graph, phi)[index]);
    }
}

/* Lists each reference that is held, and leaves none. */
static block_entry drain(simulation *s)
{
    block_entry entry = {true, 0, RH_NEW(s->graph->phase_arena, rh_ref, s->total + 1)};
    for (uint32_t i = 0; i < s->touched.count; i++) {
        for (rh_ref ref = s->touched.items[i]; s->counts[ref]; s->counts[ref]--)
            entry.held[entry.count++] = ref;
    }
    s->touched.count = 0;
    s->total = 0;
    return entry;
}

static void restore(simulation *s, const block_entry *entry)
{
    for (uint32_t i = 0; i < entry->count; i++)
        gain(s, entry->held[i]);
}

static void run_edge(simulation *s, rh_block_id from, rh_block_id to)
{
    const char *disagreement = "is not held alike by all predecessors";
    block_entry *entry = &s->entries[to];
    pass_phi_inputs(s, from, to);
    if (entry->is_known)
        compare_held(s, entry->held, entry->count, disagreement, disagreement);
    *entry = drain(s);
}

static void run_block(simulation *s, rh_block_id id)
{
    restore(s, &s->entries[id]);
    RH_EACH_NODE (ref, s->graph, id) {
        const rh_node *node = rh_node_at(s->graph, ref);
        s->ref = ref;
        if (node->op != RH_IR_phi)
            run_node(s, node);
        if (s->fault)
            return;
        if (node->ownership == RH_OWNED && !awaits_retain(node))
            gain(s, ref);
    }
    const rh_block *block = rh_block_at(s->graph, id);
    block_entry at_end = drain(s);
    for (uint32_t i = 0; i < block->successors.count; i++) {
        restore(s, &at_end);
        run_edge(s, id, block->successors.items[i]);
    }
}

const char *rh_verify_ownership(const rh_graph *graph)
{
    simulation s = {
        .graph = graph,
        .counts = RH_NEW(graph->phase_arena, uint32_t, graph->nodes.count),
        .entries = RH_NEW(graph->phase_arena, block_entry, graph->blocks.count),
    };
    for (uint32_t i = 0; i < graph->order.count && !s.fault; i++)
        run_block(&s, graph->order.items[i]);
    return s.fault;
}
