/* The matcher as a whole: its frame, and the search for places where a match could start. */
#include "tiers/regexp/emitter.h"

enum {
    /* In less than this, a call of the host's vector search does not pay. */
    FEWEST_UNITS_FOR_LANDMARK = 20,
};

static void emit_prologue(rh_emitter *e)
{
    const rh_graph *graph = e->graph;
    rh_enter_frame(e->m, 0);
    rh_patch_stack(e->m, rh_set_stack(e->m), rh_matcher_frame_size(e));
    rh_copy(e, rh_frame_word(e, RH_FRAME_SAVED_BUDGET), rh_reg(BUDGET));
    rh_copy(e, rh_frame_word(e, RH_FRAME_SAVED_SCRATCH), rh_reg(SCRATCH));
    rh_copy(e, rh_reg(BUDGET), rh_imm(RH_STEPS_BETWEEN_POLLS));
    rh_copy(e, rh_reg(TOP), rh_mem(SEARCH, offsetof(rh_pattern_search, stack)));
    if (graph->top_varies) {
        RH_APPEND(graph->arena, e->handlers, e->attempt_failed);
        rh_move(e->m, RH_32, rh_mem(TOP, 0), rh_imm(0));
        rh_add(e, TOP, RH_WORD);
        e->headroom = RH_WORD;
    }
    for (uint32_t slot = 0; slot < 2 * graph->request->group_count; slot++) {
        if (rh_has_slot(rh_node_at(graph, graph->entry)->live, slot))
            rh_copy(e, rh_slot(slot), rh_imm(0));
    }
}

static void emit_return(rh_emitter *e, rh_label label, rh_search_outcome outcome)
{
    rh_bind(e->m, label);
    rh_copy(e, rh_reg(BUDGET), rh_frame_word(e, RH_FRAME_SAVED_BUDGET));
    rh_copy(e, rh_reg(SCRATCH), rh_frame_word(e, RH_FRAME_SAVED_SCRATCH));
    rh_move(e->m, RH_32, rh_reg(RH_REG_RESULT_0), rh_imm(outcome));
    rh_leave_frame(e->m, 0);
    rh_return(e->m);
}

/* The first node from here on that does more than set slots, if no other way leads to it. */
static const rh_node *first_test(const rh_graph *graph, uint32_t index)
{
    const rh_node *node = rh_node_at(graph, index);
    while (node->predecessors == 1 && (node->kind == RH_NODE_SAVE || node->kind == RH_NODE_CLEAR))
        node = rh_node_at(graph, node->next);
    return node->predecessors == 1 ? node : NULL;
}

/* If the pattern starts with `x*` or `x+` and fails, an attempt from inside that run would only
 * try the same continuations again. A back reference could tell the attempts apart. */
static uint32_t find_leading_run(const rh_graph *graph)
{
    const rh_node *first = first_test(graph, graph->entry);
    const rh_node *run =
        first && first->kind == RH_NODE_CHARACTER ? first_test(graph, first->next) : first;
    if (!run || run->kind != RH_NODE_RUN || run->count != RH_UNBOUNDED ||
        !rh_same_set(&first->set, &run->set))
        return RH_NO_NODE;
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        if (rh_node_at(graph, i)->kind == RH_NODE_BACK_REFERENCE)
            return RH_NO_NODE;
    }
    return (uint32_t)(run - graph->nodes.items);
}

/* For a pattern that starts with a multiline `^`: what a line consists of. */
static const rh_set *find_line_characters(const rh_graph *graph)
{
    const rh_node *first = first_test(graph, graph->entry);
    if (!first || first->kind != RH_NODE_NOT_AFTER)
        return NULL;
    rh_set breaks = rh_complement(graph->arena, &first->set, graph->subject);
    uint16_t units[RH_MOST_SOUGHT_UNITS];
    return rh_list_units(&breaks, units) <= RH_MOST_SOUGHT_UNITS ? &first->set : NULL;
}

