/* Frame states, and the nodes that may exit with one. */
#include "deopt/record.h"
#include "tiers/optimizing/ssa/ssa.h"

/* A variable keeps its value until it is overwritten, however dead it is, since script can see when
 * an object or a symbol is freed. That goes for a constant too: the code holds it, but no longer
 * once an exit has left the code. */
bool rh_must_be_kept(const rh_builder *b, rh_ref value)
{
    const rh_node *node = rh_node_at(b->graph, value);
    while (node->op == RH_IR_expect && rh_may_be_counted(node))
        node = rh_node_at(b->graph, rh_inputs(b->graph, node)[0]);
    if (node->op == RH_IR_constant)
        return node->types & (RH_TYPE_BIT(OBJECT) | RH_TYPE_BIT(SYMBOL));
    return rh_may_be_counted(node) && !(node->flags & RH_NODE_LASTING);
}

/* A variable that lives in the frame needs no entry. */
static void list_value(rh_builder *b, uint32_t slot, rh_ref value)
{
    value = rh_best(b, value);
    if (value && !rh_is_frame_cell(b, value))
        RH_APPEND(b->graph->arena, b->graph->entries, (rh_state_entry){slot, value});
}

/* Its entries are the last. */
static rh_state_id add_state(rh_builder *b, rh_state state)
{
    state.entry_count = b->graph->entries.count - state.first_entry;
    rh_spend(b->graph, RH_COST_ENTRY * state.entry_count);
    RH_APPEND(b->graph->arena, b->graph->states, state);
    return b->graph->states.count - 1;
}

static void list_variable(rh_builder *b, uint32_t slot)
{
    const rh_scope *scope = b->scope;
    rh_ref value = rh_best(b, scope->slots[slot]);
    if (value && (rh_bits_has(scope->live, slot) || rh_must_be_kept(b, value)))
        list_value(b, RH_RECORD_FIRST_SLOT + slot, value);
    else if (scope->function->slot_flags[slot] & RH_SLOT_SHARED)
        list_value(b, RH_RECORD_FIRST_SLOT + slot, rh_empty(b, RH_TYPE_UNDEFINED));
}

/* Leaves virtual things undescribed, as the frames beneath an inlined call must. */
static rh_state_id capture_frames(rh_builder *b, const rh_instruction *at, uint32_t operand_count)
{
    rh_scope *scope = b->scope;
    uint32_t variable_count = scope->function->variable_count;
    rh_state state = {.caller = scope->caller_state,
                      .function = scope->function_index,
                      .instruction = (uint32_t)(at - scope->function->instructions),
                      .flags = (scope->constructs ? RH_RECORD_CONSTRUCTS : 0) |
                               (scope->function->flags & RH_FUNCTION_MODEL ? RH_RECORD_BUILTIN : 0),
                      .operand_count = operand_count,
                      .first_entry = b->graph->entries.count};
    if (scope->caller) {
        list_value(b, RH_RECORD_CALLEE, scope->callee);
        list_value(b, RH_RECORD_THIS, scope->this_value);
        list_value(b, RH_RECORD_NEW_TARGET, scope->new_target);
        for (uint32_t i = scope->first_surplus; i < scope->argument_count; i++)
            list_value(b, RH_RECORD_SURPLUS, scope->arguments[i]);
        list_value(b, RH_RECORD_SURPLUS, scope->bound.function);
        list_value(b, RH_RECORD_SURPLUS, scope->bound.receiver);
    }
    rh_spend(b->graph, RH_COST_SLOT * variable_count);
    for (uint32_t slot = 0; slot < variable_count; slot++) {
        if (scope->slots[slot] || (scope->function->slot_flags[slot] & RH_SLOT_SHARED))
            list_variable(b, slot);
    }
    for (uint32_t slot = variable_count; slot < variable_count + operand_count; slot++)
        list_value(b, RH_RECORD_FIRST_SLOT + slot, scope->slots[slot]);
    return add_state(b, state);
}

rh_state_id rh_capture_call(rh_builder *b, const rh_call_site *site)
{
    rh_state_id frames = capture_frames(b, b->scope->instruction, rh_operands_during_call(b));
    if (!site->forwarder)
        return frames;
    const rh_state *caller = &b->graph->states.items[frames];
    rh_state state = {.caller = frames,
                      .function = caller->function,
                      .instruction = caller->instruction,
                      .flags = RH_RECORD_BUILTIN | RH_RECORD_FORWARDS,
                      .first_entry = b->graph->entries.count};
    list_value(b, RH_RECORD_CALLEE, site->forwarder);
    /* The builtin's own arguments live as long as the call. */
    for (uint32_t i = 0; i < b->scope->instruction->pops; i++) {
        rh_ref operand = rh_best(b, rh_first_operand(b)[i]);
        if (!rh_is_virtual(b, operand) && rh_must_be_kept(b, operand))
            list_value(b, RH_RECORD_SURPLUS, operand);
    }
    return add_state(b, state);
}

static rh_state_entry entry_of(const rh_builder *b, const rh_state *state, uint32_t index)
{
    return b->graph->entries.items[state->first_entry + index];
}

/* The frames beneath an inlined call may name things that have been made real since. */
static rh_state_id bring_up_to_date(rh_builder *b, rh_state_id id)
{
    if (!id)
        return 0;
    const rh_state old = b->graph->states.items[id];
    rh_state state = old;
    state.caller = bring_up_to_date(b, old.caller);
    bool is_stale = false;
    for (uint32_t i = 0; i < old.entry_count && !is_stale; i++) {
        rh_ref value = entry_of(b, &old, i).value;
        is_stale = rh_is_virtual(b, value) && rh_best(b, value) != value;
    }
    if (!is_stale && state.caller == old.caller)
        return id;
    state.first_entry = b->graph->entries.count;
    for (uint32_t i = 0; i < old.entry_count; i++)
        list_value(b, entry_of(b, &old, i).slot, entry_of(b, &old, i).value);
    return add_state(b, state);
}

