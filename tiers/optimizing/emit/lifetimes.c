/* Numbers the nodes, and finds where each value is used and for how long it lives. */
#include "tiers/optimizing/emit/emitter.h"

typedef struct use {
    rh_ref ref;
    uint32_t position;
} use;

typedef struct use_list {
    RH_VECTOR(use) all;
    const bool *is_wanted; /* by node; NULL if all are */
} use_list;

/* The value is needed in the present block up to a step; see rh_stretch. */
static void extend_life(rh_emitter *e, rh_block_id block, rh_ref ref, uint32_t step)
{
    rh_lifetime *life = &e->lifetimes[ref];
    life->end = life->end > step / 2 ? life->end : step / 2;
    if (!e->stretches_of || !e->stretches_of[ref].is_needed)
        return;
    uint32_t top = e->plans[block].start;
    bool is_made_here = life->start >= top && rh_node_at(e->graph, ref)->op != RH_IR_phi;
    rh_add_stretch(e, ref, is_made_here ? 2 * life->start + 1 : 2 * top, step);
}

/* Backwards, so that each value is met only at its last use in the block. */
static void extend_lives(rh_emitter *e, rh_block_id block)
{
    rh_live_set *live = &e->liveness.set;
    uint32_t extended = 0;
    rh_start_at_bottom(&e->liveness, block);
    for (; extended < live->count; extended++)
        extend_life(e, block, live->members[extended], 2 * e->plans[block].end + 1);
    for (rh_ref ref = rh_block_at(e->graph, block)->last; ref;
         ref = rh_node_at(e->graph, ref)->previous) {
        const rh_node *node = rh_node_at(e->graph, ref);
        /* An edge writes to a phi even if nothing reads it. */
        if (node->op == RH_IR_phi)
            rh_add_use(live, ref);
        else
            rh_add_uses(live, node);
        for (; extended < live->count; extended++)
            extend_life(e, block, live->members[extended], 2 * e->lifetimes[ref].start);
    }
}

static bool is_real_use(const rh_emitter *e, rh_block_id block, const rh_node *node)
{
    return node->op != RH_IR_phi && node->op != RH_IR_release &&
           !rh_block_at(e->graph, block)->is_cold;
}

/* Marks what some node computes with, or what gets to such a node through phis. The rest is only
 * kept for exits and releases, and is as well off in memory. */
static bool *find_wanted(const rh_emitter *e)
{
    const rh_graph *graph = e->graph;
    bool *is_wanted = RH_NEW(e->arena, bool, graph->nodes.count);
    rh_ref_list phis = {0};
    for (uint32_t i = 0; i < graph->order.count; i++) {
        RH_EACH_NODE (ref, graph, graph->order.items[i]) {
            const rh_node *node = rh_node_at(graph, ref);
            if (node->op == RH_IR_phi)
                RH_APPEND(e->arena, phis, ref);
            for (uint32_t n = 0; n < node->inputs.count && is_real_use(e, node->block, node); n++)
                is_wanted[rh_inputs(graph, node)[n]] = true;
        }
    }
    while (phis.count) {
        rh_ref ref = phis.items[--phis.count];
        const rh_node *phi = rh_node_at(graph, ref);
        for (uint32_t n = 0; n < phi->inputs.count && is_wanted[ref]; n++) {
            rh_ref input = rh_inputs(graph, phi)[n];
            if (!is_wanted[input] && rh_node_at(graph, input)->op == RH_IR_phi)
                RH_APPEND(e->arena, phis, input);
            is_wanted[input] = true;
        }
    }
    return is_wanted;
}

static void note_phi_inputs(rh_emitter *e, rh_block_id block, use_list *uses)
{
    rh_block_id target = rh_block_at(e->graph, block)->successors.items[0];
    uint32_t index = rh_predecessor_index(e->graph, target, block);
    bool goes_back = e->plans[target].start != 0;
    if (goes_back)
        e->plans[target].loop_end = e->position;
    RH_EACH_NODE (phi, e->graph, target) {
        if (rh_node_at(e->graph, phi)->op != RH_IR_phi)
            break;
        rh_ref input = rh_inputs(e->graph, rh_node_at(e->graph, phi))[index];
        if (!rh_block_at(e->graph, block)->is_cold && (!uses->is_wanted || uses->is_wanted[phi]))
            RH_APPEND(e->arena, uses->all, (use){input, e->position});
        e->lifetimes[input].feeds = phi;
        /* The back edge writes to its slot. */
        if (goes_back)
            e->lifetimes[phi].end = e->position;
    }
}

static void measure_block(rh_emitter *e, rh_block_id block, use_list *uses)
{
    e->plans[block].start = e->position + 1;
    RH_EACH_NODE (ref, e->graph, block) {
        const rh_node *node = rh_node_at(e->graph, ref);
        e->lifetimes[ref].start = e->lifetimes[ref].end = ++e->position;
        rh_register_set clobbered =
            rh_block_at(e->graph, block)->is_cold ? 0 : rh_clobbered_by(node);
        e->next_call[e->position] = clobbered == RH_ALL_REGISTERS ? e->position : 0;
        e->next_c_call[e->position] = clobbered ? e->position : 0;
        for (uint32_t i = 0; i < node->inputs.count && is_real_use(e, block, node); i++)
            RH_APPEND(e->arena, uses->all, (use){rh_inputs(e->graph, node)[i], e->position});
        if (node->op == RH_IR_jump)
            note_phi_inputs(e, block, uses);
    }
    e->plans[block].end = e->position;
    extend_lives(e, block);
}

