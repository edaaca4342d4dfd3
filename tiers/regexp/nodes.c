/* Emits the nodes in order, with the handlers that resume their entries in the cold section.
 *
 * An entry holds the node's kept slots, then its positions, and then, if the top varies anywhere,
 * the number of its handler. */
#include "tiers/regexp/emitter.h"

static rh_label handler_of(rh_emitter *e, uint32_t top)
{
    if (top == RH_TOP_IS_BOTTOM)
        return e->attempt_failed;
    return top == RH_TOP_VARIES ? e->dispatch : e->labels[top].handler;
}

rh_label rh_failure(rh_emitter *e, const rh_node *node)
{
    return handler_of(e, node->top);
}

static int64_t entry_size(const rh_emitter *e, uint32_t words)
{
    return (int64_t)(words + e->graph->top_varies) * RH_WORD;
}

int64_t rh_push_entry(rh_emitter *e, uint32_t words)
{
    int64_t size = entry_size(e, words);
    if (e->graph->top_varies) {
        rh_move(e->m, RH_32, rh_mem(TOP, size - RH_WORD), rh_imm(e->handlers.count));
        RH_APPEND(e->m->arena, e->handlers, e->labels[e->current].handler);
    }
    rh_add(e, TOP, size);
    e->headroom += (uint32_t)size;
    return size;
}

static bool is_due(const rh_emitter *e, uint32_t index)
{
    return rh_node_at(e->graph, index)->predecessors && !e->labels[index].is_emitted;
}

void rh_go_to(rh_emitter *e, uint32_t index)
{
    uint32_t following = e->current + 1;
    while (following < index && !is_due(e, following))
        following++;
    if (following != index)
        rh_jump(e->m, e->labels[index].start);
}

static rh_operand kept_word(uint32_t index)
{
    return rh_mem(TOP, (int64_t)index * RH_WORD);
}

static void pop_entry(rh_emitter *e, const rh_node *node)
{
    rh_add(e, TOP, -entry_size(e, node->kept.count + node->has_choice));
    for (uint32_t i = 0; i < node->kept.count; i++)
        rh_copy(e, rh_slot(node->kept.items[i]), kept_word(i));
}

/* For every node but a run. */
static void push_if_needed(rh_emitter *e, const rh_node *node)
{
    if (!rh_pushes(node))
        return;
    for (uint32_t i = 0; i < node->kept.count; i++)
        rh_copy(e, kept_word(i), rh_slot(node->kept.items[i]));
    if (node->has_choice)
        rh_copy(e, kept_word(node->kept.count), rh_reg(POSITION));
    rh_push_entry(e, node->kept.count + node->has_choice);

    rh_set_cold(e->m, true);
    rh_bind(e->m, e->labels[e->current].handler);
    pop_entry(e, node);
    if (node->has_choice) {
        rh_copy(e, rh_reg(POSITION), kept_word(node->kept.count));
        rh_count_step(e, false);
    }
    rh_jump(e->m, node->has_choice ? e->labels[node->other].start : rh_failure(e, node));
    rh_set_cold(e->m, false);
}

static void mark_tested_character(rh_emitter *e, uint32_t index)
{
    for (const rh_node *node; (node = rh_node_at(e->graph, index))->predecessors == 1;
         index = node->next) {
        if (node->kind != RH_NODE_SAVE && node->kind != RH_NODE_CLEAR) {
            e->labels[index].is_tested = true;
            return;
        }
    }
}

/* Goes to `other` at once unless `next` could take what comes next. */
static void emit_guard(rh_emitter *e, const rh_node *node)
{
    const rh_set *wanted = &rh_node_at(e->graph, node->next)->first;
    const rh_node *other = rh_node_at(e->graph, node->other);
    const rh_node_labels *labels = &e->labels[node->other];
    rh_label passed = rh_new_label(e->m);
    rh_branch_on_position(e, RH_ABOVE_EQUAL, rh_reg(END), wanted->has_end ? passed : labels->start);
    rh_load_unit(e, 0);
    rh_bind(e->m, e->labels[e->current].loaded);
    rh_branch_on_unit(e, wanted, false,
                      other->is_guarded && !other->is_loop_head ? labels->loaded : labels->start);
    rh_bind(e->m, passed);
    mark_tested_character(e, node->next);
}

static rh_operand look_position(const rh_emitter *e, const rh_node *node)
{
    return rh_frame_word(e, RH_FRAME_LOOKS + (int64_t)node->slot * 2 * RH_WORD);
}

/* A distance from the bottom, since the stack may move. */
static rh_operand look_height(const rh_emitter *e, const rh_node *node)
{
    return rh_displaced(look_position(e, node), RH_WORD);
}

static rh_operand stack_bottom(void)
{
    return rh_mem(SEARCH, offsetof(rh_pattern_search, stack));
}

static bool body_pushes(const rh_emitter *e, uint32_t opener)
{
    for (uint32_t i = opener + 1; i < rh_node_at(e->graph, opener)->partner; i++) {
        if (rh_pushes(rh_node_at(e->graph, i)))
            return true;
    }
    return false;
}

static void open_look(rh_emitter *e, const rh_node *node)
{
    if (node->kind == RH_NODE_LOOK)
        rh_copy(e, look_position(e, node), rh_reg(POSITION));
    if (body_pushes(e, e->current)) {
        rh_compute(e->m, RH_SUBTRACT, RH_64, TEMPORARY, rh_reg(TOP), stack_bottom());
        rh_copy(e, look_height(e, node), rh_reg(TEMPORARY));
    }
}

