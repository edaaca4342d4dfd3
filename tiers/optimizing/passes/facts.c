#include "tiers/optimizing/passes/facts.h"

/* These keep each question to a constant amount of work. */
enum {
    MOST_BOUNDS = 4,
    MOST_STEPS = 3,
};

rh_facts rh_start_facts(rh_graph *graph)
{
    rh_facts facts = {.graph = graph,
                      .ints = RH_NEW(graph->phase_arena, rh_int_facts, graph->nodes.count)};
    RH_APPEND(graph->phase_arena, facts.lessons, (rh_lesson){0}); /* takes number zero */
    return facts;
}

static bool is_constant(const rh_facts *facts, rh_ref ref)
{
    return rh_node_at(facts->graph, ref)->op == RH_IR_constant;
}

rh_range rh_range_here(const rh_facts *facts, rh_ref ref)
{
    const rh_node *node = rh_node_at(facts->graph, ref);
    if (node->op == RH_IR_constant)
        return (rh_range){node->low, node->high};
    return (rh_range){facts->ints[ref].low, facts->ints[ref].high};
}

/* Ranges with nothing in common mean that the code cannot be reached, and then any will do. */
static void intersect(rh_int_facts *known, rh_range range)
{
    if (range.low > range.high || range.low > known->high || range.high < known->low)
        return;
    known->low = (int32_t)rh_larger(known->low, range.low);
    known->high = (int32_t)rh_smaller(known->high, range.high);
}

void rh_define_range(rh_facts *facts, rh_ref ref, rh_range range, bool is_exact)
{
    const rh_node *node = rh_node_at(facts->graph, ref);
    facts->ints[ref] = (rh_int_facts){node->low, node->high, 0, is_exact};
    intersect(&facts->ints[ref], range);
}

static void add_lesson(rh_facts *facts, rh_ref subject, rh_range range, rh_bound bound,
                       bool is_from_branch)
{
    if (is_constant(facts, subject))
        return;
    rh_int_facts *known = &facts->ints[subject];
    RH_APPEND(facts->graph->phase_arena, facts->lessons,
              (rh_lesson){subject, *known, bound, is_from_branch});
    intersect(known, range);
    if (bound.limit)
        known->latest_relation = facts->lessons.count - 1;
}

static void restrict_range(rh_facts *facts, rh_ref subject, rh_range range)
{
    add_lesson(facts, subject, range, (rh_bound){0}, false);
}

static void learn_bound(rh_facts *facts, rh_ref ref, rh_bound bound, bool is_from_branch)
{
    int64_t high = rh_range_here(facts, bound.limit).high + bound.offset;
    int64_t low = rh_range_here(facts, ref).low - bound.offset;
    add_lesson(facts, ref, (rh_range){INT32_MIN, high}, bound, is_from_branch);
    restrict_range(facts, bound.limit, (rh_range){low, INT32_MAX});
}

/* Only a value at one end of a range can be cut out of it. */
static void exclude(rh_facts *facts, rh_ref ref, rh_range excluded)
{
    rh_range range = rh_range_here(facts, ref);
    if (excluded.low == excluded.high && excluded.low == range.low)
        restrict_range(facts, ref, (rh_range){range.low + 1, range.high});
    else if (excluded.low == excluded.high && excluded.low == range.high)
        restrict_range(facts, ref, (rh_range){range.low, range.high - 1});
}

static bool wants_greater_left(rh_condition condition)
{
    return condition == RH_GREATER || condition == RH_GREATER_EQUAL || condition == RH_ABOVE ||
           condition == RH_ABOVE_EQUAL;
}

static bool is_unsigned(rh_condition condition)
{
    return condition == RH_BELOW || condition == RH_BELOW_EQUAL;
}

static bool is_ordering(rh_condition condition)
{
    return condition == RH_LESS || condition == RH_LESS_EQUAL || is_unsigned(condition);
}

static rh_bound bound_for(rh_condition condition, rh_ref right)
{
    return (rh_bound){right, condition == RH_LESS || condition == RH_BELOW ? -1 : 0};
}

void rh_learn(rh_facts *facts, rh_condition condition, rh_ref left, rh_ref right,
              bool is_from_branch)
{
    if (wants_greater_left(condition)) {
        rh_learn(facts, rh_mirrored(condition), right, left, is_from_branch);
    } else if (condition == RH_EQUAL) {
        restrict_range(facts, left, rh_range_here(facts, right));
    } else if (condition == RH_NOT_EQUAL) {
        exclude(facts, left, rh_range_here(facts, right));
    } else if (is_unsigned(condition) && rh_range_here(facts, right).low >= 0) {
        restrict_range(facts, left, (rh_range){0, INT32_MAX});
        learn_bound(facts, left, bound_for(condition, right), is_from_branch);
    } else if (condition == RH_LESS || condition == RH_LESS_EQUAL) {
        learn_bound(facts, left, bound_for(condition, right), is_from_branch);
    }
}

void rh_unlearn(rh_facts *facts, uint32_t count)
{
    while (facts->lessons.count > count) {
        const rh_lesson *lesson = &facts->lessons.items[--facts->lessons.count];
        facts->ints[lesson->subject] = lesson->before;
    }
}

/* If a node adds a constant to something or subtracts one, gives that something and the difference.
 */