static void sort_uses(rh_emitter *e, const use_list *uses)
{
    uint32_t total = 0;
    e->use_positions = RH_NEW(e->arena, uint32_t, uses->all.count);
    for (uint32_t i = 0; i < uses->all.count; i++)
        e->lifetimes[uses->all.items[i].ref].uses_end++;
    for (rh_ref ref = 0; ref < e->graph->nodes.count; ref++) {
        rh_lifetime *life = &e->lifetimes[ref];
        uint32_t count = life->uses_end;
        life->first_use = life->next_use = life->uses_end = total;
        total += count;
    }
    for (uint32_t i = 0; i < uses->all.count; i++)
        e->use_positions[e->lifetimes[uses->all.items[i].ref].uses_end++] =
            uses->all.items[i].position;
}

void rh_measure_lifetimes(rh_emitter *e)
{
    use_list uses = {.is_wanted = e->is_planning ? find_wanted(e) : NULL};
    e->liveness = rh_compute_liveness(e->graph, false);
    e->lifetimes = RH_NEW(e->arena, rh_lifetime, e->graph->nodes.count);
    e->next_call = RH_NEW(e->arena, uint32_t, e->graph->nodes.count + 2);
    e->next_c_call = RH_NEW(e->arena, uint32_t, e->graph->nodes.count + 2);
    rh_start_webs(e);
    for (uint32_t i = 0; i < e->graph->order.count; i++)
        measure_block(e, e->graph->order.items[i], &uses);
    sort_uses(e, &uses);
    rh_coalesce_phis(e);
    e->next_call[e->position + 1] = UINT32_MAX;
    e->next_c_call[e->position + 1] = UINT32_MAX;
    for (; e->position > 0; e->position--) {
        if (!e->next_call[e->position])
            e->next_call[e->position] = e->next_call[e->position + 1];
        if (!e->next_c_call[e->position])
            e->next_c_call[e->position] = e->next_c_call[e->position + 1];
    }
}

void rh_find_deaths(rh_emitter *e)
{
    rh_live_set *live = &e->liveness.set;
    rh_start_at_bottom(&e->liveness, e->block);
    for (rh_ref ref = rh_block_at(e->graph, e->block)->last; ref;
         ref = rh_node_at(e->graph, ref)->previous) {
        const rh_node *node = rh_node_at(e->graph, ref);
        if (!rh_is_live(live, ref))
            e->lifetimes[ref].dies_at = ref;
        rh_remove_live(live, ref);
        if (node->op == RH_IR_phi)
            continue;
        uint32_t surviving = live->count;
        rh_add_uses(live, node);
        for (uint32_t i = surviving; i < live->count; i++)
            e->lifetimes[live->members[i]].dies_at = ref;
    }
}

uint32_t rh_next_use(rh_emitter *e, rh_ref ref)
{
    rh_lifetime *life = &e->lifetimes[ref];
    while (life->next_use < life->uses_end && e->use_positions[life->next_use] <= e->position)
        life->next_use++;
    return life->next_use < life->uses_end ? e->use_positions[life->next_use] : UINT32_MAX;
}

uint32_t rh_distance_to_use(rh_emitter *e, rh_ref ref)
{
    enum {
        BEYOND_LOOP = 1 << 20,
    };
    const rh_lifetime *life = &e->lifetimes[ref];
    uint32_t next = rh_next_use(e, ref);
    const rh_block_plan *loop =
        e->loops.count ? &e->plans[e->loops.items[e->loops.count - 1]] : NULL;
    if (!loop || next <= loop->loop_end)
        return next == UINT32_MAX ? next : next - e->position;
    uint32_t last = life->next_use > life->first_use ? e->use_positions[life->next_use - 1] : 0;
    if (life->start < loop->start && last >= loop->start)
        return loop->loop_end - e->position + last - loop->start;
    return next == UINT32_MAX ? next : next - e->position + BEYOND_LOOP;
}

/* The index of its first use at a position or after it. */
static uint32_t search_uses(const rh_emitter *e, const rh_lifetime *life, uint32_t position)
{
    uint32_t low = life->first_use;
    for (uint32_t high = life->uses_end; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (e->use_positions[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rh_uses rh_uses_between(const rh_emitter *e, rh_ref ref, uint32_t from, uint32_t to)
{
    const rh_lifetime *life = &e->lifetimes[ref];
    uint32_t first = search_uses(e, life, from);
    uint32_t end = to == UINT32_MAX ? life->uses_end : search_uses(e, life, to + 1);
    return first < end ? (rh_uses){e->use_positions[first], end - first} : (rh_uses){UINT32_MAX, 0};
}
