/* Emits the blocks in order, with the function's entry and its control flow. */
#include <string.h>

#include "tiers/optimizing/emit/emitter.h"

static void jump_unless_next(rh_emitter *e, rh_block_id target)
{
    rh_block_id next =
        rh_block_at(e->graph, e->block)->is_aside ? 0 : e->plans[e->block].next_in_line;
    if (!next)
        rh_jump(e->m, e->plans[target].label);
    else if (next != target)
        rh_jump_before(e->m, e->plans[target].label, e->plans[next].label);
}

static void emit_jump(rh_emitter *e)
{
    const rh_block *block = rh_block_at(e->graph, e->block);
    rh_block_id target = block->successors.items[0];
    rh_label label = e->plans[e->block].label;
    rh_reconcile(e, target);
    /* An edge that needs no moves needs no block. */
    if (block->is_aside && e->m->labels.items[label].offset == rh_code_offset(e->m))
        rh_redirect(e->m, label, e->plans[target].label);
    else
        jump_unless_next(e, target);
}

static void emit_branch(rh_emitter *e)
{
    const rh_block_id *successors = rh_block_at(e->graph, e->block)->successors.items;
    rh_test test = rh_prepare_test(e, e->node->test);
    bool falls_if_true = e->plans[e->block].next_in_line == successors[0];
    rh_branch_on_test(e, &test, !falls_if_true, e->plans[successors[falls_if_true]].label);
    jump_unless_next(e, successors[!falls_if_true]);
    for (int i = 0; i < 2; i++)
        rh_pass_assignment(e, successors[i]);
}

static void emit_switch(rh_emitter *e)
{
    const rh_block *block = rh_block_at(e->graph, e->block);
    uint32_t count = block->successors.count - 1;
    rh_operand value = rh_use(e, rh_input_at(e, 0));
    rh_register index = rh_temporary(e);
    rh_label *labels = RH_NEW(e->arena, rh_label, count + 1);
    for (uint32_t i = 0; i <= count; i++) {
        labels[i] = e->plans[block->successors.items[i]].label;
        rh_pass_assignment(e, block->successors.items[i]);
    }
    rh_move(e->m, RH_32, rh_reg(index), value);
    rh_branch(e->m, RH_ABOVE_EQUAL, RH_32, rh_reg(index), rh_imm(count), labels[count]);
    rh_jump_table(e->m, index, labels, count);
}

static void emit_return(rh_emitter *e)
{
    rh_place value = rh_locate_value(e, rh_input_at(e, 0));
    rh_transfer moves[] = {{rh_reg(RH_REG_RESULT_0), value.payload},
                           {rh_reg(RH_REG_RESULT_1), value.tag}};
    rh_move_in_parallel(e->m, moves, 2, rh_spare_word(e));
    rh_finish_frame(e->m, e->layout, e->job->request->function);
}

static void emit_exit(rh_emitter *e)
{
    rh_store_exit_position(e);
    rh_jump_to_helper(e->m, RH_HELPER_LEAVE);
}

static void emit_check_valid(rh_emitter *e)
{
    rh_branch(e->m, RH_NOT_EQUAL, RH_8, rh_frame_field(e->layout->frame_must_leave), rh_imm(0),
              rh_exit_label(e));
}

static void emit_poll(rh_emitter *e)
{
    rh_label counts = rh_new_label(e->m);
    rh_label done = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, counts);
    rh_count_down(e->m, rh_mem(RH_REG_RUNTIME, e->layout->runtime_interrupt_countdown), 1,
                  RH_GREATER_EQUAL, done);
    emit_exit(e);
    rh_end_detour(e, detour);
    rh_branch(e->m, RH_NOT_EQUAL, RH_64,
              rh_mem(RH_REG_RUNTIME, e->layout->runtime_interrupt_handler), rh_imm(0), counts);
    rh_bind(e->m, done);
}

static void emit_count_down(rh_emitter *e)
{
    rh_operand counter = rh_mem(rh_use_register(e, rh_input_at(e, 0)), e->node->imm);
    rh_count_down(e->m, counter, e->node->aux, RH_LESS, rh_exit_label(e));
}

/* A call with too few has them copied to the frame's own slots, and padded there. */
static void emit_arguments(rh_emitter *e)
{
    uint32_t count = e->job->request->function->argument_count;
    rh_place undefined = {rh_imm(0), rh_imm(rh_tag_of(e, RH_TYPE_UNDEFINED))};
    rh_label too_few = rh_new_label(e->m);
    rh_label done = rh_new_label(e->m);
    rh_detour detour = rh_begin_detour(e, too_few);
    for (uint32_t i = 0; i < count; i++) {
        rh_label missing = rh_new_near_label(e->m);
        rh_move_value(e->m, rh_slot_place(i), undefined);
        rh_branch(e->m, RH_BELOW_EQUAL, RH_32, rh_reg(RH_REG_ARGC), rh_imm(i), missing);
        rh_move_value(e->m, rh_slot_place(i),
                      rh_place_at(rh_mem(RH_REG_ARGV, (int64_t)i * RH_VALUE_SIZE)));
        rh_bind(e->m, missing);
    }
    rh_move(e->m, RH_64, rh_reg(RH_REG_ARGV), rh_reg(RH_REG_FRAME));
    rh_jump(e->m, done);
    rh_end_detour(e, detour);
    rh_branch(e->m, RH_BELOW, RH_32, rh_reg(RH_REG_ARGC), rh_imm(count), too_few);
    rh_bind(e->m, done);
    rh_assign(e, RH_REG_ARGV, rh_payload_half(e->ref), true);
}

