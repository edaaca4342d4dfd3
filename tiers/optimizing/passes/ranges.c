/* Range analysis: removes the overflow, sign and bounds checks that the tests before them make
 * needless, and moves a bounds check out of a loop whose own test limits the index.
 *
 * It walks down the dominator tree and learns from each branch and check. A loop's phis start with
 * a guess at their ranges. If a back edge breaks one, that end is given up and the walk is done
 * again, so only the last walk's verdicts count.
 *
 * An array's length is not the count that its bounds checks use, and the limit may be any other
 * number too. So `limit <= count` is checked once, before the loop. That is a guess, since the loop
 * may stop early. When it fails, the access is blamed, and is not trusted again.
 *
 * Needs: a graph without reference counts, in which no more arithmetic will be made to wrap.
 * Keeps: the control-flow graph. Leaves dead nodes behind. */
#include "tiers/optimizing/passes/facts.h"
#include "tiers/optimizing/passes/passes.h"
#include "tiers/optimizing/passes/replace.h"

typedef struct block_facts {
    rh_block_id first_child; /* in the dominator tree, whose children are in the graph's order */
    rh_block_id sibling;
    rh_block_id loop; /* the header of a loop that passes through it in every iteration */
    uint32_t lesson_count;
} block_facts;

typedef struct phi_facts {
    int32_t low; /* of what has arrived in this walk; at a header, with the guess */
    int32_t high;
    uint8_t walk;
    bool has_no_low; /* the guess for a loop's phi */
    bool has_no_high;
} phi_facts;

/* A check that is to go. If it has a bound, a check of that takes its place before its loop. */
typedef struct verdict {
    rh_ref ref;
    rh_bound bound;
} verdict;

typedef struct analysis {
    rh_job *job;
    rh_graph *graph;
    rh_facts facts;
    block_facts *blocks;
    phi_facts *phis; /* by node */
    RH_VECTOR(verdict) verdicts;
    uint8_t walk;
    bool is_guess_broken;
    bool guesses_nothing;
} analysis;

static rh_range input_range(const analysis *a, const rh_node *node, uint32_t index)
{
    return rh_range_here(&a->facts, rh_inputs(a->graph, node)[index]);
}

static bool compares_ints(const rh_graph *graph, const rh_node *node)
{
    return node->test == RH_IR_compare &&
           rh_node_at(graph, rh_inputs(graph, node)[0])->representation == RH_INT &&
           rh_node_at(graph, rh_inputs(graph, node)[1])->representation == RH_INT;
}

static void condemn(analysis *a, rh_ref ref, rh_bound bound)
{
    RH_APPEND(a->graph->phase_arena, a->verdicts, (verdict){ref, bound});
}

static void try_hoist(analysis *a, rh_ref ref)
{
    const rh_node *check = rh_node_at(a->graph, ref);
    const rh_ref *inputs = rh_inputs(a->graph, check);
    rh_block_id header = a->blocks[check->block].loop;
    if (!header || !(check->flags & RH_NODE_TRUSTED) || input_range(a, check, 0).low < 0 ||
        !rh_is_invariant(a->graph, inputs[1], header))
        return;
    rh_bound bound = rh_find_invariant_bound(&a->facts, inputs[0], header);
    if (bound.limit && bound.offset >= INT16_MIN && bound.offset <= INT16_MAX)
        condemn(a, ref, bound);
}

static void visit_check(analysis *a, rh_ref ref)
{
    const rh_node *check = rh_node_at(a->graph, ref);
    const rh_ref *inputs = rh_inputs(a->graph, check);
    rh_condition condition = (rh_condition)check->aux;
    condition = check->flags & RH_NODE_NEGATED ? rh_negated(condition) : condition;
    if (rh_must_hold(&a->facts, condition, inputs[0], inputs[1]))
        condemn(a, ref, (rh_bound){0});
    else if (condition == RH_BELOW)
        try_hoist(a, ref);
    rh_learn(&a->facts, condition, inputs[0], inputs[1], false);
}

