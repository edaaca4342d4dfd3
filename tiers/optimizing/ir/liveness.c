#include "tiers/optimizing/ir/liveness.h"

#include <string.h>

void rh_add_state(rh_live_set *set, rh_state_id id)
{
    const rh_graph *graph = set->graph;
    for (; id && set->state_walks[id] != set->walk; id = graph->states.items[id].caller) {
        const rh_state *state = &graph->states.items[id];
        set->state_walks[id] = set->walk;
        for (uint32_t i = 0; i < state->entry_count; i++)
            rh_add_use(set, graph->entries.items[state->first_entry + i].value);
    }
}

void rh_add_uses(rh_live_set *set, const rh_node *node)
{
    const rh_graph *graph = set->graph;
    for (uint32_t i = 0; i < node->inputs.count; i++)
        rh_add_use(set, rh_inputs(graph, node)[i]);
    rh_add_state(set, node->state);
    for (uint32_t i = 0; i < node->owned.count; i++)
        rh_add_use(set, graph->refs.items[node->owned.first + i]);
}

static void start_walk(rh_live_set *set)
{
    set->count = 0;
    set->walk++;
}

void rh_remove_live(rh_live_set *set, rh_ref ref)
{
    if (!rh_is_live(set, ref))
        return;
    rh_ref last = set->members[--set->count];
    set->members[set->places[ref]] = last;
    set->places[last] = set->places[ref];
}

static void add_live_in(rh_liveness *liveness, rh_block_id block)
{
    rh_live_set *set = &liveness->set;
    const rh_ref_list live = liveness->live_in[block];
    if (set->count) {
        for (uint32_t i = 0; i < live.count; i++)
            rh_add_use(set, live.items[i]);
        return;
    }
    uint32_t *places = set->places;
    memcpy(set->members, live.items, live.count * sizeof(rh_ref));
    for (uint32_t i = 0; i < live.count; i++)
        places[live.items[i]] = i;
    set->count = live.count;
}

static void add_phi_inputs(rh_live_set *set, rh_block_id block)
{
    const rh_graph *graph = set->graph;
    if (rh_block_at(graph, block)->successors.count != 1)
        return;
    rh_block_id successor = rh_block_at(graph, block)->successors.items[0];
    uint32_t index = rh_predecessor_index(graph, successor, block);
    RH_EACH_NODE (ref, graph, successor) {
        if (rh_node_at(graph, ref)->op != RH_IR_phi)
            break;
        rh_add_use(set, rh_inputs(graph, rh_node_at(graph, ref))[index]);
    }
}

void rh_start_at_top(rh_liveness *liveness, rh_block_id block)
{
    start_walk(&liveness->set);
    add_live_in(liveness, block);
}

void rh_start_at_bottom(rh_liveness *liveness, rh_block_id id)
{
    const rh_block *block = rh_block_at(liveness->set.graph, id);
    start_walk(&liveness->set);
    for (uint32_t i = 0; i < block->successors.count; i++)
        add_live_in(liveness, block->successors.items[i]);
    add_phi_inputs(&liveness->set, id);
}

typedef struct outside_use {
    rh_block_id block;
    uint32_t next;
} outside_use;

typedef struct analysis {
    rh_graph *graph;
    rh_liveness result;
    RH_VECTOR(outside_use) uses;
    uint32_t *first_use;    /* by node */
    rh_block_id *last_user; /* by node */
} analysis;

/* Of the successors, only the first and the last are tried, which are all of most blocks. */
static bool leads_to(const rh_block *block, rh_block_id target)
{
    uint32_t count = block->successors.count;
    return count &&
           (block->successors.items[0] == target || block->successors.items[count - 1] == target);
}

static void gather_outside_uses(analysis *a, rh_block_id block)
{
    rh_live_set *set = &a->result.set;
    const rh_graph *graph = set->graph;
    start_walk(set);
    add_phi_inputs(set, block);
    RH_EACH_NODE (ref, graph, block) {
        if (rh_node_at(graph, ref)->op != RH_IR_phi)
            rh_add_uses(set, rh_node_at(graph, ref));
    }
    for (uint32_t i = 0; i < set->count; i++) {
        rh_ref used = set->members[i];
        if (rh_node_at(graph, used)->block == block)
            continue;
        /* The walk up from a successor's use will pass through here anyway. */
        bool is_covered = leads_to(rh_block_at(graph, block), a->last_user[used]);
        a->last_user[used] = block;
        if (is_covered)
            continue;
        RH_APPEND(graph->phase_arena, a->uses, (outside_use){block, a->first_use[used]});
        a->first_use[used] = a->uses.count - 1;
    }
}

