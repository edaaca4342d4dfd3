/* Moves the position: past fixed characters, past all members of a set, and past captured text. */
#include "tiers/regexp/emitter.h"

enum {
    /* Most stretches are short, and end before a call of the host's vector search would pay. */
    UNITS_BEFORE_FIND = 12,
    LONGEST_CHAIN = 64,
    SURROGATE_KIND_MASK = 0xfc00,
};

void rh_skip_members_until(rh_emitter *e, const rh_set *set, rh_register limit)
{
    rh_label again = rh_new_label(e->m);
    rh_label done = rh_new_label(e->m);
    rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(limit), done);
    rh_bind(e->m, again);
    rh_load_unit(e, 0);
    rh_branch_on_unit(e, set, false, done);
    rh_add(e, POSITION, e->unit_size);
    rh_branch_on_position(e, RH_BELOW, rh_reg(limit), again);
    rh_bind(e->m, done);
}

void rh_skip_members(rh_emitter *e, const rh_set *set)
{
    rh_masm *m = e->m;
    rh_set stops = rh_complement(m->arena, set, e->graph->subject);
    uint16_t units[RH_MOST_SOUGHT_UNITS];
    unsigned count = rh_list_units(&stops, units);
    if (rh_has_no_character(set))
        return;
    if (count == 0) {
        rh_copy(e, rh_reg(POSITION), rh_reg(END));
        return;
    }
    if (count > RH_MOST_SOUGHT_UNITS) {
        rh_skip_members_until(e, set, END);
        return;
    }
    uint64_t packed = 0;
    for (unsigned i = 0; i < RH_MOST_SOUGHT_UNITS; i++)
        packed |= (uint64_t)units[i % count] << 16 * i;
    rh_label is_long = rh_new_near_label(m);
    rh_label again = rh_new_label(m);
    rh_label done = rh_new_label(m);
    rh_load_address(m, TEMPORARY, rh_mem(POSITION, UNITS_BEFORE_FIND * e->unit_size));
    rh_branch(m, RH_BELOW, RH_64, rh_reg(TEMPORARY), rh_reg(END), is_long);
    rh_copy(e, rh_reg(TEMPORARY), rh_reg(END));
    rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(END), done);
    rh_bind(m, is_long);
    rh_bind(m, again);
    rh_load_unit(e, 0);
    rh_branch_on_unit(e, set, false, done);
    rh_add(e, POSITION, e->unit_size);
    rh_branch_on_position(e, RH_BELOW, rh_reg(TEMPORARY), again);
    rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(END), done);
    rh_copy(e, rh_reg(TEMPORARY), rh_imm((int64_t)packed));
    rh_call_service(e, RH_SERVICE_FIND);
    rh_bind(m, done);
}

static void branch_unless_surrogate(rh_emitter *e, int64_t distance, uint32_t kind, rh_label to)
{
    rh_load_unit(e, distance);
    rh_compute(e->m, RH_AND, RH_32, UNIT, rh_reg(UNIT), rh_imm(SURROGATE_KIND_MASK));
    rh_branch(e->m, RH_NOT_EQUAL, RH_32, rh_reg(UNIT), rh_imm(kind), to);
}

/* Moves one unit, and a second if that leads into the middle of a pair. */
static void step(rh_emitter *e, int64_t direction, rh_operand bound)
{
    rh_add(e, POSITION, direction * e->unit_size);
    if (!(e->graph->subject & RH_SUBJECT_HAS_PAIRS))
        return;
    rh_label done = rh_new_label(e->m);
    rh_branch_on_position(e, RH_EQUAL, bound, done);
    branch_unless_surrogate(e, 0, RH_FIRST_LOW_SURROGATE, done);
    branch_unless_surrogate(e, -1, RH_FIRST_SURROGATE, done);
    rh_add(e, POSITION, direction * e->unit_size);
    rh_bind(e->m, done);
}

void rh_step_forward(rh_emitter *e)
{
    step(e, 1, rh_reg(END));
}

void rh_step_back(rh_emitter *e)
{
    step(e, -1, rh_subject_start());
}

