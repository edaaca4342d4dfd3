/* Checks a graph's structure: its edges, the form of its nodes, dominance and representations. */
#include <string.h>

#include "support/text.h"
#include "tiers/optimizing/ir/helpers.h"

typedef struct block_facts {
    uint32_t position; /* in the order, from one */
    uint32_t edges_in;
    /* Numbered in preorder, the blocks that it dominates are `size` from `number` on. */
    uint32_t number;
    uint32_t size;
    uint32_t next_number;
} block_facts;

typedef struct verifier {
    const rh_graph *graph;
    block_facts *blocks;
    uint32_t *positions;     /* of nodes in their blocks, from one */
    rh_block_id *checked_in; /* by state */
    rh_block_id block;
    rh_ref ref;
    const char *fault;
} verifier;

static bool require(verifier *v, bool condition, const char *fault)
{
    if (condition || v->fault)
        return condition;
    rh_text text = {.arena = v->graph->arena};
    rh_text_append(&text, "b%u", v->block);
    if (v->ref)
        rh_text_append(&text, " v%u (%s)", v->ref, rh_ops[rh_node_at(v->graph, v->ref)->op].name);
    rh_text_append(&text, ": %s", fault);
    v->fault = text.characters;
    return false;
}

static bool is_ordered(const verifier *v, rh_block_id id)
{
    return id < v->graph->blocks.count && v->blocks[id].position;
}

static bool dominates(const verifier *v, rh_block_id above, rh_block_id below)
{
    return v->blocks[below].number - v->blocks[above].number < v->blocks[above].size;
}

static void place_block(verifier *v, const rh_block *block)
{
    bool is_entry = v->block == v->graph->order.items[0];
    require(v, is_entry || is_ordered(v, block->dominator), "does not come after its dominator");
    require(v, is_entry == !block->predecessors.count, "only the entry has no predecessors");
    require(v, !v->blocks[v->block].position, "is in the order twice");
    uint32_t position = 0;
    rh_ref previous = 0;
    RH_EACH_NODE (ref, v->graph, v->block) {
        const rh_node *node = rh_node_at(v->graph, ref);
        if (!require(v, node->block == v->block && node->previous == previous, "has broken links"))
            return;
        v->positions[ref] = ++position;
        previous = ref;
    }
    require(v, block->last == previous, "has broken links");
    require(v, previous, "is empty");
}

static void number_dominator_tree(verifier *v)
{
    const rh_graph *graph = v->graph;
    for (uint32_t i = graph->order.count; i--;) {
        rh_block_id id = graph->order.items[i];
        v->blocks[id].size++;
        if (i)
            v->blocks[rh_block_at(graph, id)->dominator].size += v->blocks[id].size;
    }
    for (uint32_t i = 0; i < graph->order.count; i++) {
        block_facts *facts = &v->blocks[graph->order.items[i]];
        if (i) {
            block_facts *parent = &v->blocks[rh_block_at(graph, graph->order.items[i])->dominator];
            facts->number = parent->next_number;
            parent->next_number += facts->size;
        }
        facts->next_number = facts->number + 1;
    }
}

static void check_successors(verifier *v, const rh_block *block)
{
    unsigned op = rh_node_at(v->graph, block->last)->op;
    uint32_t count = block->successors.count;
    uint32_t wanted = op == RH_IR_branch ? 2 : op == RH_IR_jump;
    require(v, rh_ops[op].traits & RH_ENDS_BLOCK, "has no terminator");
    require(v, op == RH_IR_switch ? count > 0 : count == wanted, "wrong number of successors");
    for (uint32_t i = 0; i < count; i++) {
        rh_block_id id = block->successors.items[i];
        if (!require(v, is_ordered(v, id), "a successor is not in the order"))
            return;
        const rh_block *successor = rh_block_at(v->graph, id);
        v->blocks[id].edges_in++;
        if (op != RH_IR_jump && require(v, successor->predecessors.count == 1, "critical edge"))
            require(v, successor->predecessors.items[0] == v->block, "an edge is one-sided");
    }
}

static void check_predecessors(verifier *v, const rh_block *block)
{
    require(v, block->predecessors.count == v->blocks[v->block].edges_in, "an edge is one-sided");
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        rh_block_id id = block->predecessors.items[i];
        if (!require(v, is_ordered(v, id), "a predecessor is not in the order"))
            return;
        const rh_block *from = rh_block_at(v->graph, id);
        if (from->successors.count < 2)
            require(v, from->successors.count && from->successors.items[0] == v->block,
                    "an edge is one-sided");
        require(v, block->predecessors.count == 1 || from->edge_index == i,
                "an edge is misnumbered");
        require(v, dominates(v, block->dominator, id), "has the wrong dominator");
        if (v->blocks[id].position >= v->blocks[v->block].position)
            require(v, block->is_loop_header && i > 0, "comes before a predecessor");
    }
}

static bool is_defined(const verifier *v, rh_ref ref)
{
    return ref && ref < v->graph->nodes.count &&
           (v->positions[ref] || rh_is_floating(rh_node_at(v->graph, ref)));
}

/* Returns the node's representation. */
static unsigned check_use(verifier *v, rh_ref ref, rh_block_id block, uint32_t position)
{
    if (!require(v, is_defined(v, ref), "uses a node that is in no block"))
        return RH_VOID;
    const rh_node *used = rh_node_at(v->graph, ref);
    if (!rh_is_floating(used))
        require(v,
                used->block == block ? v->positions[ref] < position
                                     : dominates(v, used->block, block),
                "a definition does not dominate its use");
    return used->representation;
}