static void emit_address(rh_emitter *e)
{
    rh_operand place = rh_mem(rh_use_register(e, rh_input_at(e, 0)), e->node->imm);
    rh_load_address(e->m, rh_define(e, rh_payload_half(e->ref), true), place);
}

static void emit_word_to_float(rh_emitter *e)
{
    rh_operand word = rh_reg(rh_use_register(e, rh_input_at(e, 0)));
    rh_float_from_int(e->m, RH_64, rh_define(e, rh_payload_half(e->ref), false), word);
}

static void (*const emitters[RH_IR_COUNT])(rh_emitter *) = {
    [RH_IR_arguments] = emit_arguments,
    [RH_IR_add... RH_IR_shift_unsigned] = rh_emit_int_arithmetic,
    [RH_IR_minimum] = rh_emit_extremum,
    [RH_IR_maximum] = rh_emit_extremum,
    [RH_IR_add_checked... RH_IR_multiply_checked] = rh_emit_int_arithmetic,
    [RH_IR_no_minus_zero] = rh_emit_int_check,
    [RH_IR_non_negative] = rh_emit_int_check,
    [RH_IR_swap_bytes] = rh_emit_swap_bytes,
    [RH_IR_float_add] = rh_emit_float_arithmetic,
    [RH_IR_float_subtract] = rh_emit_float_arithmetic,
    [RH_IR_float_multiply] = rh_emit_float_arithmetic,
    [RH_IR_float_divide] = rh_emit_float_arithmetic,
    [RH_IR_float_apply] = rh_emit_float_arithmetic,
    [RH_IR_int_to_float] = rh_emit_conversion,
    [RH_IR_unsigned_to_float] = rh_emit_conversion,
    [RH_IR_float_to_int] = rh_emit_conversion,
    [RH_IR_truncate] = rh_emit_truncate,
    [RH_IR_prefer_int] = rh_emit_conversion,
    [RH_IR_unbox] = rh_emit_unbox,
    [RH_IR_expect] = rh_emit_unbox,
    [RH_IR_compare] = rh_emit_test_value,
    [RH_IR_float_compare] = rh_emit_test_value,
    [RH_IR_has_type] = rh_emit_test_value,
    [RH_IR_truth] = rh_emit_test_value,
    [RH_IR_strict_equal] = rh_emit_test_value,
    [RH_IR_not] = rh_emit_test_value,
    [RH_IR_check] = rh_emit_check,
    [RH_IR_check_valid] = emit_check_valid,
    [RH_IR_poll] = emit_poll,
    [RH_IR_count_down] = emit_count_down,
    [RH_IR_load] = rh_emit_load,
    [RH_IR_address] = emit_address,
    [RH_IR_take] = rh_emit_load,
    [RH_IR_store] = rh_emit_store,
    [RH_IR_replace] = rh_emit_store,
    [RH_IR_load_typed] = rh_emit_typed_access,
    [RH_IR_store_typed] = rh_emit_typed_access,
    [RH_IR_character] = rh_emit_character,
    [RH_IR_character_string] = rh_emit_character_string,
    [RH_IR_set_shape] = rh_emit_set_shape,
    [RH_IR_reserve_property] = rh_emit_reserve,
    [RH_IR_reserve_element] = rh_emit_reserve,
    [RH_IR_create] = rh_emit_create,
    [RH_IR_hold] = rh_emit_hold,
    [RH_IR_allocate] = rh_emit_helper_call,
    [RH_IR_compute] = rh_emit_helper_call,
    [RH_IR_ask] = rh_emit_helper_call,
    [RH_IR_tell] = rh_emit_helper_call,
    [RH_IR_foreign] = rh_emit_foreign_call,
    [RH_IR_word_to_float] = emit_word_to_float,
    [RH_IR_call] = rh_emit_script_call,
    [RH_IR_generic] = rh_emit_generic_call,
    [RH_IR_result] = rh_emit_result,
    [RH_IR_retain] = rh_emit_count,
    [RH_IR_release] = rh_emit_count,
    [RH_IR_jump] = emit_jump,
    [RH_IR_branch] = emit_branch,
    [RH_IR_switch] = emit_switch,
    [RH_IR_return] = emit_return,
    [RH_IR_exit] = emit_exit,
};

