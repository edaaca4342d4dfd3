/* Finds what may come next at each node, and from that which choices the next character decides.
 * Such a choice needs no entry on the stack, since coming back to it could only fail. */
#include "tiers/regexp/graph.h"

static rh_set anything(const rh_graph *graph)
{
    rh_set set = rh_any_character(graph->subject);
    set.has_end = true;
    return set;
}

static rh_set first_units(const rh_graph *graph, const rh_node *node)
{
    rh_set set = node->set;
    if (node->pairs == RH_SOME_PAIRS) {
        set.wide = rh_any_character(graph->subject).wide;
        set.wide_count = 1;
    }
    return set;
}

static rh_set without(const rh_graph *graph, rh_set set, const rh_set *excluded)
{
    rh_set any = rh_any_character(graph->subject);
    for (int i = 0; i < RH_NARROW_WORDS; i++)
        set.narrow[i] &= ~excluded->narrow[i];
    if (any.wide_count && excluded->wide_count == 1 && excluded->wide->first == any.wide->first &&
        excluded->wide->last == any.wide->last)
        set.wide_count = 0;
    return set;
}

static rh_set first_of(const rh_graph *graph, const rh_set *firsts, const rh_node *node,
                       bool is_past_start)
{
    rh_set set;
    switch (node->kind) {
    case RH_NODE_MATCH:
    case RH_NODE_LOOK_END:
    case RH_NODE_STEP_BACK:
    case RH_NODE_BACK_REFERENCE:
        return anything(graph);
    case RH_NODE_CHARACTER:
    case RH_NODE_REPEAT:
        return first_units(graph, node);
    case RH_NODE_RUN:
    case RH_NODE_LAZY_RUN:
        set = first_units(graph, node);
        rh_widen(&set, &firsts[node->next], graph->subject);
        return set;
    case RH_NODE_SPLIT:
    case RH_NODE_IF_ABOVE:
        set = firsts[node->other];
        rh_widen(&set, &firsts[node->next], graph->subject);
        return set;
    case RH_NODE_NOT_BEFORE:
        return without(graph, firsts[node->next], &node->set);
    case RH_NODE_NOT_AFTER:
        return is_past_start && rh_is_start_anchor(graph, node) ? (rh_set){0} : firsts[node->next];
    case RH_NODE_LOOK:
        set = firsts[node->next];
        if (rh_node_at(graph, node->partner)->predecessors)
            rh_restrict(&set, &firsts[rh_node_at(graph, node->partner)->next]);
        return set;
    case RH_NODE_NEGATIVE_LOOK:
        return firsts[node->other];
    default:
        return firsts[node->next];
    }
}

static rh_set *find_firsts(const rh_graph *graph, bool is_past_start)
{
    rh_set *firsts = RH_NEW(graph->arena, rh_set, graph->nodes.count);
    for (bool is_stale = true; is_stale;) {
        is_stale = false;
        for (uint32_t i = graph->nodes.count; i-- > 0;) {
            const rh_node *node = rh_node_at(graph, i);
            if (!node->predecessors)
                continue;
            rh_set before = firsts[i];
            rh_set found = first_of(graph, firsts, node, is_past_start);
            rh_widen(&firsts[i], &found, graph->subject);
            is_stale |= node->is_loop_head && !rh_same_set(&before, &firsts[i]);
        }
    }
    return firsts;
}

static bool is_certain(const rh_graph *graph, const rh_node *node)
{
    switch (node->kind) {
    case RH_NODE_MATCH:
    case RH_NODE_LOOK_END:
        return true;
    case RH_NODE_SPLIT:
        return rh_node_at(graph, node->next)->is_certain ||
               rh_node_at(graph, node->other)->is_certain;
    case RH_NODE_RUN:
    case RH_NODE_LAZY_RUN:
    case RH_NODE_SAVE:
    case RH_NODE_CLEAR:
        return rh_node_at(graph, node->next)->is_certain;
    default:
        return false;
    }
}

static void plan_choice(rh_graph *graph, rh_node *node)
{
    const rh_node *next = rh_node_at(graph, node->next);
    bool may_guard = rh_is_enabled(graph, RH_PASS_GUARDS);
    rh_set all = anything(graph);
    if (node->kind == RH_NODE_SPLIT || node->kind == RH_NODE_NEGATIVE_LOOK) {
        node->is_guarded = may_guard && !rh_same_set(&next->first, &all);
        bool is_decided = node->is_guarded &&
                          !rh_sets_overlap(&next->first, &rh_node_at(graph, node->other)->first);
        node->has_choice = node->kind == RH_NODE_NEGATIVE_LOOK || !(is_decided || next->is_certain);
    } else {
        bool is_decided = may_guard && !rh_sets_overlap(&node->set, &next->first);
        if (is_decided)
            node->kind = RH_NODE_RUN;
        node->has_choice = !is_decided && !(next->is_certain && node->kind == RH_NODE_RUN);
        graph->counters[RH_COUNT_runs]++;
    }
    graph->counters[RH_COUNT_choices_removed] += !node->has_choice;
}

void rh_plan_choices(rh_graph *graph)
{
    const rh_set *firsts = find_firsts(graph, false);
    bool has_anchor = false;
    for (uint32_t i = graph->nodes.count; i-- > 0;) {
        rh_node *node = rh_node_at(graph, i);
        node->first = firsts[i];
        node->is_certain = node->predecessors && is_certain(graph, node);
        has_anchor |= rh_is_start_anchor(graph, node);
    }
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        rh_node *node = rh_node_at(graph, i);
        if (node->predecessors &&
            (node->kind == RH_NODE_SPLIT || node->kind == RH_NODE_RUN ||
             node->kind == RH_NODE_LAZY_RUN || node->kind == RH_NODE_NEGATIVE_LOOK))
            plan_choice(graph, node);
    }
    graph->later_first = (has_anchor ? find_firsts(graph, true) : firsts)[graph->entry];
    bool only_at_start = rh_has_no_character(&graph->later_first) && !graph->later_first.has_end;
    graph->tries_once = only_at_start || (graph->subject & RH_SEARCH_IS_STICKY);
    graph->counters[RH_COUNT_anchored] = has_anchor && only_at_start;
}