static unsigned effective_op(const rh_node *node)
{
    return node->op == RH_IR_check || node->op == RH_IR_branch ? node->test : node->op;
}

static unsigned accepted_representations(const rh_node *node)
{
    unsigned accepts = rh_ops[effective_op(node)].accepts;
    if (accepts == RH_ACCEPTS_SAME)
        return node->representation == RH_VALUE ? RH_ACCEPTS_VALUES : 1u << node->representation;
    return accepts == RH_ACCEPTS_INTS && node->representation == RH_BOOL ? RH_ACCEPTS_SMALL
                                                                         : accepts;
}

static void check_helper_call(verifier *v, const rh_node *node)
{
    const rh_helper_info *helper = rh_describe_helper((uint32_t)node->aux);
    if (!require(v, helper && helper->op == node->op, "calls the wrong kind of helper") ||
        !require(v, strlen(helper->parameters) == node->inputs.count, "wrong number of inputs"))
        return;
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        unsigned representation =
            rh_node_at(v->graph, rh_inputs(v->graph, node)[i])->representation;
        require(v,
                helper->parameters[i] == RH_PARAMETER_VALUE ||
                    (helper->parameters[i] == RH_PARAMETER_DOUBLE) == (representation == RH_FLOAT),
                "an input does not suit its helper");
    }
}

static void check_inputs(verifier *v, const rh_block *block, const rh_node *node)
{
    bool is_phi = node->op == RH_IR_phi;
    unsigned op = effective_op(node);
    if (op != node->op && !require(v, rh_is_test(op) || op == RH_IR_not, "has no test"))
        return;
    int wanted = is_phi ? (int)block->predecessors.count : rh_ops[op].input_count;
    if (!require(v, wanted == RH_INPUTS_MANY || wanted == (int)node->inputs.count,
                 "wrong number of inputs"))
        return;
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        rh_ref input = rh_inputs(v->graph, node)[i];
        unsigned representation =
            is_phi ? check_use(v, input, block->predecessors.items[i], UINT32_MAX)
                   : check_use(v, input, v->block, v->positions[v->ref]);
        require(v, v->fault || rh_node_at(v->graph, input)->op != RH_IR_virtual,
                "an input is virtual");
        require(v, accepted_representations(node) >> representation & 1,
                "an input has the wrong representation");
    }
}

static void check_state(verifier *v, const rh_node *node)
{
    const rh_graph *graph = v->graph;
    uint32_t position = v->positions[v->ref];
    if (rh_has_trait(node, RH_HAS_STATE))
        require(v, node->state, "needs a state");
    else
        require(v, !node->state && !node->owned.count, "must have no state");
    /* What holds of a state earlier in a block holds later too. */
    for (rh_state_id id = node->state; id; id = graph->states.items[id].caller) {
        if (!require(v, id < graph->states.count, "no such state") || v->checked_in[id] == v->block)
            break;
        v->checked_in[id] = v->block;
        const rh_state *state = &graph->states.items[id];
        for (uint32_t i = 0; i < state->entry_count; i++) {
            rh_ref value = graph->entries.items[state->first_entry + i].value;
            require(v,
                    (state->thing ? RH_ACCEPTS_ANY : RH_ACCEPTS_VALUES) >>
                            check_use(v, value, v->block, position) &
                        1,
                    "its state has something that is no value");
        }
    }
    for (uint32_t i = 0; i < node->owned.count; i++)
        check_use(v, graph->refs.items[node->owned.first + i], v->block, position);
}

static void check_nodes(verifier *v, const rh_block *block)
{
    RH_EACH_NODE (ref, v->graph, v->block) {
        const rh_node *node = rh_node_at(v->graph, ref);
        v->ref = ref;
        require(v, !rh_is_floating(node), "must be in no block");
        require(v, !node->next || !rh_has_trait(node, RH_ENDS_BLOCK), "a terminator is not last");
        if (node->op == RH_IR_phi && node->previous)
            require(v, rh_node_at(v->graph, node->previous)->op == RH_IR_phi, "a phi is not first");
        require(v, !node->keeper || is_defined(v, node->keeper), "its keeper is in no block");
        check_inputs(v, block, node);
        if (!v->fault && rh_calls_helper(node->op))
            check_helper_call(v, node);
        require(v, !rh_may_be_counted(node) || rh_ops[node->op].gives != RH_GIVES_NONE,
                "has a counted result");
        check_state(v, node);
    }
}

static void check_each_block(verifier *v, void (*check)(verifier *, const rh_block *))
{
    for (uint32_t i = 0; i < v->graph->order.count && !v->fault; i++) {
        v->block = v->graph->order.items[i];
        check(v, rh_block_at(v->graph, v->block));
        v->blocks[v->block].position = i + 1;
    }
}

const char *rh_verify_graph(const rh_graph *graph)
{
    if (!graph->order.count)
        return "the graph has no blocks";
    verifier v = {
        .graph = graph,
        .blocks = RH_NEW(graph->phase_arena, block_facts, graph->blocks.count),
        .positions = RH_NEW(graph->phase_arena, uint32_t, graph->nodes.count),
        .checked_in = RH_NEW(graph->phase_arena, rh_block_id, graph->states.count),
    };
    check_each_block(&v, place_block);
    if (v.fault)
        return v.fault;
    number_dominator_tree(&v);
    check_each_block(&v, check_successors);
    check_each_block(&v, check_predecessors);
    check_each_block(&v, check_nodes);
    return v.fault;
}
