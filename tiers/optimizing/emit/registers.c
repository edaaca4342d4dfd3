/* Hands out registers and spill slots within a block. */
#include "tiers/optimizing/emit/emitter.h"

uint32_t rh_half_count(const rh_node *node)
{
    return node->representation == RH_VALUE ? 2 : node->representation != RH_VOID;
}

rh_register_set rh_registers_for(const rh_emitter *e, rh_half half)
{
    return rh_node_at(e->graph, half / 2)->representation == RH_FLOAT ? RH_FLOAT_REGISTERS
                                                                      : RH_GENERAL_REGISTERS;
}

rh_operand rh_spare_word(const rh_emitter *e)
{
    return rh_mem(RH_REG_STACK, e->outgoing_bytes);
}

/* Returns one more than the slot. */
static uint32_t take_slot(rh_emitter *e, uint32_t until)
{
    uint32_t slot = 0;
    while (slot < e->slot_ends.count && e->slot_ends.items[slot] >= e->position)
        slot++;
    if (slot == e->slot_ends.count)
        RH_APPEND(e->arena, e->slot_ends, 0);
    e->slot_ends.items[slot] = until > e->position ? until : e->position;
    return slot + 1;
}

rh_operand rh_spill_slot(rh_emitter *e, rh_half half)
{
    rh_half shared = rh_web_half(e, half);
    if (!e->slot_of[shared])
        e->slot_of[shared] = take_slot(e, e->lifetimes[shared / 2].web_end);
    return rh_displaced(rh_spare_word(e), 8 * (int64_t)e->slot_of[shared]);
}

void rh_note_traffic(const rh_emitter *e, const char *kind, rh_half half)
{
    if (e->job->traffic)
        rh_text_append(e->job->traffic, "b%u: %s v%u%s\n", e->block, kind, half / 2,
                       half % 2 ? " tag" : "");
}

static void note_written(rh_emitter *e, rh_operand place, rh_half half)
{
    if (e->checker)
        rh_checker_write(e->checker, place, half);
}

rh_operand rh_temporary_word(rh_emitter *e)
{
    rh_operand word = rh_displaced(rh_spare_word(e), 8 * (int64_t)take_slot(e, 0));
    note_written(e, word, 0);
    return word;
}

void rh_assign(rh_emitter *e, rh_register reg, rh_half half, bool is_unsaved)
{
    assert(!(e->now.occupied >> reg & 1) && "a register holds one thing at a time");
    e->now.occupants[reg] = half;
    e->now.occupied |= RH_REGISTER_BIT(reg);
    e->now.unsaved |= is_unsaved ? RH_REGISTER_BIT(reg) : 0;
    e->register_of[half] = reg;
    note_written(e, rh_reg(reg), half);
}

void rh_vacate(rh_emitter *e, rh_register reg)
{
    e->register_of[e->now.occupants[reg]] = RH_NO_REGISTER;
    e->now.occupants[reg] = 0;
    e->now.occupied &= ~RH_REGISTER_BIT(reg);
    e->now.unsaved &= ~RH_REGISTER_BIT(reg);
}

void rh_save(rh_emitter *e, rh_register reg)
{
    if (!(e->now.unsaved & RH_REGISTER_BIT(reg)))
        return;
    rh_transfer spill = {rh_spill_slot(e, e->now.occupants[reg]), rh_reg(reg)};
    rh_move_bits(e->m, spill.to, spill.from);
    rh_note_traffic(e, "spill", e->now.occupants[reg]);
    if (e->checker)
        rh_checker_move(e->checker, &spill, 1);
    e->now.unsaved &= ~RH_REGISTER_BIT(reg);
}

static rh_register_set free_among(const rh_emitter *e, rh_register_set among)
{
    return among & ~e->now.occupied & ~e->pinned;
}

static rh_register evict(rh_emitter *e, rh_register_set among)
{
    rh_register victim = RH_NO_REGISTER;
    uint64_t best = 0;
    for (rh_register_set rest = among & ~e->pinned; rest; rest &= rest - 1) {
        rh_register reg = rh_first_register(rest);
        /* One that needs no store is the better victim, other things being nearly equal. */
        uint64_t score = (rh_distance_to_use(e, e->now.occupants[reg] / 2) + UINT64_C(1)) *
                         (e->now.unsaved >> reg & 1 ? 1 : 2);
        if (score > best) {
            best = score;
            victim = reg;
        }
    }
    if (victim == RH_NO_REGISTER)
        rh_arena_fail(e->arena, RH_FAULT "a node needs more registers than there are");
    rh_save(e, victim);
    rh_vacate(e, victim);
    return victim;
}

