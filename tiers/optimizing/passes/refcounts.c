/* Places retains and releases. Earlier passes ignore counts, so this runs late.
 *
 * A value that is loaded from the heap is borrowed from whatever it was reached from, which is then
 * kept alive for as long as the value is. It rests on the kinds of memory that were read on the
 * way, and takes a reference of its own only if it is live across a store to one of those, or
 * across a call. An owned value is released where it dies, unless its last use takes the reference
 * over. Each exit lists what is owned there.
 *
 * Needs: no dead code.  Keeps: the control-flow graph. */
#include "tiers/optimizing/ir/liveness.h"
#include "tiers/optimizing/passes/passes.h"

typedef struct placer {
    rh_job *job;
    rh_graph *graph;
    rh_liveness liveness;
    uint32_t *exposures; /* the rh_memory bits that lose references while it is live */
    uint32_t *rests_on;  /* for one that is borrowed: the bits of those that keep it alive */
    bool *input_dies;    /* for an unbox or expect */
    rh_ref_list buffer;
} placer;

/* The first input that it may have been reached from. */
static rh_ref source_of(const rh_graph *graph, const rh_node *node)
{
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        if (rh_node_at(graph, rh_inputs(graph, node)[i])->ownership >= RH_BORROWED)
            return rh_inputs(graph, node)[i];
    }
    return 0;
}

/* A phi is taken to be pinned until one of its inputs is found not to be. Returns whether the
 * node's ownership has changed. */
static bool classify(const rh_graph *graph, rh_node *node)
{
    uint8_t before = node->ownership;
    rh_ref source = source_of(graph, node);
    if (node->representation == RH_WORD) {
        node->keeper = source;
        node->ownership = source ? RH_BORROWED : RH_UNCOUNTED;
    } else if (!rh_may_be_counted(node)) {
        node->ownership = RH_UNCOUNTED;
    } else if ((node->flags & RH_NODE_LASTING) ||
               ((rh_ops[node->op].gives == RH_GIVES_MERGED || rh_is_view(node)) && !source)) {
        node->ownership = RH_PINNED;
    } else {
        node->ownership = rh_starts_borrowed(node) ? RH_BORROWED : RH_OWNED;
    }
    return node->ownership != before;
}

static void classify_all(const rh_graph *graph)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < graph->order.count; i++) {
            RH_EACH_NODE (ref, graph, graph->order.items[i])
                has_changed |= classify(graph, rh_node_at(graph, ref));
        }
    }
}

/* Nothing is overwritten in constant memory, so an access that says so has not told its kind. The
 * host's lookups give addresses in memory of any kind. */
static uint32_t memories_of(const rh_node *access)
{
    bool is_vague = access->aux == RH_MEMORY_OTHER ||
                    (access->aux == RH_MEMORY_CONSTANT && access->op == RH_IR_replace);
    return is_vague ? UINT32_MAX : 1u << access->aux;
}

static void expose_live_values(placer *p, const rh_node *node)
{
    uint32_t memories = node->op == RH_IR_replace ? memories_of(node) : UINT32_MAX;
    rh_spend(p->graph, RH_COST_SLOT * p->liveness.set.count);
    for (uint32_t i = 0; i < p->liveness.set.count; i++)
        p->exposures[p->liveness.set.members[i]] |= memories;
}

static void find_exposed(placer *p, rh_block_id block)
{
    rh_live_set *live = &p->liveness.set;
    rh_start_at_bottom(&p->liveness, block);
    for (rh_ref ref = rh_block_at(p->graph, block)->last; ref;
         ref = rh_node_at(p->graph, ref)->previous) {
        const rh_node *node = rh_node_at(p->graph, ref);
        rh_remove_live(live, ref);
        if (node->op == RH_IR_phi)
            continue;
        if (rh_is_view(node))
            p->input_dies[ref] = !rh_is_live(live, rh_inputs(p->graph, node)[0]);
        /* A call needs its arguments and its state until it is over. Others are done with their
         * inputs before they release anything. */
        rh_add_state(live, node->state);
        if (node->op != RH_IR_call && rh_may_drop_owners(node))
            expose_live_values(p, node);
        rh_add_uses(live, node);
        if (node->op == RH_IR_call)
            expose_live_values(p, node);
    }
}

/* The owned node that keeps a value alive, if there is one. */
static rh_ref root_of(const rh_graph *graph, rh_ref ref)
{
    const rh_node *node = rh_node_at(graph, ref);
    return node->ownership == RH_OWNED ? ref : node->keeper;
}

static void settle_ownership(placer *p, rh_ref ref)
{
    rh_node *node = rh_node_at(p->graph, ref);
    rh_ref source = source_of(p->graph, node);
    bool views_owned = rh_is_view(node) && rh_node_at(p->graph, source)->ownership == RH_OWNED;
    if (views_owned && p->input_dies[ref]) {
        node->flags |= RH_NODE_MOVES;
        node->ownership = node->ownership == RH_BORROWED ? RH_OWNED : node->ownership;
    }
    if (node->ownership != RH_BORROWED)
        return;
    /* What views an owned value rests on nothing, and is safe wherever that is kept. */
    p->rests_on[ref] = p->rests_on[source] |
                       (rh_ops[node->op].gives == RH_GIVES_LOADED && node->representation != RH_WORD
                            ? memories_of(node)
                            : 0);
    bool must_own =
        (p->exposures[ref] & p->rests_on[ref]) || !rh_is_enabled(p->job, RH_PASS_BORROWING);
    if (must_own && node->representation != RH_WORD) {
        node->ownership = RH_OWNED;
        p->rests_on[ref] = 0;
        return;
    }
    node->keeper = root_of(p->graph, source);
    p->job->counters[RH_COUNTER_values_borrowed] += node->representation != RH_WORD;
}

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
            RH_APPEND(p->graph->arena, p->buffer, p->liveness.set.members[i]);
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
            RH_APPEND(p->graph->arena, p->buffer, live->members[i]);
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
    placer p = {.job = job,
                .graph = graph,
                .exposures = RH_NEW(graph->arena, uint32_t, graph->nodes.count),
                .rests_on = RH_NEW(graph->arena, uint32_t, graph->nodes.count),
                .input_dies = RH_NEW(graph->arena, bool, graph->nodes.count)};
    classify_all(graph);
    p.liveness = rh_compute_liveness(graph, true);
    for (uint32_t i = 0; i < graph->order.count; i++)
        find_exposed(&p, graph->order.items[i]);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        RH_EACH_NODE (ref, graph, graph->order.items[i])
            settle_ownership(&p, ref);
    }
    p.liveness = rh_compute_liveness(graph, true);
    for (uint32_t i = 0; i < graph->order.count; i++)
        place_in_block(&p, graph->order.items[i]);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        if (rh_block_at(graph, graph->order.items[i])->successors.count > 1)
            place_on_edges(&p, graph->order.items[i]);
    }
}