static void emit_block(rh_emitter *e, rh_block_id id)
{
    const rh_block_plan *plan = &e->plans[id];
    e->block = id;
    while (e->loops.count && e->plans[e->loops.items[e->loops.count - 1]].loop_end < plan->start)
        e->loops.count--;
    rh_set_cold(e->m, rh_block_at(e->graph, id)->is_aside);
    if (plan->loop_end) {
        RH_APPEND(e->arena, e->loops, id);
        rh_align_loop(e->m);
    }
    rh_bind(e->m, plan->label);
    rh_adopt_assignment(e);
    rh_find_deaths(e);
    RH_EACH_NODE (ref, e->graph, id) {
        e->ref = ref;
        e->node = rh_node_at(e->graph, ref);
        e->position++;
        rh_note_span(e);
        assert((emitters[e->node->op] || e->node->op == RH_IR_phi) && "each op has an emitter");
        if (emitters[e->node->op])
            emitters[e->node->op](e);
        rh_finish_node(e);
    }
}

static uint32_t outgoing_values(const rh_node *node)
{
    enum {
        MOST_EXTRA_RESULTS = 2,
    };
    if (node->op == RH_IR_generic)
        return node->inputs.count + MOST_EXTRA_RESULTS;
    return node->op == RH_IR_call     ? node->inputs.count - 3
           : node->op == RH_IR_result ? (uint32_t)node->imm + 1
                                      : 0;
}

static void plan_blocks(rh_emitter *e)
{
    const rh_graph *graph = e->graph;
    rh_block_id next = 0;
    e->plans = RH_NEW(e->arena, rh_block_plan, graph->blocks.count);
    for (uint32_t i = graph->order.count; i-- > 0;) {
        rh_block_id id = graph->order.items[i];
        e->plans[id] = (rh_block_plan){.label = rh_new_label(e->m), .next_in_line = next};
        next = rh_block_at(graph, id)->is_aside ? next : id;
        RH_EACH_NODE (ref, graph, id) {
            uint32_t bytes = outgoing_values(rh_node_at(graph, ref)) * RH_VALUE_SIZE;
            e->outgoing_bytes = bytes > e->outgoing_bytes ? bytes : e->outgoing_bytes;
        }
    }
}

static void emit_way_out(rh_emitter *e, rh_label label, rh_helper helper)
{
    rh_bind(e->m, label);
    rh_jump_to_helper(e->m, helper);
}

void rh_emit_code(rh_job *job)
{
    rh_artifact *artifact = job->artifact;
    rh_graph *graph = &job->graph;
    const rh_request *request = job->request;
    rh_masm masm;
    rh_start_function(&masm, graph->phase_arena, request);
    rh_emitter emitter = {.job = job,
                          .graph = graph,
                          .arena = graph->phase_arena,
                          .layout = job->host->layout,
                          .m = &masm,
                          .records.arena = graph->phase_arena};
    rh_emitter *e = &emitter;
    e->leaves = rh_new_label(e->m);
    e->throws = rh_new_label(e->m);
    e->throws_from_generic = rh_new_label(e->m);
    e->slot_of = RH_NEW(e->arena, uint32_t, 2 * graph->nodes.count);
    e->register_of = memset(RH_NEW(e->arena, rh_register, 2 * graph->nodes.count), RH_NO_REGISTER,
                            2 * (size_t)graph->nodes.count);
    e->home_of = memset(RH_NEW(e->arena, rh_register, 2 * graph->nodes.count), RH_NO_REGISTER,
                        2 * (size_t)graph->nodes.count);
    e->is_planning = rh_is_enabled(job, RH_PASS_REGISTER_PLANNING);
    if (job->verifies) {
        e->checker = RH_NEW(e->arena, rh_checker, 1);
        e->checker->arena = e->arena;
    }
    plan_blocks(e);
    rh_measure_lifetimes(e);
    rh_pass_assignment(e, graph->order.items[0]);

    bool is_call = request->entry == RH_NO_INSTRUCTION;
    rh_label no_stack = rh_new_label(e->m);
    uint32_t stack_handle =
        is_call ? rh_start_frame(e->m, e->layout, request->function, no_stack) : 0;
    for (uint32_t i = 0; i < graph->order.count; i++)
        emit_block(e, graph->order.items[i]);
    rh_set_cold(e->m, true);
    emit_way_out(e, e->leaves, RH_HELPER_LEAVE);
    emit_way_out(e, e->throws, RH_HELPER_THROW);
    emit_way_out(e, e->throws_from_generic, RH_HELPER_THROW_GENERIC);
    rh_bind(e->m, no_stack);
    rh_abandon_frame(e->m, request->function);
    rh_set_cold(e->m, false);

    artifact->private_bytes = (e->outgoing_bytes + 8 * (1 + e->slot_ends.count) + 15) & ~15u;
    if (is_call) {
        rh_patch_stack(e->m, stack_handle,
                       e->layout->record_size + (int32_t)artifact->private_bytes);
        artifact->call_entry = 0;
    } else {
        rh_entry *entry = RH_NEW(e->arena, rh_entry, 1);
        entry->instruction = request->entry;
        artifact->entries = entry;
        artifact->entry_count = 1;
    }
    rh_describe_spans(e, artifact);
    rh_finish_function(e->m, request, artifact);
    rh_describe_exits(e, artifact);
}
