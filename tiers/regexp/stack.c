/* Decides what goes on the choice stack, and finds where its top entry is known.
 *
 * A slot's old value is only kept if some choice that may be resumed could go on to read it. Where
 * the top entry is known, a failure is a direct jump. */
#include "tiers/regexp/graph.h"

static rh_slot_set slots_from(uint32_t first, uint32_t count)
{
    rh_slot_set set = 0;
    for (uint32_t slot = first; slot < first + count && slot < 64; slot++)
        set |= (rh_slot_set)1 << slot;
    return set;
}

/* Both counts are of slots from the node's own. */
static uint32_t count_written(const rh_node *node)
{
    if (node->kind == RH_NODE_CLEAR)
        return node->count;
    return node->kind == RH_NODE_SAVE || node->kind == RH_NODE_SET_COUNTER ||
           node->kind == RH_NODE_DECREMENT;
}

static uint32_t count_read(const rh_graph *graph, const rh_node *node)
{
    if (node->kind == RH_NODE_MATCH)
        return 2 * graph->request->group_count;
    if (node->kind == RH_NODE_BACK_REFERENCE)
        return 2;
    return node->kind == RH_NODE_CHECK_ADVANCE || node->kind == RH_NODE_DECREMENT ||
           node->kind == RH_NODE_IF_ABOVE;
}

static rh_slot_set live_at(const rh_graph *graph, uint32_t index)
{
    return index == RH_NO_NODE ? 0 : rh_node_at(graph, index)->live;
}

static void find_live_slots(rh_graph *graph)
{
    for (bool is_stale = true; is_stale;) {
        is_stale = false;
        for (uint32_t i = graph->nodes.count; i-- > 0;) {
            rh_node *node = rh_node_at(graph, i);
            if (!node->predecessors)
                continue;
            rh_slot_set live = live_at(graph, node->next) | live_at(graph, node->other);
            live &= ~slots_from(node->slot, count_written(node));
            live |= slots_from(node->slot, count_read(graph, node));
            is_stale |= node->is_loop_head && live != node->live;
            node->live = live;
        }
    }
}

/* Returns whether a node that this round has passed has changed. */
static bool await(rh_graph *graph, uint32_t from, uint32_t to, rh_slot_set slots)
{
    if (to == RH_NO_NODE)
        return false;
    rh_node *node = rh_node_at(graph, to);
    bool changes = slots & ~node->awaited;
    node->awaited |= slots;
    return changes && to <= from;
}

static void find_awaited_slots(rh_graph *graph)
{
    rh_node *entry = rh_node_at(graph, graph->entry);
    entry->awaited = graph->tries_once ? 0 : entry->live;
    for (bool is_stale = true; is_stale;) {
        is_stale = false;
        for (uint32_t i = 0; i < graph->nodes.count; i++) {
            const rh_node *node = rh_node_at(graph, i);
            if (!node->predecessors)
                continue;
            uint32_t resumed = node->other == RH_NO_NODE ? node->next : node->other;
            rh_slot_set added = node->has_choice ? live_at(graph, resumed) : 0;
            is_stale |= await(graph, i, node->next, node->awaited | added);
            is_stale |= await(graph, i, node->other, node->awaited);
        }
    }
}

static void keep_written_slots(rh_graph *graph, rh_node *keeper, const rh_node *writer)
{
    for (uint32_t slot = writer->slot; slot < writer->slot + count_written(writer); slot++) {
        bool is_wanted = rh_has_slot(keeper->awaited, slot);
        for (uint32_t i = 0; is_wanted && i < keeper->kept.count; i++)
            is_wanted = keeper->kept.items[i] != slot;
        if (is_wanted)
            RH_APPEND(graph->arena, keeper->kept, (uint16_t)slot);
    }
}

/* The end of a lookaround drops the entries of its body, so its start keeps slots for all of them.
 * A negative one has a single entry, which holds those and its choice. */
static void choose_kept_slots(rh_graph *graph)
{
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        rh_node *node = rh_node_at(graph, i);
        bool is_look = node->kind == RH_NODE_LOOK || node->kind == RH_NODE_NEGATIVE_LOOK;
        for (uint32_t j = i; node->predecessors && j <= (is_look ? node->partner : i); j++) {
            if (rh_node_at(graph, j)->predecessors)
                keep_written_slots(graph, node, rh_node_at(graph, j));
        }
    }
}

static bool arrive(rh_graph *graph, uint32_t from, uint32_t to, uint32_t top)
{
    if (to == RH_NO_NODE)
        return false;
    rh_node *node = rh_node_at(graph, to);
    if (node->top == top || node->top == RH_TOP_VARIES)
        return false;
    node->top = node->top == RH_NO_NODE ? top : RH_TOP_VARIES;
    graph->top_varies |= node->top == RH_TOP_VARIES;
    return to <= from;
}

static void find_tops(rh_graph *graph)
{
    rh_node_at(graph, graph->entry)->top = RH_TOP_IS_BOTTOM;
    for (bool is_stale = true; is_stale;) {
        is_stale = false;
        for (uint32_t i = 0; i < graph->nodes.count; i++) {
            const rh_node *node = rh_node_at(graph, i);
            if (node->top == RH_NO_NODE)
                continue;
            uint32_t last = node->kind == RH_NODE_LOOK_END ? node->partner : i;
            const rh_node *pusher = rh_node_at(graph, last);
            is_stale |= arrive(graph, i, node->next, rh_pushes(pusher) ? last : pusher->top);
            is_stale |= arrive(graph, i, node->other, node->top);
        }
    }
}

void rh_plan_stack(rh_graph *graph)
{
    find_live_slots(graph);
    find_awaited_slots(graph);
    choose_kept_slots(graph);
    find_tops(graph);
}