static void close_look(rh_emitter *e, const rh_node *node)
{
    const rh_node *opener = rh_node_at(e->graph, node->partner);
    if (body_pushes(e, node->partner)) {
        rh_copy(e, rh_reg(TOP), stack_bottom());
        rh_compute(e->m, RH_ADD, RH_64, TOP, rh_reg(TOP), look_height(e, node));
    }
    if (opener->kind == RH_NODE_LOOK) {
        rh_copy(e, rh_reg(POSITION), look_position(e, node));
    } else {
        pop_entry(e, opener);
        rh_jump(e->m, rh_failure(e, opener));
    }
}

/* Branches on whether there is a member on one side of the position. */
static void branch_on_neighbour(rh_emitter *e, const rh_set *set, bool is_behind, bool is_member,
                                rh_label to)
{
    rh_operand bound = is_behind ? rh_subject_start() : rh_reg(END);
    rh_set any = rh_any_character(e->graph->subject);
    if (rh_same_set(set, &any)) {
        rh_branch_on_position(e, is_member ? RH_NOT_EQUAL : RH_EQUAL, bound, to);
        return;
    }
    rh_label past = rh_new_label(e->m);
    rh_branch_on_position(e, RH_EQUAL, bound, is_member ? past : to);
    rh_load_unit(e, is_behind ? -1 : 0);
    rh_branch_on_unit(e, set, is_member, to);
    rh_bind(e->m, past);
}

static void emit_boundary(rh_emitter *e, const rh_node *node)
{
    bool must_differ = node->kind == RH_NODE_BOUNDARY;
    rh_label after_member = rh_new_label(e->m);
    branch_on_neighbour(e, &node->set, true, true, after_member);
    branch_on_neighbour(e, &node->set, false, !must_differ, rh_failure(e, node));
    rh_jump(e->m, e->labels[node->next].start);
    rh_bind(e->m, after_member);
    branch_on_neighbour(e, &node->set, false, must_differ, rh_failure(e, node));
}

/* For a node that goes on to `next` by itself, if it has one. */
static void emit_step(rh_emitter *e, const rh_node *node)
{
    switch (node->kind) {
    case RH_NODE_MATCH:
        rh_jump(e->m, e->matched);
        break;
    case RH_NODE_REPEAT:
        rh_emit_repeat(e, node);
        break;
    case RH_NODE_STEP_BACK:
        rh_branch_on_position(e, RH_EQUAL, rh_subject_start(), rh_failure(e, node));
        rh_step_back(e);
        break;
    case RH_NODE_NOT_BEFORE:
    case RH_NODE_NOT_AFTER:
        branch_on_neighbour(e, &node->set, node->kind == RH_NODE_NOT_AFTER, true,
                            rh_failure(e, node));
        break;
    case RH_NODE_BOUNDARY:
    case RH_NODE_NO_BOUNDARY:
        emit_boundary(e, node);
        break;
    case RH_NODE_SAVE:
        rh_copy(e, rh_slot(node->slot), rh_reg(POSITION));
        break;
    case RH_NODE_CLEAR:
        for (uint32_t slot = node->slot; slot < node->slot + node->count; slot++)
            rh_copy(e, rh_slot(slot), rh_imm(0));
        break;
    case RH_NODE_CHECK_ADVANCE:
        rh_branch_on_position(e, RH_EQUAL, rh_slot(node->slot), rh_failure(e, node));
        break;
    case RH_NODE_SET_COUNTER:
        rh_copy(e, rh_slot(node->slot), rh_imm(node->count));
        break;
    case RH_NODE_DECREMENT:
        rh_update(e->m, RH_ADD, RH_64, rh_slot(node->slot), -1);
        break;
    case RH_NODE_IF_ABOVE:
        rh_branch(e->m, RH_ABOVE, RH_64, rh_slot(node->slot), rh_imm(node->count),
                  e->labels[node->other].start);
        break;
    case RH_NODE_LOOK:
    case RH_NODE_NEGATIVE_LOOK:
        open_look(e, node);
        break;
    case RH_NODE_LOOK_END:
        close_look(e, node);
        break;
    default: /* a split is its guard and its entry */
        break;
    }
}

static void emit_node(rh_emitter *e, const rh_node *node)
{
    if (node->is_loop_head)
        rh_count_step(e, true);
    switch (node->kind) {
    case RH_NODE_CHARACTER:
        rh_emit_characters(e, node);
        return;
    case RH_NODE_BACK_REFERENCE:
        rh_emit_back_reference(e, node);
        return;
    case RH_NODE_RUN:
        rh_emit_run(e, node);
        break;
    case RH_NODE_LAZY_RUN:
        rh_emit_lazy_run(e, node);
        break;
    default:
        if (node->is_guarded)
            emit_guard(e, node);
        push_if_needed(e, node);
        emit_step(e, node);
    }
    if (node->next != RH_NO_NODE)
        rh_go_to(e, node->next);
}

void rh_emit_nodes(rh_emitter *e)
{
    const rh_graph *graph = e->graph;
    e->labels = RH_NEW(graph->arena, rh_node_labels, graph->nodes.count);
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        const rh_node *node = rh_node_at(graph, i);
        e->labels[i].start = node->predecessors ? rh_new_label(e->m) : 0;
        e->labels[i].loaded = node->is_guarded ? rh_new_label(e->m) : 0;
        e->labels[i].handler = rh_pushes(node) ? rh_new_label(e->m) : 0;
    }
    e->current = RH_NO_NODE;
    rh_go_to(e, graph->entry);
    for (e->current = 0; e->current < graph->nodes.count; e->current++) {
        if (is_due(e, e->current)) {
            rh_bind(e->m, e->labels[e->current].start);
            emit_node(e, rh_node_at(graph, e->current));
        }
    }
}
