/* Decides which values a join or a loop has in registers when it starts. */
#include "tiers/optimizing/emit/emitter.h"

enum {
    /* How many registers are left for the work in between, by a phi and by any other value. */
    FREE_BESIDE_PHI = 1,
    FREE_BESIDE_OTHER = 3,
};

typedef struct planner {
    rh_emitter *e;
    rh_assignment *entry;
    rh_block_id target;
    uint32_t index; /* of the present block among its predecessors */
} planner;

static void put(planner *p, rh_register reg, rh_half half, bool is_unsaved)
{
    p->entry->occupants[reg] = half;
    p->entry->occupied |= RH_REGISTER_BIT(reg);
    p->entry->unsaved |= is_unsaved ? RH_REGISTER_BIT(reg) : 0;
    if (p->e->is_planning)
        p->e->home_of[rh_web_half(p->e, half)] = reg;
}

static rh_register_set only(rh_register reg)
{
    return reg == RH_NO_REGISTER ? 0 : RH_REGISTER_BIT(reg);
}

static rh_register_set preferring(rh_register_set among, rh_register_set better)
{
    return among & better ? among & better : among;
}

/* Gives each half a free register, from `allowed` and if possible from `better`. */
static void offer_registers(planner *p, rh_ref ref, rh_register_set allowed, rh_register_set better)
{
    rh_emitter *e = p->e;
    const rh_node *node = rh_node_at(e->graph, ref);
    bool is_phi = node->block == p->target;
    for (rh_half half = 2 * ref; half < 2 * ref + rh_half_count(node); half++) {
        rh_register_set available = rh_registers_for(e, half) & ~p->entry->occupied;
        if (__builtin_popcountll(available) <= (is_phi ? FREE_BESIDE_PHI : FREE_BESIDE_OTHER) ||
            !(available & allowed))
            return;
        rh_half source = is_phi ? rh_incoming_half(e, half, p->index) : half;
        available = preferring(available & allowed, better);
        available = preferring(available, only(e->register_of[source]));
        available = preferring(available, only(e->home_of[rh_web_half(e, half)]));
        put(p, rh_first_register(preferring(available, ~e->now.occupied)), half, is_phi);
    }
}

static rh_ref first_phi(const planner *p)
{
    rh_ref ref = rh_block_at(p->e->graph, p->target)->first;
    return rh_node_at(p->e->graph, ref)->op == RH_IR_phi ? ref : 0;
}

static rh_ref next_phi(const planner *p, rh_ref phi)
{
    rh_ref ref = rh_node_at(p->e->graph, phi)->next;
    return rh_node_at(p->e->graph, ref)->op == RH_IR_phi ? ref : 0;
}

typedef struct candidate {
    rh_ref ref;
    uint32_t weight;
    uint32_t first_use;
} candidate;

/* The heaviest first. There can be no use for more of them than there are registers. */
typedef struct ranking {
    uint32_t count;
    candidate items[RH_REGISTER_COUNT];
} ranking;

/* A phi in memory is stored as well as loaded, and must have its input moved there. */
static void rank(planner *p, ranking *ranked, rh_ref ref, uint32_t limit)
{
    enum {
        PHI_WEIGHT = 3,
    };
    rh_uses uses = rh_uses_between(p->e, ref, p->e->plans[p->target].start, limit);
    bool is_phi = rh_node_at(p->e->graph, ref)->block == p->target;
    uint32_t weight = p->e->is_planning ? uses.count + (is_phi ? PHI_WEIGHT : 0) : 1;
    if (!uses.count ||
        (ranked->count == RH_REGISTER_COUNT && ranked->items[ranked->count - 1].weight >= weight))
        return;
    uint32_t place = ranked->count < RH_REGISTER_COUNT ? ranked->count++ : ranked->count - 1;
    for (; place && ranked->items[place - 1].weight < weight; place--)
        ranked->items[place] = ranked->items[place - 1];
    ranked->items[place] = (candidate){ref, weight, uses.first};
}

/* Everything from outside is saved before a loop, so that losing a register in it costs no store.
 * The registers go to what the loop uses most before its first call of script. Round a call of C,
 * only those that C keeps are of use. */
static void plan_loop(planner *p)
{
    rh_emitter *e = p->e;
    const rh_block_plan *plan = &e->plans[p->target];
    uint32_t call = e->next_call[plan->start];
    uint32_t c_call = e->is_planning ? e->next_c_call[plan->start] : UINT32_MAX;
    uint32_t limit = call < plan->loop_end ? call : plan->loop_end;
    ranking ranked;
    ranked.count = 0;
    for (rh_ref phi = first_phi(p); phi; phi = next_phi(p, phi))
        rank(p, &ranked, phi, limit);
    for (uint32_t i = 0; i < e->liveness.set.count; i++)
        rank(p, &ranked, e->liveness.set.members[i], limit);
    bool calls_only_c = c_call < plan->loop_end && call > plan->loop_end;
    for (uint32_t i = 0; i < ranked.count; i++)
        offer_registers(p, ranked.items[i].ref,
                        ranked.items[i].first_use > c_call ? RH_C_SAVED_REGISTERS
                                                           : RH_ALL_REGISTERS,
                        calls_only_c ? RH_C_SAVED_REGISTERS : 0);
}

/* Whether a value will be used again before a call takes its register. If not, the other edges need
 * not load it. */
static bool is_used_in_time(const planner *p, rh_ref ref, rh_register reg)
{
    const rh_emitter *e = p->e;
    const uint32_t *next_call = RH_C_SAVED_REGISTERS >> reg & 1 ? e->next_call : e->next_c_call;
    uint32_t start = e->plans[p->target].start;
    if (rh_uses_between(e, ref, start, next_call[start]).count)
        return true;
    if (!e->loops.count)
        return false;
    const rh_block_plan *loop = &e->plans[e->loops.items[e->loops.count - 1]];
    return start <= loop->loop_end && next_call[start] > loop->loop_end &&
           rh_register_in(loop->entry, 2 * ref) != RH_NO_REGISTER;
}

/* Values stay where the first edge has them. */
static void plan_join(planner *p)
{
    rh_emitter *e = p->e;
    uint32_t start = e->plans[p->target].start;
    for (rh_register_set rest = e->now.occupied; rest; rest &= rest - 1) {
        rh_register reg = rh_first_register(rest);
        rh_half half = e->now.occupants[reg];
        bool is_unsaved = e->now.unsaved >> reg & 1;
        if (rh_is_live(&e->liveness.set, half / 2) &&
            (is_unsaved || !e->is_planning || is_used_in_time(p, half / 2, reg)))
            put(p, reg, half, is_unsaved);
    }
    for (rh_ref phi = first_phi(p); phi; phi = next_phi(p, phi)) {
        if (rh_uses_between(e, phi, start, e->next_call[start]).count)
            offer_registers(p, phi, RH_ALL_REGISTERS, 0);
    }
}

rh_assignment *rh_plan_entry(rh_emitter *e, rh_block_id target, uint32_t index)
{
    planner p = {e, RH_NEW(e->arena, rh_assignment, 1), target, index};
    if (e->plans[target].loop_end)
        plan_loop(&p);
    else
        plan_join(&p);
    return p.entry;
}