static void visit_arithmetic(analysis *a, rh_ref ref)
{
    const rh_node *node = rh_node_at(a->graph, ref);
    rh_range range = input_range(a, node, 0);
    bool is_safe;
    if (node->op == RH_IR_non_negative) {
        is_safe = range.low >= 0;
    } else if (node->op == RH_IR_no_minus_zero) {
        is_safe = range.low > 0 || range.high < 0 ||
                  (input_range(a, node, 1).low >= 0 && input_range(a, node, 2).low >= 0);
    } else {
        rh_op op = node->state ? rh_wrapping_op(rh_arithmetic_of(node->op)) : node->op;
        range = rh_result_range(op, range, input_range(a, node, 1));
        is_safe = rh_fits_int(range);
    }
    if (is_safe && node->state)
        condemn(a, ref, (rh_bound){0});
    /* What would not fit never gets past a check. */
    bool is_exact = is_safe || node->state;
    rh_define_range(&a->facts, ref, is_exact ? range : RH_ANY_INT, is_exact);
}

static void visit_phi(analysis *a, rh_ref ref)
{
    phi_facts *phi = &a->phis[ref];
    bool is_in_loop = rh_block_at(a->graph, rh_node_at(a->graph, ref)->block)->is_loop_header;
    if (phi->has_no_low || (is_in_loop && a->guesses_nothing))
        phi->low = INT32_MIN;
    if (phi->has_no_high || (is_in_loop && a->guesses_nothing))
        phi->high = INT32_MAX;
    rh_define_range(&a->facts, ref, (rh_range){phi->low, phi->high}, false);
}

static void bring(analysis *a, phi_facts *phi, rh_range range, bool goes_back)
{
    if (goes_back) {
        phi->has_no_low = phi->has_no_low || range.low < phi->low;
        phi->has_no_high = phi->has_no_high || range.high > phi->high;
        a->is_guess_broken = a->is_guess_broken || range.low < phi->low || range.high > phi->high;
        return;
    }
    bool is_first = phi->walk != a->walk;
    phi->low = (int32_t)(is_first ? range.low : rh_smaller(phi->low, range.low));
    phi->high = (int32_t)(is_first ? range.high : rh_larger(phi->high, range.high));
    phi->walk = a->walk;
}

static void visit_jump(analysis *a, rh_block_id from)
{
    rh_block_id to = rh_block_at(a->graph, from)->successors.items[0];
    uint32_t index = rh_predecessor_index(a->graph, to, from);
    RH_EACH_NODE (ref, a->graph, to) {
        const rh_node *phi = rh_node_at(a->graph, ref);
        if (phi->op != RH_IR_phi)
            break;
        if (phi->representation == RH_INT)
            bring(a, &a->phis[ref], input_range(a, phi, index),
                  index && rh_block_at(a->graph, to)->is_loop_header);
    }
}

static void learn_from_edge(analysis *a, rh_block_id id)
{
    const rh_block *block = rh_block_at(a->graph, id);
    if (block->predecessors.count != 1)
        return;
    const rh_block *from = rh_block_at(a->graph, block->predecessors.items[0]);
    const rh_node *branch = rh_node_at(a->graph, from->last);
    if (branch->op != RH_IR_branch || !compares_ints(a->graph, branch))
        return;
    rh_condition condition = (rh_condition)branch->aux;
    const rh_ref *inputs = rh_inputs(a->graph, branch);
    rh_learn(&a->facts, from->successors.items[0] == id ? condition : rh_negated(condition),
             inputs[0], inputs[1], true);
}

static void visit_block(analysis *a, rh_block_id id)
{
    a->blocks[id].lesson_count = a->facts.lessons.count;
    learn_from_edge(a, id);
    RH_EACH_NODE (ref, a->graph, id) {
        const rh_node *node = rh_node_at(a->graph, ref);
        if (node->op == RH_IR_jump)
            visit_jump(a, id);
        else if (node->op == RH_IR_check && compares_ints(a->graph, node))
            visit_check(a, ref);
        else if (node->representation != RH_INT)
            continue;
        else if (node->op == RH_IR_phi)
            visit_phi(a, ref);
        else if (rh_is_int_arithmetic(node->op))
            visit_arithmetic(a, ref);
        else
            rh_define_range(&a->facts, ref, RH_ANY_INT, false);
    }
}

