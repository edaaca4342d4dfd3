/* Drops the overflow and minus-zero checks of arithmetic whose uses see only its low 32 bits.
 *
 * Needs a graph without reference counts, in which each int that something was concluded from is
 * marked as relied on. Keeps the blocks and edges, those ints, and every value that a state can
 * see. Leaves dead nodes behind. */
#include "tiers/optimizing/passes/passes.h"
#include "tiers/optimizing/passes/replace.h"

/* Wrapping agrees with the language's doubles only while those are exact, and each addition on the
 * way to a truncation may need one more bit. So a node's demand is the most additions that lie
 * between it and a truncation, or EXACT. */
enum {
    DOUBLE_BITS = 53,
    INT_BITS = 31,
    EXACT = DOUBLE_BITS - INT_BITS + 1,
};

typedef struct truncator {
    rh_job *job;
    rh_graph *graph;
    uint8_t *demands;
    bool *is_state_seen;
    rh_ref *replacements;
} truncator;

static void demand_input(truncator *t, const rh_node *node, uint32_t index, unsigned demand)
{
    rh_ref input = rh_inputs(t->graph, node)[index];
    if (t->demands[input] < demand)
        t->demands[input] = demand;
}

static void demand_inputs(truncator *t, const rh_node *node, unsigned demand)
{
    for (uint32_t i = 0; i < node->inputs.count; i++)
        demand_input(t, node, i, demand);
}

static void demand_state(truncator *t, rh_state_id id)
{
    for (; id && !t->is_state_seen[id]; id = t->graph->states.items[id].caller) {
        const rh_state *state = &t->graph->states.items[id];
        t->is_state_seen[id] = true;
        for (uint32_t i = 0; i < state->entry_count; i++)
            t->demands[t->graph->entries.items[state->first_entry + i].value] = EXACT;
    }
}

static int64_t magnitude(const rh_graph *graph, rh_ref ref)
{
    const rh_node *node = rh_node_at(graph, ref);
    return -(int64_t)node->low > node->high ? -(int64_t)node->low : node->high;
}

static bool is_product_exact(const rh_graph *graph, const rh_node *node, unsigned additions)
{
    const rh_ref *inputs = rh_inputs(graph, node);
    int64_t bound = magnitude(graph, inputs[0]) * magnitude(graph, inputs[1]);
    return bound <= INT64_C(1) << (DOUBLE_BITS - additions);
}

static bool wraps_on_store(int64_t kind)
{
    return kind >= RH_ELEMENTS_INT8 && kind <= RH_ELEMENTS_UINT32 &&
           kind != RH_ELEMENTS_UINT8_CLAMPED;
}

static void drop_check(truncator *t, rh_node *node, rh_op wrapping_op)
{
    node->op = wrapping_op;
    node->state = 0;
    node->reason = 0;
    node->low = INT32_MIN;
    node->high = INT32_MAX;
    t->job->counters[RH_COUNTER_overflow_checks_removed]++;
}

/* Returns what the node demands of its inputs. */
static unsigned relax(truncator *t, rh_node *node, unsigned demand)
{
    switch (node->op) {
    case RH_IR_and:
    case RH_IR_or:
    case RH_IR_xor:
    case RH_IR_shift_left:
    case RH_IR_shift_right:
    case RH_IR_shift_unsigned:
    case RH_IR_truncate:
        return 0;
    case RH_IR_add_checked:
    case RH_IR_subtract_checked:
        if (demand + 1 >= EXACT)
            return EXACT;
        drop_check(t, node, node->op == RH_IR_add_checked ? RH_IR_add : RH_IR_subtract);
        return demand + 1;
    case RH_IR_add:
    case RH_IR_subtract:
        return demand == EXACT ? EXACT : demand + 1;
    case RH_IR_multiply_checked:
        if (demand != EXACT && is_product_exact(t->graph, node, demand))
            drop_check(t, node, RH_IR_multiply);
        return EXACT;
    default:
        return EXACT;
    }
}

static void visit(truncator *t, rh_ref ref)
{
    rh_node *node = rh_node_at(t->graph, ref);
    const rh_ref *inputs = rh_inputs(t->graph, node);
    if (node->flags & RH_NODE_RELIED)
        t->demands[ref] = EXACT;
    if (node->op == RH_IR_no_minus_zero && t->demands[ref] != EXACT) {
        t->replacements[ref] = inputs[0];
        t->job->counters[RH_COUNTER_overflow_checks_removed]++;
        demand_input(t, node, 0, t->demands[ref]);
    } else if (node->op == RH_IR_store_typed && wraps_on_store(node->imm)) {
        demand_input(t, node, 0, EXACT);
        demand_input(t, node, 1, EXACT);
    } else {
        demand_inputs(t, node, relax(t, node, t->demands[ref]));
        demand_state(t, node->state);
    }
    if (node->op == RH_IR_truncate && rh_node_at(t->graph, inputs[0])->representation == RH_INT)
        t->replacements[ref] = inputs[0];
}

void rh_truncate_arithmetic(rh_job *job)
{
    rh_graph *graph = &job->graph;
    truncator t = {
        .job = job,
        .graph = graph,
        .demands = RH_NEW(graph->phase_arena, uint8_t, graph->nodes.count),
        .is_state_seen = RH_NEW(graph->phase_arena, bool, graph->states.count),
        .replacements = RH_NEW(graph->phase_arena, rh_ref, graph->nodes.count),
    };
    /* Only a phi can come before what it uses. */
    for (uint32_t i = 0; i < graph->order.count; i++) {
        RH_EACH_NODE (ref, graph, graph->order.items[i]) {
            if (rh_node_at(graph, ref)->op != RH_IR_phi)
                break;
            demand_inputs(&t, rh_node_at(graph, ref), EXACT);
        }
    }
    for (uint32_t i = graph->order.count; i--;) {
        rh_ref ref = rh_block_at(graph, graph->order.items[i])->last;
        for (; ref; ref = rh_node_at(graph, ref)->previous)
            visit(&t, ref);
    }
    rh_apply_replacements(graph, t.replacements);
}