/* Skips to the first place from which the next landmark can be reached. */
static void emit_landmark_search(rh_emitter *e, rh_label not_found)
{
    rh_masm *m = e->m;
    const rh_landmark *landmark = &e->graph->landmark;
    rh_operand found = rh_frame_word(e, RH_FRAME_LANDMARK);
    rh_label done = rh_new_label(m);
    rh_load_address(m, TEMPORARY, rh_mem(POSITION, landmark->least * e->unit_size));
    rh_branch(m, RH_BELOW_EQUAL, RH_64, rh_reg(TEMPORARY), found, done);
    rh_load_address(m, UNIT, rh_mem(TEMPORARY, FEWEST_UNITS_FOR_LANDMARK * e->unit_size));
    rh_branch(m, RH_ABOVE, RH_64, rh_reg(UNIT), rh_reg(END), done);
    rh_copy(e, rh_reg(SCRATCH), rh_reg(POSITION));
    rh_copy(e, rh_reg(POSITION), rh_reg(TEMPORARY));
    rh_copy(e, rh_reg(TEMPORARY), rh_imm((int64_t)landmark->units));
    rh_copy(e, rh_reg(UNIT), rh_imm(landmark->gap * e->unit_size));
    rh_call_service(e, RH_SERVICE_FIND_PAIR);
    rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(END), not_found);
    rh_copy(e, found, rh_reg(POSITION));
    if (landmark->most != RH_UNBOUNDED) {
        rh_add(e, POSITION, -(landmark->most * e->unit_size));
        rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(SCRATCH), done);
    }
    rh_copy(e, rh_reg(POSITION), rh_reg(SCRATCH));
    rh_bind(m, done);
    e->graph->counters[RH_COUNT_landmarks] = 1;
}

static void emit_scan(rh_emitter *e, rh_label not_found)
{
    rh_graph *graph = e->graph;
    rh_set hopeless = rh_complement(graph->arena, &graph->later_first, graph->subject);
    rh_skip_members(e, &hopeless);
    if (!graph->later_first.has_end)
        rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(END), not_found);
    graph->counters[RH_COUNT_scans] = !rh_has_no_character(&hopeless);
}

/* Finds the place for the first attempt, and for the next after each failure. */
static void emit_search(rh_emitter *e, rh_label not_found)
{
    rh_masm *m = e->m;
    rh_graph *graph = e->graph;
    bool may_skip = rh_is_enabled(graph, RH_PASS_SCANNING);
    const rh_set *line = may_skip ? find_line_characters(graph) : NULL;
    rh_label scan = rh_new_label(m);
    rh_label attempt = rh_new_label(m);
    if (graph->landmark.exists)
        rh_copy(e, rh_frame_word(e, RH_FRAME_LANDMARK), rh_imm(0));
    if (!rh_same_set(&graph->later_first, &rh_node_at(graph, graph->entry)->first))
        rh_branch_on_position(e, RH_EQUAL, rh_subject_start(), attempt);
    rh_bind(m, scan);
    if (graph->landmark.exists)
        emit_landmark_search(e, not_found);
    if (may_skip && !line)
        emit_scan(e, not_found);
    rh_bind(m, attempt);
    rh_copy(e, rh_frame_word(e, RH_FRAME_ATTEMPT), rh_reg(POSITION));

    rh_set_cold(m, true);
    rh_bind(m, e->attempt_failed);
    rh_copy(e, rh_reg(POSITION), rh_frame_word(e, RH_FRAME_ATTEMPT));
    if (line) {
        rh_skip_members(e, line);
        graph->counters[RH_COUNT_scans] = 1;
    }
    rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(END), not_found);
    rh_step_forward(e);
    rh_count_step(e, false);
    rh_jump(m, scan);
    rh_set_cold(m, false);
    if (may_skip)
        e->leading_run = find_leading_run(graph);
}

void rh_emit_matcher(rh_graph *graph, rh_artifact *artifact)
{
    rh_masm masm;
    rh_masm *m = &masm;
    rh_masm_start(m, graph->arena);
    rh_label not_found = rh_new_label(m);
    rh_emitter emitter = {.m = m,
                          .graph = graph,
                          .unit_size = graph->subject & RH_SUBJECT_IS_WIDE ? 2 : 1,
                          .leading_run = RH_NO_NODE};
    rh_emitter *e = &emitter;
    e->attempt_failed = graph->tries_once ? not_found : rh_new_label(m);
    e->dispatch = rh_new_label(m);
    e->matched = rh_new_label(m);
    e->abandoned = rh_new_label(m);

    emit_prologue(e);
    if (!graph->tries_once)
        emit_search(e, not_found);
    rh_emit_nodes(e);
    emit_return(e, e->matched, RH_SEARCH_MATCHED);
    emit_return(e, not_found, RH_SEARCH_FAILED);

    rh_set_cold(m, true);
    if (graph->top_varies) {
        rh_bind(m, e->dispatch);
        rh_move(m, RH_32, rh_reg(TEMPORARY), rh_mem(TOP, -RH_WORD));
        rh_jump_table(m, TEMPORARY, e->handlers.items, e->handlers.count);
    }
    rh_emit_wide_tests(e);
    emit_return(e, e->abandoned, RH_SEARCH_ABANDONED);
    rh_emit_services(e);
    rh_masm_finish(m, artifact);
    rh_make_tables(e, artifact);
    artifact->call_entry = 0;
    artifact->flags |= RH_ARTIFACT_KEEPS_FRAME_POINTER;
    artifact->private_bytes = (e->headroom + 15) & ~15u;
}