rh_register rh_claim(rh_emitter *e, rh_register_set among)
{
    rh_register_set available = free_among(e, among);
    /* Those that the loop starts with are left for what its back edge must bring. */
    if (e->is_planning && e->loops.count) {
        rh_register_set taken = e->plans[e->loops.items[e->loops.count - 1]].entry->occupied;
        available = available & ~taken ? available & ~taken : available;
    }
    /* Those that C keeps are left for values that live long. */
    if (available & ~RH_C_SAVED_REGISTERS)
        available &= ~RH_C_SAVED_REGISTERS;
    rh_register reg = available ? rh_first_register(available) : evict(e, among);
    e->pinned |= RH_REGISTER_BIT(reg);
    note_written(e, rh_reg(reg), 0);
    return reg;
}

rh_register rh_temporary(rh_emitter *e)
{
    return rh_claim(e, RH_GENERAL_REGISTERS);
}

static int32_t known_tag(const rh_emitter *e, const rh_node *node)
{
    if (node->op == RH_IR_constant)
        return node->aux;
    if (node->representation == RH_WORD || node->types == RH_TYPES_CELL)
        return e->layout->cell_tag;
    return rh_tag_of(e, node->representation == RH_FLOAT ? RH_TYPE_FLOAT
                                                         : (rh_type)__builtin_ctz(node->types));
}

rh_operand rh_locate(rh_emitter *e, rh_half half)
{
    const rh_node *node = rh_node_at(e->graph, half / 2);
    if (half % 2 && (node->representation != RH_VALUE || node->op == RH_IR_constant))
        return rh_imm(known_tag(e, node));
    if (node->op == RH_IR_constant)
        return rh_imm(node->representation == RH_INT ? (uint32_t)node->imm : node->imm);
    if (rh_is_floating(node))
        return rh_reg(node->op == RH_IR_frame ? RH_REG_FRAME : RH_REG_RUNTIME);
    rh_operand place = e->register_of[half] == RH_NO_REGISTER ? rh_spill_slot(e, half)
                                                              : rh_reg(e->register_of[half]);
    if (e->checker)
        rh_checker_read(e->checker, place, half);
    return place;
}

rh_place rh_locate_value(rh_emitter *e, rh_ref ref)
{
    return (rh_place){rh_locate(e, rh_payload_half(ref)), rh_locate(e, rh_tag_half(ref))};
}

static rh_register_set home_for(const rh_emitter *e, rh_half half)
{
    rh_register home = e->home_of[rh_web_half(e, half)];
    return home == RH_NO_REGISTER ? 0 : RH_REGISTER_BIT(home);
}

/* Whether it would do better in a register that C keeps. */
static bool lives_long(const rh_emitter *e, rh_ref ref)
{
    if (e->is_planning)
        return e->lifetimes[ref].end > e->next_c_call[e->position + 1];
    return e->lifetimes[ref].end > e->plans[e->block].end ||
           rh_node_at(e->graph, ref)->ownership == RH_OWNED;
}

static rh_register claim_for(rh_emitter *e, rh_half half)
{
    rh_register_set among = rh_registers_for(e, half);
    if (free_among(e, among & home_for(e, half)))
        among &= home_for(e, half);
    else if (lives_long(e, half / 2) && free_among(e, among & RH_C_SAVED_REGISTERS))
        among &= RH_C_SAVED_REGISTERS;
    return rh_claim(e, among);
}

static rh_operand use_half(rh_emitter *e, rh_half half, bool needs_register)
{
    if (half / 2 == e->folded) {
        assert(!needs_register && "a folded load's user takes a memory operand");
        return half % 2 ? rh_place_at(e->folded_address).tag : e->folded_address;
    }
    rh_operand place = rh_locate(e, half);
    if (place.kind == RH_OPERAND_REGISTER) {
        e->pinned |= RH_REGISTER_BIT(place.reg);
        return place;
    }
    bool is_spilled = place.kind == RH_OPERAND_MEMORY;
    bool is_worth_loading = is_spilled && free_among(e, rh_registers_for(e, half)) &&
                            rh_next_use(e, half / 2) < e->next_call[e->position];
    if (is_spilled)
        rh_note_traffic(e, needs_register || is_worth_loading ? "reload" : "read", half);
    if (!needs_register && !is_worth_loading)
        return place;
    rh_register reg = claim_for(e, half);
    rh_move_bits(e->m, rh_reg(reg), place);
    if (is_spilled)
        rh_assign(e, reg, half, false);
    return rh_reg(reg);
}

rh_operand rh_use(rh_emitter *e, rh_ref ref)
{
    const rh_node *node = rh_node_at(e->graph, ref);
    return node->op == RH_IR_constant ? rh_imm(node->imm)
                                      : use_half(e, rh_payload_half(ref), false);
}

rh_place rh_use_value(rh_emitter *e, rh_ref ref)
{
    rh_operand payload = use_half(e, rh_payload_half(ref), false);
    return (rh_place){payload, use_half(e, rh_tag_half(ref), false)};
}

