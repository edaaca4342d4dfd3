/* Places retains and releases. Earlier passes ignore counts, so this runs late.
 *
 * Once ownership.c has decided which values are owned, each is released where it dies, unless its
 * last use takes the reference over. Each exit lists what is owned there.
 *
 * Needs: no dead code.  Keeps: the control-flow graph. */
#include "tiers/optimizing/ir/liveness.h"
#include "tiers/optimizing/passes/ownership.h"
#include "tiers/optimizing/passes/passes.h"

typedef struct placer {
    rh_graph *graph;
    rh_liveness liveness;
    rh_ref_list buffer;
} placer;

static void insert(placer *p, rh_op op, rh_ref value, rh_block_id block, rh_ref next)
{
    rh_spend(p->graph, RH_COST_NODE);
    rh_insert_node(p->graph, block, next, rh_add_node(p->graph, &(rh_node){.op = op}, &value, 1));
}

static bool is_owned(const placer *p, rh_ref ref)
{
    return rh_node_at(p->graph, ref)->ownership == RH_OWNED;
}

/* Gives a reference to a use: the value's own if it dies here, which adds it to the live set. */
static void supply(placer *p, rh_ref value, rh_block_id block, rh_ref user)
{
    if (is_owned(p, value) && !rh_is_live(&p->liveness.set, value))
        rh_add_use(&p->liveness.set, value);
    else if (rh_may_be_counted(rh_node_at(p->graph, value)))
        insert(p, RH_IR_retain, value, block, user);
}

static void release_members(placer *p, uint32_t first, uint32_t end, rh_block_id block, rh_ref next)
{
    for (uint32_t i = first; i < end; i++) {
        if (is_owned(p, p->liveness.set.members[i]))
            insert(p, RH_IR_release, p->liveness.set.members[i], block, next);
    }
}

static void list_owned(placer *p, rh_ref ref, uint32_t end)
{
    p->buffer.count = 0;
    for (uint32_t i = 0; i < end; i++) {
        if (is_owned(p, p->liveness.set.members[i]))
            RH_APPEND(p->graph->phase_arena, p->buffer, p->liveness.set.members[i]);
    }
    rh_spend(p->graph, RH_COST_SLOT * end + RH_COST_ENTRY * p->buffer.count);
    rh_node_at(p->graph, ref)->owned = rh_add_refs(p->graph, p->buffer.items, p->buffer.count);
}

static void place_at_jump(placer *p, rh_block_id block, rh_ref jump)
{
    rh_graph *graph = p->graph;
    rh_live_set *live = &p->liveness.set;
    rh_block_id target = rh_block_at(graph, block)->successors.items[0];
    uint32_t index = rh_predecessor_index(graph, target, block);
    rh_start_at_top(&p->liveness, target);
    RH_EACH_NODE (phi, graph, target) {
        if (rh_node_at(graph, phi)->op != RH_IR_phi)
            break;
        if (is_owned(p, phi))
            supply(p, rh_inputs(graph, rh_node_at(graph, phi))[index], block, jump);
    }
    uint32_t supplied = live->count;
    RH_EACH_NODE (phi, graph, target) {
        if (rh_node_at(graph, phi)->op != RH_IR_phi)
            break;
        rh_add_use(live, rh_inputs(graph, rh_node_at(graph, phi))[index]);
    }
    release_members(p, supplied, live->count, block, jump);
}

static void place_at_node(placer *p, rh_block_id block, rh_ref ref)
{
    rh_graph *graph = p->graph;
    rh_live_set *live = &p->liveness.set;
    rh_node node = *rh_node_at(graph, ref);
    if (node.ownership == RH_OWNED && !rh_is_live(live, ref))
        insert(p, RH_IR_release, ref, block, node.next);
    rh_remove_live(live, ref);

    bool moves = node.flags & RH_NODE_MOVES;
    /* An earlier view may turn out to be kept by the same input. */
    if (moves && rh_is_live(live, rh_inputs(graph, &node)[0])) {
        moves = false;
        node.flags = rh_node_at(graph, ref)->flags &= ~RH_NODE_MOVES;
    }
    rh_ref moved = moves ? rh_inputs(graph, &node)[0] : 0;
    if (moves)
        rh_add_use(live, moved);
    uint32_t first_dying = live->count;
    /* Whatever it needs beyond the references that it takes. */
    rh_add_state(live, node.state);
    for (uint32_t i = 0; i < node.inputs.count; i++) {
        rh_ref input = rh_inputs(graph, &node)[i];
        rh_ref needed = rh_consumes(&node, i) && is_owned(p, input) ? 0 : input;
        rh_add_use(live, needed);
    }
    uint32_t held = live->count;
    for (uint32_t i = 0; i < node.inputs.count && !moves; i++) {
        if (rh_consumes(&node, i))
            supply(p, rh_inputs(graph, &node)[i], block, ref);
    }
    if (node.state)
        list_owned(p, ref, held);
    if (node.op == RH_IR_return)
        release_members(p, first_dying, held, block, ref);
    else if (!rh_has_trait(&node, RH_ENDS_BLOCK))
        release_members(p, first_dying, held, block, node.next);
    if (node.ownership == RH_OWNED && rh_starts_borrowed(&node))
        insert(p, RH_IR_retain, ref, block, rh_node_at(graph, ref)->next);
}

/* Releases, at the start of each successor, what only the others need. */
static void place_on_edges(placer *p, rh_block_id id)
{
    const rh_block *block = rh_block_at(p->graph, id);
    rh_live_set *live = &p->liveness.set;
    rh_start_at_bottom(&p->liveness, id);
    rh_add_uses(live, rh_node_at(p->graph, block->last));
    p->buffer.count = 0;
    for (uint32_t i = 0; i < live->count; i++) {
        if (is_owned(p, live->members[i]))
            RH_APPEND(p->graph->phase_arena, p->buffer, live->members[i]);
    }
    for (uint32_t i = 0; i < block->successors.count; i++) {
        rh_block_id successor = block->successors.items[i];
        rh_start_at_top(&p->liveness, successor);
        for (uint32_t n = 0; n < p->buffer.count; n++) {
            if (!rh_is_live(live, p->buffer.items[n]))
                insert(p, RH_IR_release, p->buffer.items[n], successor,
                       rh_block_at(p->graph, successor)->first);
        }
    }
}

static void place_in_block(placer *p, rh_block_id block)
{
    rh_ref ref = rh_block_at(p->graph, block)->last;
    rh_start_at_bottom(&p->liveness, block);
    while (ref && rh_node_at(p->graph, ref)->op != RH_IR_phi) {
        rh_ref previous = rh_node_at(p->graph, ref)->previous;
        if (rh_node_at(p->graph, ref)->op == RH_IR_jump)
            place_at_jump(p, block, ref);
        else
            place_at_node(p, block, ref);
        ref = previous;
    }
}

void rh_place_refcounts(rh_job *job)
{
    rh_graph *graph = &job->graph;
    rh_decide_ownership(job);
    placer p = {.graph = graph, .liveness = rh_compute_liveness(graph, true)};
    for (uint32_t i = 0; i < graph->order.count; i++)
        place_in_block(&p, graph->order.items[i]);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        if (rh_block_at(graph, graph->order.items[i])->successors.count > 1)
            place_on_edges(&p, graph->order.items[i]);
    }
}
