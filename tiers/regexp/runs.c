/* Loops over one set. However long a run is, it has at most one entry on the choice stack. */
#include "tiers/regexp/emitter.h"

/* The distance moved between the two calls counts as steps, so that polls keep their pace. */
static void start_measuring(rh_emitter *e)
{
    rh_compute(e->m, RH_ADD, RH_64, BUDGET, rh_reg(BUDGET), rh_reg(POSITION));
}

static void stop_measuring(rh_emitter *e)
{
    rh_compute(e->m, RH_SUBTRACT, RH_64, BUDGET, rh_reg(BUDGET), rh_reg(POSITION));
}

void rh_emit_repeat(rh_emitter *e, const rh_node *node)
{
    rh_label fail = rh_failure(e, node);
    rh_load_address(e->m, TEMPORARY, rh_mem(POSITION, node->count * e->unit_size));
    rh_branch(e->m, RH_ABOVE, RH_64, rh_reg(TEMPORARY), rh_reg(END), fail);
    start_measuring(e);
    rh_skip_members_until(e, &node->set, TEMPORARY);
    stop_measuring(e);
    rh_branch_on_position(e, RH_NOT_EQUAL, rh_reg(TEMPORARY), fail);
}

static void take_longest(rh_emitter *e, const rh_node *node)
{
    rh_masm *m = e->m;
    if (node->count != RH_UNBOUNDED) {
        rh_label fits = rh_new_near_label(m);
        rh_load_address(m, TEMPORARY, rh_mem(POSITION, node->count * e->unit_size));
        rh_branch(m, RH_BELOW_EQUAL, RH_64, rh_reg(TEMPORARY), rh_reg(END), fits);
        rh_copy(e, rh_reg(TEMPORARY), rh_reg(END));
        rh_bind(m, fits);
        rh_skip_members_until(e, &node->set, TEMPORARY);
    } else if (node->pairs != RH_SOME_PAIRS) {
        rh_skip_members(e, &node->set);
    } else {
        rh_label again = rh_new_label(m);
        rh_label done = rh_new_label(m);
        rh_bind(m, again);
        rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(END), done);
        rh_take_character(e, &node->set, done);
        rh_jump(m, again);
        rh_bind(m, done);
    }
}

/* The entry holds where the run starts and where it ends for now. */
static void emit_retreat(rh_emitter *e, const rh_node *node, int64_t size)
{
    rh_masm *m = e->m;
    rh_label again = rh_new_label(m);
    rh_label exhausted = rh_new_label(m);
    rh_operand run_end = rh_mem(TOP, RH_WORD - size);
    rh_bind(m, e->labels[e->current].handler);
    rh_count_step(e, false);
    rh_copy(e, rh_reg(POSITION), run_end);
    rh_copy(e, rh_reg(TEMPORARY), rh_mem(TOP, -size));
    rh_bind(m, again);
    rh_branch_on_position(e, RH_BELOW_EQUAL, rh_reg(TEMPORARY), exhausted);
    if (node->pairs == RH_NO_PAIRS)
        rh_add(e, POSITION, -e->unit_size);
    else
        rh_step_back(e);
    rh_load_unit(e, 0);
    rh_branch_on_unit(e, &rh_node_at(e->graph, node->next)->first, false, again);
    rh_copy(e, run_end, rh_reg(POSITION));
    rh_jump(m, e->labels[node->next].start);
    rh_bind(m, exhausted);
    rh_add(e, TOP, -size);
    rh_jump(m, rh_failure(e, node));
}

void rh_emit_run(rh_emitter *e, const rh_node *node)
{
    if (node->has_choice)
        rh_copy(e, rh_mem(TOP, 0), rh_reg(POSITION));
    start_measuring(e);
    take_longest(e, node);
    stop_measuring(e);
    if (e->current == e->leading_run)
        rh_copy(e, rh_frame_word(e, RH_FRAME_ATTEMPT), rh_reg(POSITION));
    if (!node->has_choice)
        return;
    rh_copy(e, rh_mem(TOP, RH_WORD), rh_reg(POSITION));
    int64_t size = rh_push_entry(e, 2);
    rh_set_cold(e->m, true);
    emit_retreat(e, node, size);
    rh_set_cold(e->m, false);
}

void rh_emit_lazy_run(rh_emitter *e, const rh_node *node)
{
    rh_masm *m = e->m;
    const rh_set *follows = &rh_node_at(e->graph, node->next)->first;
    rh_set hopeless = node->set;
    for (int i = 0; i < RH_NARROW_WORDS; i++)
        hopeless.narrow[i] &= ~follows->narrow[i];
    if (follows->wide_count || node->pairs == RH_SOME_PAIRS)
        hopeless.wide_count = 0;

    rh_label again = rh_new_label(m);
    rh_bind(m, again);
    if (!rh_has_no_character(&hopeless)) {
        start_measuring(e);
        rh_skip_members(e, &hopeless);
        stop_measuring(e);
    }
    rh_copy(e, rh_mem(TOP, 0), rh_reg(POSITION));
    int64_t size = rh_push_entry(e, 1);

    rh_set_cold(m, true);
    rh_bind(m, e->labels[e->current].handler);
    rh_count_step(e, false);
    rh_add(e, TOP, -size);
    rh_copy(e, rh_reg(POSITION), rh_mem(TOP, 0));
    rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(END), rh_failure(e, node));
    rh_take_character(e, &node->set, rh_failure(e, node));
    rh_jump(m, again);
    rh_set_cold(m, false);
}