/* Walks from each use up to the definition. A list that has no room yet only counts. */
static void spread_upwards(analysis *a, rh_ref ref, rh_ref *reached_by, rh_block_id *pending)
{
    const rh_graph *graph = a->result.set.graph;
    uint32_t count = 0;
    reached_by[rh_node_at(graph, ref)->block] = ref;
    for (uint32_t use = a->first_use[ref]; use; use = a->uses.items[use].next) {
        pending[count++] = a->uses.items[use].block;
        reached_by[a->uses.items[use].block] = ref;
    }
    uint32_t reached = 0;
    for (; count; reached++) {
        rh_block_id id = pending[--count];
        const rh_block *block = rh_block_at(graph, id);
        rh_ref_list *live = &a->result.live_in[id];
        if (live->items)
            live->items[live->count] = ref;
        live->count++;
        for (uint32_t i = 0; i < block->predecessors.count; i++) {
            if (reached_by[block->predecessors.items[i]] != ref) {
                reached_by[block->predecessors.items[i]] = ref;
                pending[count++] = block->predecessors.items[i];
            }
        }
    }
    rh_spend(a->graph, RH_COST_LIVE / 2 * reached);
}

static void spread_all(analysis *a, rh_ref *reached_by, rh_block_id *pending)
{
    const rh_graph *graph = a->result.set.graph;
    memset(reached_by, 0, graph->blocks.count * sizeof(*reached_by));
    for (rh_ref ref = 1; ref < graph->nodes.count; ref++) {
        if (a->first_use[ref])
            spread_upwards(a, ref, reached_by, pending);
    }
}

/* A keeper comes before what it keeps, and floating nodes are in no block. */
static void link_keepers(rh_live_set *set, bool only_counted)
{
    const rh_graph *graph = set->graph;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        RH_EACH_NODE (ref, graph, graph->order.items[i]) {
            const rh_node *node = rh_node_at(graph, ref);
            bool belongs = !only_counted || node->ownership >= RH_BORROWED;
            set->next_added[ref] = set->first_added[node->keeper];
            set->first_added[ref] = belongs ? ref : set->next_added[ref];
        }
    }
}

rh_liveness rh_compute_liveness(rh_graph *graph, bool only_counted)
{
    rh_arena *arena = graph->phase_arena;
    analysis a = {
        .graph = graph,
        .result.live_in = RH_NEW(arena, rh_ref_list, graph->blocks.count),
        .result.set = {.graph = graph,
                       .members = RH_NEW(arena, rh_ref, graph->nodes.count),
                       .places = RH_NEW(arena, uint32_t, graph->nodes.count),
                       .state_walks = RH_NEW(arena, uint32_t, graph->states.count),
                       .first_added = RH_NEW(arena, rh_ref, graph->nodes.count),
                       .next_added = RH_NEW(arena, rh_ref, graph->nodes.count)},
        .first_use = RH_NEW(arena, uint32_t, graph->nodes.count),
        .last_user = RH_NEW(arena, rh_block_id, graph->nodes.count),
    };
    link_keepers(&a.result.set, only_counted);
    RH_APPEND(arena, a.uses, (outside_use){0, 0});
    for (uint32_t i = graph->order.count; i > 0; i--)
        gather_outside_uses(&a, graph->order.items[i - 1]);
    rh_ref *reached_by = RH_NEW(arena, rh_ref, graph->blocks.count);
    rh_block_id *pending = RH_NEW(arena, rh_block_id, graph->blocks.count);
    /* In a large function these lists are most of the memory, so they are measured first. */
    spread_all(&a, reached_by, pending);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        rh_ref_list *live = &a.result.live_in[graph->order.items[i]];
        *live = (rh_ref_list){RH_NEW(arena, rh_ref, live->count), 0, live->count};
    }
    spread_all(&a, reached_by, pending);
    return a.result;
}
