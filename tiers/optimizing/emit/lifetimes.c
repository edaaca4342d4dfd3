/* Numbers the nodes, and finds where each value is used and for how long it lives. */
#include "tiers/optimizing/emit/emitter.h"

typedef struct use {
    rh_ref ref;
    uint32_t position;
} use;

typedef RH_VECTOR(use) use_list;

/* Backwards, so that each value is met only at its last use in the block. */
static void extend_lives(rh_emitter *e, rh_block_id block)
{
    rh_live_set *live = &e->liveness.set;
    uint32_t extended = 0;
    rh_start_at_bottom(&e->liveness, block);
    for (rh_ref ref = rh_block_at(e->graph, block)->last;
         ref && rh_node_at(e->graph, ref)->op != RH_IR_phi;
         ref = rh_node_at(e->graph, ref)->previous) {
        rh_add_uses(live, rh_node_at(e->graph, ref));
        for (; extended < live->count; extended++) {
            uint32_t *end = &e->lifetimes[live->members[extended]].end;
            *end = *end > e->lifetimes[ref].start ? *end : e->lifetimes[ref].start;
        }
    }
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
        RH_APPEND(e->arena, *uses, (use){input, e->position});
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
        e->next_call[e->position] = rh_clobbered_by(node) == RH_ALL_REGISTERS ? e->position : 0;
        if (node->op == RH_IR_phi)
            continue;
        for (uint32_t i = 0; i < node->inputs.count && node->op != RH_IR_release; i++)
            RH_APPEND(e->arena, *uses, (use){rh_inputs(e->graph, node)[i], e->position});
        if (node->op == RH_IR_jump)
            note_phi_inputs(e, block, uses);
    }
    e->plans[block].end = e->position;
    extend_lives(e, block);
}

static void sort_uses(rh_emitter *e, const use_list *uses)
{
    uint32_t total = 0;
    e->use_positions = RH_NEW(e->arena, uint32_t, uses->count);
    for (uint32_t i = 0; i < uses->count; i++)
        e->lifetimes[uses->items[i].ref].uses_end++;
    for (rh_ref ref = 0; ref < e->graph->nodes.count; ref++) {
        rh_lifetime *life = &e->lifetimes[ref];
        uint32_t count = life->uses_end;
        life->first_use = life->next_use = life->uses_end = total;
        total += count;
    }
    for (uint32_t i = 0; i < uses->count; i++)
        e->use_positions[e->lifetimes[uses->items[i].ref].uses_end++] = uses->items[i].position;
}

void rh_measure_lifetimes(rh_emitter *e)
{
    use_list uses = {0};
    e->liveness = rh_compute_liveness(e->graph, false);
    e->lifetimes = RH_NEW(e->arena, rh_lifetime, e->graph->nodes.count);
    e->next_call = RH_NEW(e->arena, uint32_t, e->graph->nodes.count + 2);
    for (uint32_t i = 0; i < e->graph->order.count; i++)
        measure_block(e, e->graph->order.items[i], &uses);
    sort_uses(e, &uses);
    e->next_call[e->position + 1] = UINT32_MAX;
    for (; e->position > 0; e->position--) {
        if (!e->next_call[e->position])
            e->next_call[e->position] = e->next_call[e->position + 1];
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
