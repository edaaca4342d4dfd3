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

rh_half rh_incoming_half(const rh_emitter *e, rh_half phi, uint32_t index)
{
    return 2 * rh_inputs(e->graph, rh_node_at(e->graph, phi / 2))[index] + phi % 2;
}

rh_register rh_register_in(const rh_assignment *entry, rh_half half)
{
    for (rh_register_set rest = entry->occupied; rest; rest &= rest - 1) {
        if (entry->occupants[rh_first_register(rest)] == half)
            return rh_first_register(rest);
    }
    return RH_NO_REGISTER;
}

typedef void place_visitor(rh_checker *checker, rh_operand place, rh_half half);

/* Visits each place in which an assignment promises a value to be, with the half that `source` has
 * for it: the value itself, or what an edge brings to a phi. */
static void visit_promises(rh_emitter *e, const rh_assignment *entry, rh_ref ref, rh_ref source,
                           place_visitor *visit)
{
    const rh_node *given = rh_node_at(e->graph, source);
    for (uint32_t n = 0; n < rh_half_count(rh_node_at(e->graph, ref)); n++) {
        /* A constant, or a tag that is known, is moved as an immediate. */
        if (rh_is_floating(given) || n >= rh_half_count(given))
            continue;
        rh_register reg = rh_register_in(entry, 2 * ref + n);
        if (reg != RH_NO_REGISTER)
            visit(e->checker, rh_reg(reg), 2 * source + n);
        if (reg == RH_NO_REGISTER || !(entry->unsaved >> reg & 1))
            visit(e->checker, rh_spill_slot(e, 2 * ref + n), 2 * source + n);
    }
}

/* With `from`, the block's phis are as that predecessor gives them. */
static void visit_entry(rh_emitter *e, rh_block_id block, rh_block_id from, place_visitor *visit)
{
    const rh_assignment *entry = e->plans[block].entry;
    const rh_ref_list *live = &e->liveness.live_in[block];
    for (uint32_t i = 0; i < live->count; i++)
        visit_promises(e, entry, live->items[i], live->items[i], visit);
    RH_EACH_NODE (ref, e->graph, block) {
        const rh_node *phi = rh_node_at(e->graph, ref);
        if (phi->op != RH_IR_phi)
            break;
        rh_ref source =
            from ? rh_inputs(e->graph, phi)[rh_predecessor_index(e->graph, block, from)] : ref;
        visit_promises(e, entry, ref, source, visit);
    }
}

void rh_adopt_assignment(rh_emitter *e)
{
    replace_assignment(e, e->plans[e->block].entry);
    if (e->checker) {
        rh_checker_start_block(e->checker, e->block);
        visit_entry(e, e->block, 0, rh_checker_write);
    }
    /* Only a branch passes on more than is live. */
    if (rh_block_at(e->graph, e->block)->predecessors.count > 1)
        return;
    rh_start_at_top(&e->liveness, e->block);
    for (rh_register_set rest = e->now.occupied; rest; rest &= rest - 1) {
        rh_ref ref = e->now.occupants[rh_first_register(rest)] / 2;
        if (!rh_is_live(&e->liveness.set, ref) && rh_node_at(e->graph, ref)->block != e->block)
            rh_vacate(e, rh_first_register(rest));
    }
}

void rh_pass_assignment(rh_emitter *e, rh_block_id successor)
{
    e->plans[successor].entry = rh_arena_take(e->arena, sizeof(rh_assignment));
    *e->plans[successor].entry = e->now;
    if (e->checker)
        visit_entry(e, successor, e->block, rh_checker_read);
}

typedef RH_VECTOR(rh_transfer) move_list;

static bool is_same_place(rh_operand one, rh_operand other)
{
    return one.kind == other.kind && one.reg == other.reg && one.value == other.value;
}

static void add_move(rh_emitter *e, move_list *moves, rh_operand to, rh_half half)
{
    static const char *const kinds[2][2] = {{"move", "reload"}, {"spill", "copy"}};
    rh_operand from = rh_locate(e, half);
    bool is_saved =
        from.kind == RH_OPERAND_REGISTER && ((e->now.occupied & ~e->now.unsaved) >> from.reg & 1);
    if (is_same_place(to, from) || (is_saved && is_same_place(to, rh_spill_slot(e, half))))
        return;
    RH_APPEND(e->arena, *moves, (rh_transfer){to, from});
    if (from.kind != RH_OPERAND_IMMEDIATE)
        rh_note_traffic(e, kinds[to.kind == RH_OPERAND_MEMORY][from.kind == RH_OPERAND_MEMORY],
                        half);
}

static void move_phis(rh_emitter *e, move_list *moves, rh_block_id target, uint32_t index)
{
    RH_EACH_NODE (phi, e->graph, target) {
        const rh_node *node = rh_node_at(e->graph, phi);
        if (node->op != RH_IR_phi)
            break;
        for (rh_half half = 2 * phi; half < 2 * phi + rh_half_count(node); half++) {
            rh_register reg = rh_register_in(e->plans[target].entry, half);
            rh_operand to = reg == RH_NO_REGISTER ? rh_spill_slot(e, half) : rh_reg(reg);
            add_move(e, moves, to, rh_incoming_half(e, half, index));
        }
    }
}

void rh_reconcile(rh_emitter *e, rh_block_id target)
{
    enum {
        COMPARISONS_PER_UNIT = 8,
    };
    uint32_t index = rh_predecessor_index(e->graph, target, e->block);
    move_list moves = {0};
    rh_start_at_top(&e->liveness, target);
    if (!e->plans[target].entry)
        e->plans[target].entry = rh_plan_entry(e, target, index);
    const rh_assignment *entry = e->plans[target].entry;
    for (rh_register_set rest = e->now.unsaved; rest; rest &= rest - 1) {
        rh_half half = e->now.occupants[rh_first_register(rest)];
        if (!rh_is_live(&e->liveness.set, half / 2))
            continue;
        rh_register there = rh_register_in(entry, half);
        if (there == RH_NO_REGISTER || !(entry->unsaved >> there & 1))
            add_move(e, &moves, rh_spill_slot(e, half), half);
    }
    for (rh_register_set rest = entry->occupied; rest; rest &= rest - 1) {
        rh_half half = entry->occupants[rh_first_register(rest)];
        if (rh_node_at(e->graph, half / 2)->block != target)
            add_move(e, &moves, rh_reg(rh_first_register(rest)), half);
    }
    move_phis(e, &moves, target, index);
    if (e->checker) {
        rh_checker_move(e->checker, moves.items, moves.count);
        visit_entry(e, target, e->block, rh_checker_read);
    }
    rh_spend(e->graph, (uint64_t)moves.count * moves.count / COMPARISONS_PER_UNIT);
    rh_move_in_parallel(e->m, moves.items, moves.count, rh_spare_word(e));
}