/* In preorder, which reaches a join after all its predecessors but those of back edges. */
static void walk(analysis *a)
{
    a->walk++;
    a->verdicts.count = 0;
    a->is_guess_broken = false;
    for (rh_block_id id = a->graph->order.items[0]; id;) {
        visit_block(a, id);
        rh_block_id next = a->blocks[id].first_child;
        for (; !next && id; id = rh_block_at(a->graph, id)->dominator) {
            rh_unlearn(&a->facts, a->blocks[id].lesson_count);
            next = a->blocks[id].sibling;
        }
        id = next;
    }
}

/* Most phis count one way, and guessing which saves a walk. */
static void guess_direction(analysis *a, rh_ref ref)
{
    const rh_node *next = rh_node_at(a->graph, rh_inputs(a->graph, rh_node_at(a->graph, ref))[1]);
    bool adds = next->op == RH_IR_add || next->op == RH_IR_add_checked;
    bool subtracts = next->op == RH_IR_subtract || next->op == RH_IR_subtract_checked;
    bool goes_down =
        subtracts || (adds && rh_node_at(a->graph, rh_inputs(a->graph, next)[1])->high < 0);
    a->phis[ref].has_no_low = goes_down;
    a->phis[ref].has_no_high = !goes_down;
}

/* Inner loops come later, and take their blocks over. */
static void prepare_loop(analysis *a, rh_block_id header)
{
    const rh_graph *graph = a->graph;
    const rh_block *block = rh_block_at(graph, header);
    rh_block_id last = block->predecessors.items[block->predecessors.count - 1];
    for (uint32_t i = block->predecessors.count - 1; i-- > 1;)
        last = rh_common_dominator(graph, last, block->predecessors.items[i]);
    for (; last != block->dominator; last = rh_block_at(graph, last)->dominator)
        a->blocks[last].loop = header;
    RH_EACH_NODE (ref, graph, header) {
        if (rh_node_at(graph, ref)->op == RH_IR_phi &&
            rh_node_at(graph, ref)->representation == RH_INT)
            guess_direction(a, ref);
    }
}

static void prepare(analysis *a)
{
    const rh_graph *graph = a->graph;
    for (uint32_t i = graph->order.count; i-- > 1;) {
        rh_block_id id = graph->order.items[i];
        block_facts *parent = &a->blocks[rh_block_at(graph, id)->dominator];
        a->blocks[id].sibling = parent->first_child;
        parent->first_child = id;
    }
    for (uint32_t i = 0; i < graph->order.count; i++) {
        if (rh_block_at(graph, graph->order.items[i])->is_loop_header)
            prepare_loop(a, graph->order.items[i]);
    }
}

/* The state of the header's poll, as the first iteration will have it. `scratch` is left empty. */
static rh_state_id state_before_loop(rh_graph *graph, rh_block_id header, rh_ref *scratch)
{
    rh_state_id state = 0;
    RH_EACH_NODE (ref, graph, header) {
        const rh_node *node = rh_node_at(graph, ref);
        if (node->op == RH_IR_phi) {
            scratch[ref] = rh_inputs(graph, node)[0];
        } else if (node->op != RH_IR_count_down) {
            state = node->op == RH_IR_poll ? rh_rewrite_state(graph, node->state, scratch) : 0;
            break;
        }
    }
    for (rh_ref ref = rh_block_at(graph, header)->first; scratch[ref];
         ref = rh_node_at(graph, ref)->next)
        scratch[ref] = 0;
    return state;
}

static rh_ref add_before_loop(rh_graph *graph, rh_block_id header, rh_node node, rh_ref left,
                              rh_ref right)
{
    rh_block_id before = rh_block_at(graph, header)->predecessors.items[0];
    rh_ref ref = rh_add_node(graph, &node, (const rh_ref[]){left, right}, 2);
    rh_insert_node(graph, before, rh_block_at(graph, before)->last, ref);
    return ref;
}

static rh_ref add_constant(const analysis *a, int32_t value)
{
    rh_node constant = {.op = RH_IR_constant,
                        .representation = RH_INT,
                        .types = RH_TYPE_BIT(INT),
                        .aux = a->job->host->layout->tags[RH_TYPE_INT],
                        .imm = value,
                        .low = value,
                        .high = value};
    return rh_add_node(a->graph, &constant, NULL, 0);
}

/* Checks that the greatest index is less than the count. Returns false if there is no state to exit
 * with. */