static rh_bound as_sum(const rh_graph *graph, const rh_node *node)
{
    bool adds = node->op == RH_IR_add || node->op == RH_IR_add_checked;
    if (!adds && node->op != RH_IR_subtract && node->op != RH_IR_subtract_checked)
        return (rh_bound){0};
    const rh_node *amount = rh_node_at(graph, rh_inputs(graph, node)[1]);
    if (amount->op != RH_IR_constant)
        return (rh_bound){0};
    return (rh_bound){rh_inputs(graph, node)[0], adds ? amount->low : -(int64_t)amount->low};
}

/* The back edges have not been walked yet, so only their checks can vouch that they do not wrap. */
static bool counts_down(const rh_graph *graph, rh_ref ref)
{
    const rh_node *phi = rh_node_at(graph, ref);
    if (phi->op != RH_IR_phi || !rh_block_at(graph, phi->block)->is_loop_header ||
        phi->inputs.count > MOST_BOUNDS)
        return false;
    for (uint32_t i = 1; i < phi->inputs.count; i++) {
        const rh_node *next = rh_node_at(graph, rh_inputs(graph, phi)[i]);
        rh_bound sum = as_sum(graph, next);
        if (sum.limit != ref || sum.offset > 0 || !next->state)
            return false;
    }
    return true;
}

/* What an int's definition says that it cannot exceed. */
static rh_bound bound_by_definition(const rh_facts *facts, rh_ref ref)
{
    const rh_node *node = rh_node_at(facts->graph, ref);
    const rh_ref *inputs = rh_inputs(facts->graph, node);
    if (counts_down(facts->graph, ref))
        return (rh_bound){inputs[0], 0};
    if (node->op == RH_IR_remainder && rh_range_here(facts, inputs[1]).low > 0)
        return (rh_bound){inputs[1], -1};
    if (node->op == RH_IR_and && !is_constant(facts, inputs[1]) &&
        rh_range_here(facts, inputs[1]).low >= 0)
        return (rh_bound){inputs[1], 0};
    return facts->ints[ref].is_exact ? as_sum(facts->graph, node) : (rh_bound){0};
}

/* The latest come first, and the one from its definition last. Returns how many there are. */
static uint32_t list_bounds(const rh_facts *facts, rh_ref ref, bool only_from_branches,
                            rh_bound bounds[MOST_BOUNDS + 1])
{
    uint32_t count = 0;
    uint32_t number = facts->ints[ref].latest_relation;
    for (uint32_t i = 0; number && i < MOST_BOUNDS; i++) {
        const rh_lesson *lesson = &facts->lessons.items[number];
        if (lesson->is_from_branch || !only_from_branches)
            bounds[count++] = lesson->bound;
        number = lesson->before.latest_relation;
    }
    bounds[count] = bound_by_definition(facts, ref);
    return count + (bounds[count].limit != 0);
}

static bool is_within(const rh_facts *facts, rh_ref ref, rh_bound wanted, unsigned steps)
{
    if (ref == wanted.limit)
        return wanted.offset >= 0;
    if (rh_range_here(facts, ref).high <= rh_range_here(facts, wanted.limit).low + wanted.offset)
        return true;
    rh_bound bounds[MOST_BOUNDS + 1];
    uint32_t count = steps ? list_bounds(facts, ref, false, bounds) : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (is_within(facts, bounds[i].limit,
                      (rh_bound){wanted.limit, wanted.offset - bounds[i].offset}, steps - 1))
            return true;
    }
    return false;
}

bool rh_must_hold(const rh_facts *facts, rh_condition condition, rh_ref left, rh_ref right)
{
    if (wants_greater_left(condition))
        return rh_must_hold(facts, rh_mirrored(condition), right, left);
    rh_range l = rh_range_here(facts, left);
    rh_range r = rh_range_here(facts, right);
    if (condition == RH_NOT_EQUAL)
        return l.high < r.low || l.low > r.high;
    return is_ordering(condition) && (!is_unsigned(condition) || l.low >= 0) &&
           is_within(facts, left, bound_for(condition, right), MOST_STEPS);
}

bool rh_is_invariant(const rh_graph *graph, rh_ref ref, rh_block_id header)
{
    rh_block_id block = rh_node_at(graph, ref)->block;
    return !block || rh_block_at(graph, block)->depth < rh_block_at(graph, header)->depth;
}

static rh_bound search_invariant(const rh_facts *facts, rh_ref ref, rh_block_id header,
                                 unsigned steps)
{
    if (rh_is_invariant(facts->graph, ref, header))
        return (rh_bound){ref, 0};
    rh_bound bounds[MOST_BOUNDS + 1] = {0};
    uint32_t count = steps ? list_bounds(facts, ref, true, bounds) : 0;
    for (uint32_t i = 0; i < count; i++) {
        rh_bound found = search_invariant(facts, bounds[i].limit, header, steps - 1);
        if (found.limit)
            return (rh_bound){found.limit, found.offset + bounds[i].offset};
    }
    return (rh_bound){0};
}

rh_bound rh_find_invariant_bound(const rh_facts *facts, rh_ref ref, rh_block_id header)
{
    return search_invariant(facts, ref, header, MOST_STEPS);
}
