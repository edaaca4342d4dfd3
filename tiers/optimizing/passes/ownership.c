/* Decides which values own a reference, and which borrow one.
 *
 * A value that is loaded from the heap is borrowed from whatever it was reached from, which is then
 * kept alive for as long as the value is. It rests on the kinds of memory that were read on the
 * way, and takes a reference of its own only if it is live across a store to one of those, or
 * across a call. */
#include "tiers/optimizing/passes/ownership.h"

#include <stdlib.h>

#include "tiers/optimizing/ir/liveness.h"

enum {
    STEPS_IN_UNIT = 8, /* up the dominator tree, for rh_spend */
};

/* What the back edges of a loop have been found to bring to a phi. */
typedef struct phi_guess {
    uint32_t rests_on;
    bool must_own;
} phi_guess;

/* What a node is before it is settled. */
typedef struct start {
    uint8_t ownership;
    uint8_t flags;
    rh_ref keeper;
} start;

typedef struct judge {
    rh_job *job;
    rh_graph *graph;
    rh_liveness liveness;
    uint32_t *exposures; /* the rh_memory bits that lose references while it is live */
    uint32_t *rests_on;  /* for one that is borrowed: the bits of those that keep it alive */
    bool *input_dies;    /* for an unbox or expect */
    phi_guess *guesses;
    rh_ref_list loop_phis; /* that borrow */
    uint32_t borrowed_count;
} judge;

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

static void expose_live_values(judge *j, const rh_node *node)
{
    uint32_t memories = node->op == RH_IR_replace ? memories_of(node) : UINT32_MAX;
    rh_spend(j->graph, RH_COST_SLOT * j->liveness.set.count);
    for (uint32_t i = 0; i < j->liveness.set.count; i++)
        j->exposures[j->liveness.set.members[i]] |= memories;
}

static void find_exposed(judge *j, rh_block_id block)
{
    rh_live_set *live = &j->liveness.set;
    rh_start_at_bottom(&j->liveness, block);
    for (rh_ref ref = rh_block_at(j->graph, block)->last; ref;
         ref = rh_node_at(j->graph, ref)->previous) {
        const rh_node *node = rh_node_at(j->graph, ref);
        rh_remove_live(live, ref);
        if (node->op == RH_IR_phi)
            continue;
        if (rh_is_view(node))
            j->input_dies[ref] = !rh_is_live(live, rh_inputs(j->graph, node)[0]);
        /* A call needs its arguments and its state until it is over. Others are done with their
         * inputs before they release anything. */
        rh_add_state(live, node->state);
        if (node->op != RH_IR_call && rh_may_drop_owners(node))
            expose_live_values(j, node);
        rh_add_uses(live, node);
        if (node->op == RH_IR_call)
            expose_live_values(j, node);
    }
}

/* The owned node that keeps a value alive, if there is one. */
static rh_ref root_of(const rh_graph *graph, rh_ref ref)
{
    const rh_node *node = rh_node_at(graph, ref);
    return node->ownership == RH_OWNED ? ref : node->keeper;
}

static bool comes_before(rh_graph *graph, rh_ref ref, rh_block_id block)
{
    rh_block_id home = rh_node_at(graph, ref)->block;
    rh_spend(graph, (uint64_t)abs((int)rh_block_at(graph, block)->depth -
                                  (int)rh_block_at(graph, home)->depth) /
                        STEPS_IN_UNIT);
    return home != block && rh_common_dominator(graph, home, block) == home;
}

/* A phi borrows if none of its inputs has a reference to hand over, and one keeper will do for them
 * all. Of a loop's it knows only the first, and what the others have been found to rest on. */
static void settle_phi(judge *j, rh_ref ref)
{
    rh_graph *graph = j->graph;
    rh_node *phi = rh_node_at(graph, ref);
    uint32_t count = rh_block_at(graph, phi->block)->is_loop_header ? 1 : phi->inputs.count;
    uint32_t rests_on = j->guesses[ref].rests_on;
    rh_ref keeper = 0;
    bool must_own = j->guesses[ref].must_own || !rh_is_enabled(j->job, RH_PASS_BORROWING);
    for (uint32_t i = 0; i < count && !must_own; i++) {
        rh_ref input = rh_inputs(graph, phi)[i];
        rh_ref root = root_of(graph, input);
        must_own = root == input || (root && keeper && root != keeper);
        keeper = root ? root : keeper;
        rests_on |= j->rests_on[input];
    }
    if (must_own || (j->exposures[ref] & rests_on) ||
        (keeper && !comes_before(graph, keeper, phi->block)))
        return;
    phi->ownership = RH_BORROWED;
    phi->keeper = keeper;
    j->rests_on[ref] = rests_on;
    j->borrowed_count++;
}

