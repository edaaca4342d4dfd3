/* Carries the assignment of registers from block to block. The first edge into a block decides
 * where things are there, and the others move them to match. */
#include "tiers/optimizing/emit/emitter.h"

static void replace_assignment(rh_emitter *e, const rh_assignment *assignment)
{
    rh_clobber(e, e->now.occupied);
    for (rh_register_set rest = assignment->occupied; rest; rest &= rest - 1) {
        rh_register reg = rh_first_register(rest);
        rh_assign(e, reg, assignment->occupants[reg], assignment->unsaved >> reg & 1);
    }
}

void rh_adopt_assignment(rh_emitter *e)
{
    replace_assignment(e, e->plans[e->block].entry);
    rh_start_at_top(&e->liveness, e->block);
    for (rh_register_set rest = e->now.occupied; rest; rest &= rest - 1) {
        rh_ref ref = e->now.occupants[rh_first_register(rest)] / 2;
        if (!rh_is_live(&e->liveness.set, ref) && rh_node_at(e->graph, ref)->block != e->block)
            rh_vacate(e, rh_first_register(rest));
    }
}

void rh_pass_assignment(rh_emitter *e, rh_block_id successor)
{
    e->plans[successor].entry = RH_NEW(e->arena, rh_assignment, 1);
    *e->plans[successor].entry = e->now;
}

static void put(rh_assignment *entry, rh_register reg, rh_half half, bool is_unsaved)
{
    entry->occupants[reg] = half;
    entry->occupied |= RH_REGISTER_BIT(reg);
    entry->unsaved |= is_unsaved ? RH_REGISTER_BIT(reg) : 0;
}

static rh_half incoming(const rh_emitter *e, rh_half phi, uint32_t index)
{
    return 2 * rh_inputs(e->graph, rh_node_at(e->graph, phi / 2))[index] + phi % 2;
}

/* Gives it a free register if that leaves some for the work in between. */
static void offer_register(rh_emitter *e, rh_assignment *entry, rh_half half, rh_half source,
                           bool is_phi)
{
    enum {
        KEPT_FREE = 3,
    };
    rh_register_set available = rh_registers_for(e, half) & ~entry->occupied;
    if (__builtin_popcountll(available) <= (is_phi ? 1 : KEPT_FREE))
        return;
    rh_register present = e->register_of[source];
    if (present != RH_NO_REGISTER && (available >> present & 1))
        available = RH_REGISTER_BIT(present);
    else if (available & ~e->now.occupied)
        available &= ~e->now.occupied;
    put(entry, rh_first_register(available), half, is_phi);
}

/* Only those that are used before `limit`. */
static void offer_to_phis(rh_emitter *e, rh_assignment *entry, rh_block_id target, uint32_t index,
                          uint32_t limit)
{
    RH_EACH_NODE (phi, e->graph, target) {
        const rh_node *node = rh_node_at(e->graph, phi);
        if (node->op != RH_IR_phi)
            break;
        for (uint32_t i = 0; i < rh_half_count(node) && rh_next_use(e, phi) < limit; i++)
            offer_register(e, entry, 2 * phi + i, incoming(e, 2 * phi + i, index), true);
    }
}

/* Everything from outside is saved before a loop, so that losing a register in it costs no store,
 * and only what the loop uses before its first call gets one. */
static void plan_loop_entry(rh_emitter *e, rh_assignment *entry, rh_block_id header)
{
    const rh_block_plan *plan = &e->plans[header];
    const rh_live_set *live = &e->liveness.set;
    uint32_t call = e->next_call[plan->start];
    uint32_t limit = (call < plan->loop_end ? call : plan->loop_end) + 1;
    offer_to_phis(e, entry, header, 0, limit);
    for (uint32_t i = 0; i < live->count; i++) {
        rh_ref ref = live->members[i];
        for (uint32_t n = 0;
             n < rh_half_count(rh_node_at(e->graph, ref)) && rh_next_use(e, ref) < limit; n++)
            offer_register(e, entry, 2 * ref + n, 2 * ref + n, false);
    }
}

static void plan_join_entry(rh_emitter *e, rh_assignment *entry, rh_block_id target, uint32_t index)
{
    uint32_t call = e->next_call[e->plans[target].start];
    for (rh_register_set rest = e->now.occupied; rest; rest &= rest - 1) {
        rh_register reg = rh_first_register(rest);
        if (rh_is_live(&e->liveness.set, e->now.occupants[reg] / 2))
            put(entry, reg, e->now.occupants[reg], e->now.unsaved >> reg & 1);
    }
    offer_to_phis(e, entry, target, index, call == UINT32_MAX ? call : call + 1);
}

typedef RH_VECTOR(rh_transfer) move_list;

static rh_register register_in(const rh_assignment *entry, rh_half half)
{
    for (rh_register_set rest = entry->occupied; rest; rest &= rest - 1) {
        if (entry->occupants[rh_first_register(rest)] == half)
            return rh_first_register(rest);
    }
    return RH_NO_REGISTER;
}

static void add_move(rh_emitter *e, move_list *moves, rh_operand to, rh_operand from)
{
    if (to.kind != from.kind || to.reg != from.reg || to.value != from.value)
        RH_APPEND(e->arena, *moves, (rh_transfer){to, from});
}

static void move_phis(rh_emitter *e, move_list *moves, rh_block_id target, uint32_t index)
{
    RH_EACH_NODE (phi, e->graph, target) {
        const rh_node *node = rh_node_at(e->graph, phi);
        if (node->op != RH_IR_phi)
            break;
        for (rh_half half = 2 * phi; half < 2 * phi + rh_half_count(node); half++) {
            rh_register reg = register_in(e->plans[target].entry, half);
            rh_operand to = reg == RH_NO_REGISTER ? rh_spill_slot(e, half) : rh_reg(reg);
            add_move(e, moves, to, rh_locate(e, incoming(e, half, index)));
        }
    }
}

void rh_reconcile(rh_emitter *e, rh_block_id target)
{
    uint32_t index = rh_predecessor_index(e->graph, target, e->block);
    rh_assignment *entry = e->plans[target].entry;
    move_list moves = {0};
    rh_start_at_top(&e->liveness, target);
    if (!entry) {
        entry = e->plans[target].entry = RH_NEW(e->arena, rh_assignment, 1);
        if (e->plans[target].loop_end)
            plan_loop_entry(e, entry, target);
        else
            plan_join_entry(e, entry, target, index);
    }
    for (rh_register_set rest = e->now.unsaved; rest; rest &= rest - 1) {
        rh_half half = e->now.occupants[rh_first_register(rest)];
        if (!rh_is_live(&e->liveness.set, half / 2))
            continue;
        rh_register there = register_in(entry, half);
        if (there == RH_NO_REGISTER || !(entry->unsaved >> there & 1))
            add_move(e, &moves, rh_spill_slot(e, half), rh_reg(rh_first_register(rest)));
    }
    for (rh_register_set rest = entry->occupied; rest; rest &= rest - 1) {
        rh_half half = entry->occupants[rh_first_register(rest)];
        if (rh_node_at(e->graph, half / 2)->block != target)
            add_move(e, &moves, rh_reg(rh_first_register(rest)), rh_locate(e, half));
    }
    move_phis(e, &moves, target, index);
    rh_move_in_parallel(e->m, moves.items, moves.count, rh_spare_word(e));
}