/* Compares as many single characters at once as 32 bits hold. Returns how many, or zero. */
static uint32_t try_literal(rh_emitter *e, const rh_node *const *chain, uint32_t from,
                            uint32_t length, rh_label fail)
{
    uint32_t text = 0;
    uint32_t bytes = 0;
    uint16_t units[RH_MOST_SOUGHT_UNITS];
    for (uint32_t i = from; i < length && bytes < 4 && rh_list_units(&chain[i]->set, units) == 1;
         i++) {
        text |= (uint32_t)units[0] << 8 * bytes;
        bytes += (uint32_t)e->unit_size;
    }
    if (bytes == 3) {
        bytes = 2;
        text &= UINT16_MAX;
    }
    if (bytes) {
        rh_move(e->m, (rh_width)bytes, rh_reg(UNIT), rh_mem(POSITION, from * e->unit_size));
        rh_branch(e->m, RH_NOT_EQUAL, RH_32, rh_reg(UNIT), rh_imm((int32_t)text), fail);
    }
    return e->unit_size == 1 ? bytes : bytes / 2;
}

static bool joins_chain(const rh_node *node)
{
    return node->kind == RH_NODE_CHARACTER && node->pairs == RH_NO_PAIRS &&
           node->predecessors == 1 && !node->is_loop_head;
}

/* Characters that follow one another share one check of the end, and one move. */
void rh_emit_characters(rh_emitter *e, const rh_node *node)
{
    rh_label fail = rh_failure(e, node);
    if (node->pairs != RH_NO_PAIRS) {
        rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(END), fail);
        rh_take_character(e, &node->set, fail);
        rh_go_to(e, node->next);
        return;
    }
    const rh_node *chain[LONGEST_CHAIN] = {node};
    uint32_t length = 1;
    while (length < LONGEST_CHAIN && joins_chain(rh_node_at(e->graph, node->next))) {
        e->labels[node->next].is_emitted = true;
        node = rh_node_at(e->graph, node->next);
        chain[length++] = node;
    }
    uint32_t done = e->labels[e->current].is_tested;
    if (length > 1) {
        rh_load_address(e->m, TEMPORARY, rh_mem(POSITION, length * e->unit_size));
        rh_branch(e->m, RH_ABOVE, RH_64, rh_reg(TEMPORARY), rh_reg(END), fail);
    } else if (!done) {
        rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(END), fail);
    }
    while (done < length) {
        uint32_t compared = try_literal(e, chain, done, length, fail);
        if (!compared) {
            rh_load_unit(e, done);
            rh_branch_on_unit(e, &chain[done]->set, false, fail);
        }
        done += compared ? compared : 1;
    }
    rh_add(e, POSITION, length * e->unit_size);
    rh_go_to(e, node->next);
}

static void compare_text(rh_emitter *e, const rh_node *node, rh_label fail)
{
    rh_masm *m = e->m;
    rh_label again = rh_new_label(m);
    rh_copy(e, rh_reg(TEMPORARY), rh_slot(node->slot));
    rh_bind(m, again);
    rh_branch(m, RH_ABOVE_EQUAL, RH_64, rh_reg(TEMPORARY), rh_slot(node->slot + 1),
              e->labels[node->other].start);
    rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(END), fail);
    rh_load_unit(e, 0);
    rh_move(m, (rh_width)e->unit_size, rh_reg(SCRATCH), rh_mem(TEMPORARY, 0));
    rh_branch(m, RH_NOT_EQUAL, RH_32, rh_reg(UNIT), rh_reg(SCRATCH), fail);
    rh_add(e, POSITION, e->unit_size);
    rh_add(e, TEMPORARY, e->unit_size);
    rh_add(e, BUDGET, -1);
    rh_jump(m, again);
}

void rh_emit_back_reference(rh_emitter *e, const rh_node *node)
{
    rh_label fail = rh_failure(e, node);
    for (uint32_t i = 0; i < 2; i++)
        rh_branch(e->m, RH_EQUAL, RH_64, rh_slot(node->slot + i), rh_imm(0),
                  e->labels[node->next].start);
    if (!node->flags && !(e->graph->subject & RH_SUBJECT_HAS_PAIRS)) {
        compare_text(e, node, fail);
        return;
    }
    rh_load_address(e->m, TEMPORARY, rh_slot(node->slot));
    rh_copy(e, rh_reg(UNIT), rh_imm(node->flags));
    rh_call_service(e, RH_SERVICE_MATCH_TEXT);
    rh_branch_on_position(e, RH_EQUAL, rh_imm(0), fail);
    rh_go_to(e, node->other);
}