static void settle_ownership(judge *j, rh_ref ref)
{
    rh_node *node = rh_node_at(j->graph, ref);
    if (node->op == RH_IR_phi && node->ownership == RH_OWNED) {
        settle_phi(j, ref);
        return;
    }
    rh_ref source = source_of(j->graph, node);
    bool views_owned = rh_is_view(node) && rh_node_at(j->graph, source)->ownership == RH_OWNED;
    if (views_owned && j->input_dies[ref]) {
        node->flags |= RH_NODE_MOVES;
        node->ownership = node->ownership == RH_BORROWED ? RH_OWNED : node->ownership;
    }
    if (node->ownership != RH_BORROWED)
        return;
    /* What views an owned value rests on nothing, and is safe wherever that is kept. */
    j->rests_on[ref] = j->rests_on[source] |
                       (rh_ops[node->op].gives == RH_GIVES_LOADED && node->representation != RH_WORD
                            ? memories_of(node)
                            : 0);
    bool must_own =
        (j->exposures[ref] & j->rests_on[ref]) || !rh_is_enabled(j->job, RH_PASS_BORROWING);
    if (must_own && node->representation != RH_WORD) {
        node->ownership = RH_OWNED;
        j->rests_on[ref] = 0;
        return;
    }
    node->keeper = root_of(j->graph, source);
    j->borrowed_count += node->representation != RH_WORD;
}

/* Whether what the back edges bring is as the phi took it to be. If not, the guess is mended. */
static bool has_guessed_right(judge *j, rh_ref ref)
{
    const rh_node *phi = rh_node_at(j->graph, ref);
    phi_guess *guess = &j->guesses[ref];
    for (uint32_t i = 1; i < phi->inputs.count; i++) {
        rh_ref input = rh_inputs(j->graph, phi)[i];
        rh_ref root = root_of(j->graph, input);
        guess->must_own |= root == input || (root && root != phi->keeper);
        guess->rests_on |= j->rests_on[input];
    }
    return !guess->must_own && !(guess->rests_on & ~j->rests_on[ref]);
}

/* Returns false if it has to be done again. With `is_wary`, no loop's phi borrows. */
static bool try_settling(judge *j, bool is_wary)
{
    rh_graph *graph = j->graph;
    j->loop_phis.count = 0;
    j->borrowed_count = 0;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        bool is_header = rh_block_at(graph, graph->order.items[i])->is_loop_header;
        RH_EACH_NODE (ref, graph, graph->order.items[i]) {
            rh_node *node = rh_node_at(graph, ref);
            bool is_loop_phi =
                is_header && node->op == RH_IR_phi && node->representation != RH_WORD;
            j->guesses[ref].must_own |= is_wary && is_loop_phi;
            settle_ownership(j, ref);
            if (is_loop_phi && node->ownership == RH_BORROWED)
                RH_APPEND(graph->phase_arena, j->loop_phis, ref);
        }
    }
    bool is_settled = true;
    for (uint32_t i = 0; i < j->loop_phis.count; i++)
        is_settled &= has_guessed_right(j, j->loop_phis.items[i]);
    return is_settled;
}

static void settle_all(judge *j)
{
    enum {
        HOPEFUL_TRIES = 3,
    };
    rh_graph *graph = j->graph;
    uint32_t count = graph->nodes.count;
    start *starts = RH_NEW(graph->phase_arena, start, count);
    for (rh_ref ref = 1; ref < count; ref++) {
        const rh_node *node = rh_node_at(graph, ref);
        starts[ref] = (start){node->ownership, node->flags, node->keeper};
    }
    for (int tries = 0; !try_settling(j, tries >= HOPEFUL_TRIES); tries++) {
        for (rh_ref ref = 1; ref < count; ref++) {
            rh_node *node = rh_node_at(graph, ref);
            node->ownership = starts[ref].ownership;
            node->flags = starts[ref].flags;
            node->keeper = starts[ref].keeper;
            j->rests_on[ref] = 0;
        }
    }
    j->job->counters[RH_COUNTER_values_borrowed] += j->borrowed_count;
}

void rh_decide_ownership(rh_job *job)
{
    rh_graph *graph = &job->graph;
    judge j = {.job = job,
               .graph = graph,
               .exposures = RH_NEW(graph->phase_arena, uint32_t, graph->nodes.count),
               .rests_on = RH_NEW(graph->phase_arena, uint32_t, graph->nodes.count),
               .input_dies = RH_NEW(graph->phase_arena, bool, graph->nodes.count),
               .guesses = RH_NEW(graph->phase_arena, phi_guess, graph->nodes.count)};
    classify_all(graph);
    j.liveness = rh_compute_liveness(graph, true);
    for (uint32_t i = 0; i < graph->order.count; i++)
        find_exposed(&j, graph->order.items[i]);
    settle_all(&j);
}