typedef struct description {
    rh_builder *b;
    rh_state_id first;
} description;

static void describe(description *d, rh_ref value)
{
    rh_builder *b = d->b;
    if (!rh_is_virtual(b, value) || b->notes.items[value].visit == b->last_visit)
        return;
    rh_check_stack(b->job);
    b->notes.items[value].visit = b->last_visit;
    const rh_thing frame_cell = {.kind = RH_VIRTUAL_FRAME_CELL,
                                 .descriptor = (const void *)(intptr_t)rh_info(b, value).imm};
    const rh_thing *thing = rh_is_frame_cell(b, value) ? &frame_cell : rh_thing_of(b, value);
    if (!thing)
        rh_arena_fail(b->arena, RH_FAULT "a virtual thing was lost");
    rh_state state = {.caller = d->first,
                      .thing = value,
                      .descriptor = thing->descriptor,
                      .flags = thing->kind,
                      .first_entry = b->graph->entries.count};
    for (uint32_t i = 0; i < thing->count; i++)
        RH_APPEND(b->graph->arena, b->graph->entries,
                  (rh_state_entry){i, rh_best(b, thing->parts[i])});
    d->first = add_state(b, state);
    for (uint32_t i = 0; i < thing->count; i++)
        describe(d, rh_best(b, thing->parts[i]));
}

rh_state_id rh_describe_things(rh_builder *b, rh_state_id frames)
{
    if (!b->known.thing_count)
        return frames;
    uint64_t things = b->known.thing_count;
    rh_spend(b->graph, RH_COST_SLOT * things * things / 8);
    description d = {b, bring_up_to_date(b, frames)};
    b->last_visit++;
    for (rh_state_id id = d.first; id; id = b->graph->states.items[id].caller) {
        const rh_state state = b->graph->states.items[id];
        for (uint32_t i = 0; i < state.entry_count; i++)
            describe(&d, entry_of(b, &state, i).value);
    }
    return d.first;
}

rh_state_id rh_capture(rh_builder *b, const rh_instruction *at, uint32_t operand_count)
{
    return rh_describe_things(b, capture_frames(b, at, operand_count));
}

rh_state_id rh_checkpoint(rh_builder *b)
{
    if (!b->known.checkpoint)
        b->known.checkpoint = rh_capture(b, b->scope->instruction, b->scope->instruction->depth);
    return b->known.checkpoint;
}

bool rh_fuse_test(rh_builder *b, rh_node *node, rh_ref condition, rh_ref inputs[2], uint32_t *count)
{
    bool is_negated = false;
    for (; rh_info(b, condition).op == RH_IR_not; is_negated = !is_negated)
        condition = rh_input(b, condition, 0);
    rh_node test = rh_info(b, condition);
    if (!rh_is_test(test.op)) {
        node->test = RH_IR_truth;
        inputs[0] = condition;
        *count = 1;
        return is_negated;
    }
    node->test = test.op;
    node->imm = test.imm;
    node->aux = test.aux;
    for (*count = 0; *count < test.inputs.count; ++*count)
        inputs[*count] = rh_input(b, condition, *count);
    return is_negated;
}

void rh_check(rh_builder *b, rh_ref condition, rh_reason reason)
{
    if (rh_is_constant(b, condition) && rh_info(b, condition).imm)
        return;
    rh_node check = {.op = RH_IR_check, .reason = reason};
    rh_ref inputs[2] = {0};
    uint32_t count;
    check.flags = rh_fuse_test(b, &check, condition, inputs, &count) ? RH_NODE_NEGATED : 0;
    rh_emit(b, check, inputs, count);
}

void rh_check_equal(rh_builder *b, rh_ref value, rh_ref expected, rh_reason reason)
{
    value = rh_best(b, value);
    b->job->counters[RH_COUNTER_checks_removed] += value == expected;
    rh_check(b, rh_compare(b, RH_EQUAL, value, expected), reason);
    if (rh_is_constant(b, expected))
        rh_improve(b, value, expected);
}

void rh_exit_at(rh_builder *b, const rh_instruction *at, rh_reason reason)
{
    const rh_instruction *present = b->scope->instruction;
    b->scope->instruction = at;
    rh_emit(b, (rh_node){.op = RH_IR_exit, .reason = reason, .state = rh_capture(b, at, at->depth)},
            NULL, 0);
    b->scope->instruction = present;
    b->block = 0;
}

void rh_check_validity(rh_builder *b, const rh_instruction *at)
{
    b->known.checkpoint = rh_capture(b, at, at->depth);
    rh_emit(b,
            (rh_node){
                .op = RH_IR_check_valid, .reason = RH_REASON_invalid, .state = b->known.checkpoint},
            NULL, 0);
}

rh_ref rh_poll_at(rh_builder *b, const rh_instruction *at, int32_t cost)
{
    b->scope->instruction = at;
    b->known.checkpoint = rh_capture(b, at, at->depth);
    rh_node node = {.op = RH_IR_poll, .reason = RH_REASON_transfer, .state = b->known.checkpoint};
    rh_ref poll = rh_emit(b, node, NULL, 0);
    if (!rh_is_provisional(b))
        return poll;
    node.op = RH_IR_count_down;
    node.aux = cost;
    rh_emit(b, node, RH_REFS(rh_word(b, &b->request->function->budget)));
    return poll;
}
