/* Coalesces phis: puts a phi and its inputs in one web, unless two of them are ever live at once.
 * The members of a web share their spill slots and prefer one register, so that an edge has nothing
 * to move. Webs are merged as the bundles of IonMonkey's and regalloc2's allocators are. */
#include "tiers/optimizing/emit/emitter.h"

typedef struct coalescer {
    rh_emitter *e;
    /* Comparing two webs takes as long as they are. Once this is used up, the rest stay apart. */
    int64_t steps_left;
} coalescer;

static bool is_phi(const rh_emitter *e, rh_ref ref)
{
    return rh_node_at(e->graph, ref)->op == RH_IR_phi;
}

void rh_start_webs(rh_emitter *e)
{
    const rh_graph *graph = e->graph;
    if (!rh_is_enabled(e->job, RH_PASS_COALESCING))
        return;
    e->stretches_of = RH_NEW(e->arena, rh_stretch_list, graph->nodes.count);
    RH_APPEND(e->arena, e->stretches, (rh_stretch){0}); /* takes number zero */
    for (uint32_t i = 0; i < graph->order.count; i++) {
        for (rh_ref ref = rh_block_at(graph, graph->order.items[i])->first; is_phi(e, ref);
             ref = rh_node_at(graph, ref)->next) {
            const rh_node *phi = rh_node_at(graph, ref);
            e->stretches_of[ref].is_needed = true;
            for (uint32_t n = 0; n < phi->inputs.count; n++)
                e->stretches_of[rh_inputs(graph, phi)[n]].is_needed = true;
        }
    }
}

/* Joins it to the last one if they touch. */
static void append_stretch(rh_emitter *e, rh_stretch_list *list, uint32_t index)
{
    rh_stretch *last = &e->stretches.items[list->last];
    rh_stretch *added = &e->stretches.items[index];
    if (list->last && last->to + 1 >= added->from) {
        last->to = last->to > added->to ? last->to : added->to;
        return;
    }
    *(list->last ? &last->next : &list->first) = index;
    added->next = 0;
    list->last = index;
}

void rh_add_stretch(rh_emitter *e, rh_ref ref, uint32_t from, uint32_t to)
{
    RH_APPEND(e->arena, e->stretches, (rh_stretch){from, to, 0});
    append_stretch(e, &e->stretches_of[ref], e->stretches.count - 1);
    if (e->stretches_of[ref].last != e->stretches.count - 1)
        e->stretches.count--;
}

static rh_ref web_of(const rh_emitter *e, rh_ref ref)
{
    while (e->lifetimes[ref].web != ref)
        ref = e->lifetimes[ref].web = e->lifetimes[e->lifetimes[ref].web].web;
    return ref;
}

static bool overlap(coalescer *c, uint32_t one, uint32_t other)
{
    const rh_stretch *stretches = c->e->stretches.items;
    for (; one && other; c->steps_left--) {
        if (stretches[one].to < stretches[other].from)
            one = stretches[one].next;
        else if (stretches[other].to < stretches[one].from)
            other = stretches[other].next;
        else
            return true;
    }
    return false;
}

static rh_stretch_list merge_stretches(coalescer *c, uint32_t one, uint32_t other)
{
    const rh_stretch *stretches = c->e->stretches.items;
    rh_stretch_list merged = {.is_needed = true};
    for (; one || other; c->steps_left--) {
        uint32_t *earlier =
            !other || (one && stretches[one].from < stretches[other].from) ? &one : &other;
        uint32_t taken = *earlier;
        *earlier = stretches[taken].next;
        append_stretch(c->e, &merged, taken);
    }
    return merged;
}

static void try_unite(coalescer *c, rh_ref phi, rh_ref input)
{
    rh_emitter *e = c->e;
    rh_ref kept = web_of(e, phi);
    rh_ref added = web_of(e, input);
    uint32_t one = e->stretches_of[kept].first;
    uint32_t other = e->stretches_of[added].first;
    if (kept == added || c->steps_left < 0 || overlap(c, one, other))
        return;
    e->stretches_of[kept] = merge_stretches(c, one, other);
    e->lifetimes[added].web = kept;
    e->job->counters[RH_COUNTER_phi_inputs_coalesced]++;
}

static void coalesce_edge(coalescer *c, rh_block_id from)
{
    const rh_graph *graph = c->e->graph;
    rh_block_id to = rh_block_at(graph, from)->successors.items[0];
    uint32_t index = rh_predecessor_index(graph, to, from);
    for (rh_ref ref = rh_block_at(graph, to)->first; is_phi(c->e, ref);
         ref = rh_node_at(graph, ref)->next) {
        rh_ref input = rh_inputs(graph, rh_node_at(graph, ref))[index];
        if (!rh_is_floating(rh_node_at(graph, input)))
            try_unite(c, ref, input);
    }
}

/* Backwards, so that a loop's own edges have their choice before the one that enters it. */
static void coalesce_edges(coalescer *c, bool are_cold)
{
    const rh_graph *graph = c->e->graph;
    for (uint32_t i = graph->order.count; i-- > 0;) {
        const rh_block *block = rh_block_at(graph, graph->order.items[i]);
        if (block->is_cold == are_cold && rh_node_at(graph, block->last)->op == RH_IR_jump)
            coalesce_edge(c, graph->order.items[i]);
    }
}

void rh_coalesce_phis(rh_emitter *e)
{
    enum {
        STEPS_PER_NODE = 100,
    };
    uint32_t count = e->graph->nodes.count;
    for (rh_ref ref = 0; ref < count; ref++) {
        e->lifetimes[ref].web = ref;
        e->lifetimes[ref].web_end = e->lifetimes[ref].end;
    }
    if (!e->stretches_of)
        return;
    coalescer c = {e, (int64_t)count * STEPS_PER_NODE};
    coalesce_edges(&c, false);
    coalesce_edges(&c, true);
    for (rh_ref ref = 0; ref < count; ref++) {
        rh_lifetime *life = &e->lifetimes[ref];
        life->web = web_of(e, ref);
        if (e->lifetimes[life->web].web_end < life->end)
            e->lifetimes[life->web].web_end = life->end;
    }
}
