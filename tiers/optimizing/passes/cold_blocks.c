/* Finds the blocks that should stay out of the way of the rest. They are emitted after it, and
 * their calls and uses do not count when registers are given out.
 *
 * Feedback has no frequencies, so the graph's shape decides. A block is cold if all paths from it
 * throw or reach code that has never run. So is a fallback: a short way round through a generic
 * form, beside another way that has none. That may run often, but the call costs far more than two
 * jumps. A fallback also moves down to just before its join, so that a fast path arrives there
 * first and decides what is in which register.
 *
 * Needs: a graph without reference counts.  Keeps: the nodes and edges.  Changes: the order. */
#include "tiers/optimizing/passes/passes.h"

typedef struct block_facts {
    bool is_doomed;
    bool is_slow;          /* is short, calls a generic form and jumps */
    bool has_fast_arrival; /* some predecessor is not slow */
    rh_block_id join;      /* of a fallback, or of an edge that leads to one */
    rh_block_id next;      /* that has the same join */
    rh_block_id first;     /* whose join this is */
} block_facts;

/* Other transfers, such as a suspension, are how the function usually ends. */
static bool is_rare_exit(const rh_graph *graph, const rh_node *last)
{
    bool follows_throw = last->previous && rh_node_at(graph, last->previous)->op == RH_IR_generic &&
                         rh_node_at(graph, last->previous)->state == last->state;
    return last->op == RH_IR_exit && (last->reason != RH_REASON_transfer || follows_throw);
}

/* The order is walked backwards, so the header of a back edge is not doomed yet, and no loop is. */
static bool is_doomed(const rh_graph *graph, const block_facts *facts, const rh_block *block)
{
    for (uint32_t i = 0; i < block->successors.count; i++) {
        if (!facts[block->successors.items[i]].is_doomed)
            return false;
    }
    return block->successors.count || is_rare_exit(graph, rh_node_at(graph, block->last));
}

static bool is_slow(const rh_graph *graph, rh_block_id id)
{
    enum {
        MOST_NODES = 12,
    };
    uint32_t count = 0;
    bool has_generic = false;
    RH_EACH_NODE (ref, graph, id) {
        if (++count > MOST_NODES)
            return false;
        has_generic = has_generic || rh_node_at(graph, ref)->op == RH_IR_generic;
    }
    return has_generic && rh_node_at(graph, rh_block_at(graph, id)->last)->op == RH_IR_jump;
}

static void find_fallback(const rh_graph *graph, block_facts *facts, rh_block_id id)
{
    const rh_block *block = rh_block_at(graph, id);
    if (rh_node_at(graph, block->last)->op != RH_IR_jump)
        return;
    rh_block_id target = block->successors.items[0];
    if (facts[id].is_slow && facts[target].has_fast_arrival && !facts[target].join &&
        !rh_block_at(graph, target)->is_loop_header)
        facts[id].join = target;
    else if (block->first == block->last)
        facts[id].join = facts[target].join;
    if (facts[id].join) {
        facts[id].next = facts[facts[id].join].first;
        facts[facts[id].join].first = id;
    }
}

static void reorder(rh_graph *graph, const block_facts *facts)
{
    rh_block_id *order = RH_NEW(graph->arena, rh_block_id, graph->order.capacity);
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        rh_block_id id = graph->order.items[i];
        for (rh_block_id moved = facts[id].first; moved; moved = facts[moved].next)
            order[count++] = moved;
        if (!facts[id].join)
            order[count++] = id;
    }
    assert(count == graph->order.count && "each block has one place");
    graph->order.items = order;
}

/* Beside a cold way, even a bare edge is the way to fall through to. */
static void keep_in_line(rh_graph *graph, const rh_block *block)
{
    if (block->is_cold || rh_node_at(graph, block->last)->op != RH_IR_branch)
        return;
    rh_block *one = rh_block_at(graph, block->successors.items[0]);
    rh_block *other = rh_block_at(graph, block->successors.items[1]);
    if (one->is_cold != other->is_cold)
        (one->is_cold ? other : one)->is_aside = false;
}

/* Where neither way of a branch comes next, an edge that leads to what does goes in line. */
static void fall_through_edges(rh_graph *graph)
{
    rh_block_id next = 0;
    for (uint32_t i = graph->order.count; i-- > 0;) {
        rh_block_id id = graph->order.items[i];
        const rh_block *block = rh_block_at(graph, id);
        if (block->is_aside)
            continue;
        const rh_block_id *ways = block->successors.items;
        bool needs_jump = rh_node_at(graph, block->last)->op == RH_IR_branch && ways[0] != next &&
                          ways[1] != next;
        for (int way = 0; needs_jump && way < 2; way++) {
            rh_block *edge = rh_block_at(graph, ways[way]);
            if (edge->is_aside && !edge->is_cold && edge->successors.count == 1 &&
                edge->successors.items[0] == next) {
                edge->is_aside = false;
                needs_jump = false;
            }
        }
        next = id;
    }
}

void rh_move_cold_blocks(rh_job *job)
{
    rh_graph *graph = &job->graph;
    block_facts *facts = RH_NEW(graph->phase_arena, block_facts, graph->blocks.count);
    for (uint32_t i = graph->order.count; i-- > 0;) {
        rh_block_id id = graph->order.items[i];
        const rh_block *block = rh_block_at(graph, id);
        facts[id].is_doomed = is_doomed(graph, facts, block);
        facts[id].is_slow = is_slow(graph, id);
        if (!facts[id].is_slow && block->successors.count == 1)
            facts[block->successors.items[0]].has_fast_arrival = true;
    }
    /* Code that always ends so has no better path to make room for. */
    if (facts[graph->order.items[0]].is_doomed)
        return;
    for (uint32_t i = graph->order.count; i-- > 1;) {
        rh_block_id id = graph->order.items[i];
        rh_block *block = rh_block_at(graph, id);
        find_fallback(graph, facts, id);
        block->is_cold = facts[id].is_doomed || facts[id].join;
        job->counters[RH_COUNTER_cold_blocks] += block->is_cold && !block->is_aside;
        block->is_aside = block->is_aside || block->is_cold;
    }
    for (uint32_t i = 0; i < graph->order.count; i++)
        keep_in_line(graph, rh_block_at(graph, graph->order.items[i]));
    reorder(graph, facts);
    fall_through_edges(graph);
}
