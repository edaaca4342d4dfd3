/* Frame states, and the nodes that may exit with one. */
#include "deopt/record.h"
#include "tiers/optimizing/builder/builder.h"

/* A variable keeps its value until it is overwritten, however dead it is: when an object is freed
 * can be observed, and so can the engine's appending in place to a string with one reference. */
bool rh_must_be_kept(const rh_builder *b, rh_ref value)
{
    const rh_node *node = rh_node_at(b->graph, value);
    while (node->op == RH_IR_expect && rh_may_be_counted(node))
        node = rh_node_at(b->graph, rh_inputs(b->graph, node)[0]);
    return rh_may_be_counted(node) && node->op != RH_IR_constant &&
           !(node->flags & RH_NODE_LASTING);
}

static void list_value(rh_builder *b, uint32_t slot, rh_ref value)
{
    if (value)
        RH_APPEND(b->arena, b->graph->entries, (rh_state_entry){slot, rh_best(b, value)});
}

rh_state_id rh_capture(rh_builder *b, const rh_instruction *at, uint32_t operand_count)
{
    enum {
        MAX_ENTRIES = 1 << 21,
    };
    rh_scope *scope = b->scope;
    uint32_t variable_count = scope->function->variable_count;
    rh_state state = {.caller = scope->caller_state,
                      .function = scope->function_index,
                      .instruction = (uint32_t)(at - scope->function->instructions),
                      .flags = scope->constructs ? RH_RECORD_CONSTRUCTS : 0,
                      .operand_count = operand_count,
                      .first_entry = b->graph->entries.count};
    if (state.first_entry > MAX_ENTRIES)
        rh_arena_fail(b->arena, "the function is too large to optimize");
    if (scope->caller) {
        list_value(b, RH_RECORD_CALLEE, scope->callee);
        list_value(b, RH_RECORD_THIS, scope->this_value);
        list_value(b, RH_RECORD_NEW_TARGET, scope->new_target);
        for (uint32_t i = 0; i < scope->surplus_count; i++)
            list_value(b, RH_RECORD_SURPLUS, scope->surplus[i]);
    }
    for (uint32_t slot = 0; slot < variable_count + operand_count; slot++) {
        rh_ref value = scope->slots[slot];
        if (value && (slot >= variable_count || rh_bits_has(scope->live, slot) ||
                      rh_must_be_kept(b, rh_best(b, value))))
            list_value(b, RH_RECORD_FIRST_SLOT + slot, value);
    }
    state.entry_count = b->graph->entries.count - state.first_entry;
    RH_APPEND(b->arena, b->graph->states, state);
    return b->graph->states.count - 1;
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

void rh_poll_at(rh_builder *b, const rh_instruction *at, int32_t cost)
{
    b->scope->instruction = at;
    b->known.checkpoint = rh_capture(b, at, at->depth);
    rh_node node = {.op = RH_IR_poll, .reason = RH_REASON_transfer, .state = b->known.checkpoint};
    rh_emit(b, node, NULL, 0);
    if (!rh_is_provisional(b))
        return;
    node.op = RH_IR_count_down;
    node.aux = cost;
    rh_emit(b, node, RH_REFS(rh_word(b, &b->request->function->budget)));
}