rh_register rh_use_register(rh_emitter *e, rh_ref ref)
{
    return use_half(e, rh_payload_half(ref), true).reg;
}

static void mark_needed(void *context, rh_ref *use)
{
    rh_emitter *e = context;
    e->lifetimes[*use].needed_by = e->ref;
}

static void mark_needed_by_exit(rh_emitter *e)
{
    rh_node exit = {.state = e->node->state, .owned = e->node->owned};
    rh_visit_uses(e->graph, &exit, mark_needed, e);
}

bool rh_is_used_up_by(rh_emitter *e, rh_ref value, rh_ref user)
{
    if (e->lifetimes[value].dies_at != user)
        return false;
    const rh_node *node = rh_node_at(e->graph, user);
    /* The present node has no exit, so nothing else is marked as needed by it. */
    rh_visit_uses(e->graph, &(rh_node){.state = node->state, .owned = node->owned}, mark_needed, e);
    return e->lifetimes[value].needed_by != e->ref;
}

/* The registers whose occupants neither outlive the present node nor are needed by its exit. */
static rh_register_set dying_among(rh_emitter *e, rh_register_set among)
{
    rh_register_set dying = 0;
    bool is_marked = !e->node->state;
    for (rh_register_set rest = among & e->now.occupied; rest; rest &= rest - 1) {
        rh_ref ref = e->now.occupants[rh_first_register(rest)] / 2;
        if (e->lifetimes[ref].dies_at != e->ref || ref == e->ref)
            continue;
        if (!is_marked)
            mark_needed_by_exit(e);
        is_marked = true;
        if (e->lifetimes[ref].needed_by != e->ref)
            dying |= RH_REGISTER_BIT(rh_first_register(rest));
    }
    return dying;
}

/* The register that the phi which this half feeds has been given, or else its web's. */
static rh_register_set hint_for(const rh_emitter *e, rh_half half)
{
    rh_ref phi = e->lifetimes[half / 2].feeds;
    const rh_assignment *entry = phi ? e->plans[rh_node_at(e->graph, phi)->block].entry : NULL;
    rh_register reg = entry ? rh_register_in(entry, 2 * phi + half % 2) : RH_NO_REGISTER;
    return reg == RH_NO_REGISTER ? home_for(e, half) : RH_REGISTER_BIT(reg);
}

rh_register rh_define(rh_emitter *e, rh_half half, bool may_reuse)
{
    rh_register_set among = rh_registers_for(e, half);
    rh_register_set dying = may_reuse ? dying_among(e, among) : 0;
    rh_register_set choice = hint_for(e, half) & (dying | free_among(e, among));
    rh_register first = dying ? e->register_of[rh_payload_half(rh_input_at(e, 0))] : RH_NO_REGISTER;
    if (!choice)
        choice = first != RH_NO_REGISTER && (dying >> first & 1) ? RH_REGISTER_BIT(first) : dying;
    rh_register reg = choice ? rh_first_register(choice) : claim_for(e, half);
    if (e->now.occupied & RH_REGISTER_BIT(reg))
        rh_vacate(e, reg);
    e->pinned |= RH_REGISTER_BIT(reg);
    rh_assign(e, reg, half, true);
    return reg;
}

void rh_prepare_call(rh_emitter *e)
{
    rh_register_set clobbered = rh_clobbered_by(e->node);
    for (rh_register_set rest = clobbered & e->now.unsaved & ~dying_among(e, clobbered); rest;
         rest &= rest - 1)
        rh_save(e, rh_first_register(rest));
}

void rh_clobber(rh_emitter *e, rh_register_set clobbered)
{
    for (rh_register_set rest = clobbered & e->now.occupied; rest; rest &= rest - 1)
        rh_vacate(e, rh_first_register(rest));
    e->pinned = 0;
}

/* The checker goes by the table of ops, so it notices an emitter that forgets to clobber. */
static void note_clobbered(rh_emitter *e)
{
    for (rh_register_set rest = rh_clobbered_by(e->node); rest; rest &= rest - 1) {
        if (e->now.occupants[rh_first_register(rest)] / 2 != e->ref)
            note_written(e, rh_reg(rh_first_register(rest)), 0);
    }
}

void rh_finish_node(rh_emitter *e)
{
    if (e->checker)
        note_clobbered(e);
    for (rh_register_set rest = e->now.occupied; rest; rest &= rest - 1) {
        if (e->lifetimes[e->now.occupants[rh_first_register(rest)] / 2].dies_at == e->ref)
            rh_vacate(e, rh_first_register(rest));
    }
    /* The registers of a folded load's address must last until the next node has read it. */
    if (e->folded == e->ref)
        return;
    e->folded = 0;
    e->pinned = 0;
}