static bool hoist(analysis *a, verdict found, rh_ref *scratch)
{
    rh_graph *graph = a->graph;
    const rh_node check = *rh_node_at(graph, found.ref);
    rh_block_id header = a->blocks[check.block].loop;
    rh_node node = {.reason = check.reason,
                    .origin_function = check.origin_function,
                    .origin_instruction = check.origin_instruction,
                    .state = state_before_loop(graph, header, scratch)};
    if (!node.state)
        return false;
    rh_ref limit = found.bound.limit;
    if (found.bound.offset != -1 && found.bound.offset != 0) {
        rh_node sum = node;
        sum.op = RH_IR_add_checked;
        sum.representation = RH_INT;
        sum.types = RH_TYPE_BIT(INT);
        sum.low = INT32_MIN;
        sum.high = INT32_MAX;
        limit = add_before_loop(graph, header, sum, limit,
                                add_constant(a, (int32_t)found.bound.offset));
    }
    node.op = RH_IR_check;
    node.test = RH_IR_compare;
    node.aux = found.bound.offset == -1 ? RH_LESS_EQUAL : RH_LESS;
    add_before_loop(graph, header, node, limit, rh_inputs(graph, &check)[1]);
    return true;
}

static void remove_check(analysis *a, verdict found, rh_ref *scratch)
{
    if (found.bound.limit && !hoist(a, found, scratch))
        return;
    const rh_node *check = rh_node_at(a->graph, found.ref);
    rh_counter counter = check->reason == RH_REASON_bounds ? RH_COUNTER_bounds_checks_removed
                                                           : RH_COUNTER_checks_removed;
    a->job->counters[found.bound.limit ? RH_COUNTER_bounds_checks_hoisted : counter]++;
    for (uint32_t i = 0; i < check->inputs.count; i++)
        rh_rely_on(a->graph, rh_inputs(a->graph, check)[i]);
    rh_remove_node(a->graph, found.ref);
}

/* Returns the input that is to stand for the node, or zero if the node stays. */
static rh_ref uncheck_arithmetic(analysis *a, rh_node *node)
{
    rh_ref first = rh_inputs(a->graph, node)[0];
    a->job->counters[RH_COUNTER_overflow_checks_removed]++;
    if (node->op == RH_IR_no_minus_zero || node->op == RH_IR_non_negative) {
        if (node->flags & RH_NODE_RELIED)
            rh_rely_on(a->graph, first);
        return first;
    }
    node->op = rh_wrapping_op(rh_arithmetic_of(node->op));
    node->state = 0;
    node->reason = RH_REASON_none;
    return 0;
}

static void apply_verdicts(analysis *a)
{
    enum {
        MOST_NODES_ADDED = 3, /* by one verdict */
    };
    rh_graph *graph = a->graph;
    rh_ref *replacements = RH_NEW(graph->phase_arena, rh_ref,
                                  graph->nodes.count + MOST_NODES_ADDED * a->verdicts.count);
    for (uint32_t i = 0; i < a->verdicts.count; i++) {
        if (rh_node_at(graph, a->verdicts.items[i].ref)->op == RH_IR_check)
            remove_check(a, a->verdicts.items[i], replacements);
    }
    bool replaces_any = false;
    for (uint32_t i = 0; i < a->verdicts.count; i++) {
        rh_ref ref = a->verdicts.items[i].ref;
        if (rh_node_at(graph, ref)->op != RH_IR_check)
            replacements[ref] = uncheck_arithmetic(a, rh_node_at(graph, ref));
        replaces_any = replaces_any || replacements[ref];
    }
    if (replaces_any)
        rh_apply_replacements(graph, replacements);
}

void rh_analyze_ranges(rh_job *job)
{
    enum {
        MOST_GUESSES = 4,
    };
    rh_graph *graph = &job->graph;
    analysis a = {.job = job,
                  .graph = graph,
                  .facts = rh_start_facts(graph),
                  .blocks = RH_NEW(graph->phase_arena, block_facts, graph->blocks.count),
                  .phis = RH_NEW(graph->phase_arena, phi_facts, graph->nodes.count)};
    prepare(&a);
    do {
        a.guesses_nothing = a.walk == MOST_GUESSES;
        walk(&a);
    } while (a.is_guess_broken);
    if (a.verdicts.count)
        apply_verdicts(&a);
}
