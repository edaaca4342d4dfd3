/* for-of and destructuring over plain arrays. The iterator is virtual if the iteration starts in
 * the graph, and real if the graph is entered in the middle of it. An iterator that script
 * has written gets its `next` called, or inlined, as any method would. */
#include "tiers/optimizing/builder/builder.h"

enum {
    ITERATOR,
    NEXT,
    MARKER,
};

enum {
    SOURCE_PART,
    INDEX_PART,
};

/* The builtin `next`, or zero if only the generic form will do. */
static rh_ref assume_arrays(rh_builder *b)
{
    if (!rh_may_guess(b) || !b->scope->has_feedback || rh_has_seen(b, RH_SEEN_SLOW) ||
        !rh_is_enabled(b->job, RH_PASS_BUILTINS) || !rh_is_enabled(b->job, RH_PASS_INLINING))
        return 0;
    rh_object *next =
        b->host->assume_builtin(b->compilation, b->scope->function, RH_BUILTIN_ARRAY_NEXT);
    return next ? rh_object_constant(b, next) : 0;
}

/* NULL unless the site has met holes, and no prototype has an element. */
static const rh_shape *holey_shape_if_seen(rh_builder *b)
{
    return rh_has_seen(b, RH_SEEN_HOLEY) ? rh_assume_holey_shape(b) : NULL;
}

/* The shape of holey arrays inherits all that the realm's usual one does. */
static rh_ref expect_iterable_array(rh_builder *b, rh_ref value)
{
    const rh_shape *holey_shape = rh_thing_of(b, value) ? NULL : holey_shape_if_seen(b);
    if (!holey_shape)
        return rh_expect_plain_array(b, value);
    rh_merge_point join = {0};
    rh_ref array = rh_expect_object(b, value);
    rh_path other =
        rh_fork(b, rh_compare(b, RH_EQUAL, rh_shape_of(b, array), rh_word(b, holey_shape)));
    rh_yield(b, &join, 0);
    rh_resume(b, other);
    if (b->block)
        rh_expect_plain_array(b, array);
    rh_yield(b, &join, 0);
    rh_collect(b, &join);
    return array;
}

void rh_build_iterate_start(rh_builder *b)
{
    rh_ref next = assume_arrays(b);
    if (!next) {
        rh_build_generic(b);
        return;
    }
    rh_thing thing = {.kind = RH_VIRTUAL_ITERATOR,
                      .descriptor = b->scope->function,
                      .site = b->scope->instruction,
                      .count = 2,
                      .parts = {expect_iterable_array(b, rh_operand_at(b, 0)), rh_int(b, 0)}};
    rh_ref iterator = rh_new_thing(b, thing);
    rh_ref *record = rh_first_operand(b);
    record[ITERATOR] = iterator;
    record[NEXT] = next;
    record[MARKER] = rh_data_constant(b);
    b->job->counters[RH_COUNTER_builtins_inlined]++;
}

typedef struct cursor {
    rh_ref iterator;
    rh_ref state; /* of a real one */
    rh_ref array;
    rh_ref index;
    const rh_shape *holey_shape; /* if steps may meet holes */
} cursor;

static void open_real(rh_builder *b, cursor *at, rh_ref next)
{
    const rh_layout *layout = b->layout;
    at->iterator = rh_expect_object(b, at->iterator);
    rh_check_equal(b, rh_expect_object(b, rh_first_operand(b)[NEXT]), next, RH_REASON_target);
    rh_check_class(b, at->iterator, layout->iterator_class, RH_REASON_elements);
    at->state = rh_load_word(b, at->iterator, layout->iterator_state, RH_MEMORY_CONSTANT);
    rh_check_equal(b, rh_load_int(b, RH_32, at->state, layout->iterator_kind, RH_MEMORY_CONSTANT),
                   rh_int(b, layout->iterator_value_kind), RH_REASON_elements);
    at->array = rh_expect_object(b, rh_load_value(b, at->state, 0, layout->iterator_source,
                                                  RH_MEMORY_ITERATORS, RH_TYPES_ANY));
    rh_check_class(b, at->array, layout->element_classes[RH_ELEMENTS_ARRAY], RH_REASON_elements);
    at->index = rh_load_int(b, RH_32, at->state, layout->iterator_index, RH_MEMORY_ITERATORS);
}

/* Returns false, with nothing built, if only the generic form will do. */
static bool open_cursor(rh_builder *b, cursor *at)
{
    const rh_thing *thing = rh_thing_of(b, at->iterator);
    at->holey_shape = holey_shape_if_seen(b);
    if (thing && thing->kind == RH_VIRTUAL_ITERATOR && rh_may_guess(b)) {
        at->index = rh_best(b, thing->parts[INDEX_PART]);
        at->array = rh_best(b, thing->parts[SOURCE_PART]);
        if (!rh_is_constant(b, at->index))
            at->array = rh_make_real(b, at->array);
        return true;
    }
    rh_ref next = assume_arrays(b);
    if (next)
        open_real(b, at, next);
    return next;
}

static rh_ref has_more(rh_builder *b, const cursor *at)
{
    int32_t length = rh_virtual_length(b, at->array);
    if (length >= 0)
        return rh_bool(b, rh_info(b, at->index).imm < length);
    return rh_compare(b, RH_BELOW, at->index,
                      (at->holey_shape ? rh_array_length : rh_array_count)(b, at->array));
}

void rh_put_step_results(rh_builder *b, rh_ref value, bool is_done)
{
    rh_first_operand(b)[b->scope->instruction->pops] = value;
    rh_finish(b, rh_bool(b, is_done));
}

static void advance(rh_builder *b, const cursor *at)
{
    rh_ref value = at->holey_shape && !rh_thing_of(b, at->array)
                       ? rh_load_element_or_hole(b, at->array, at->index, at->holey_shape)
                       : rh_load_element(b, at->array, at->index);
    rh_ref following = rh_is_constant(b, at->index)
                           ? rh_int(b, (int32_t)rh_info(b, at->index).imm + 1)
                           : rh_int_op(b, RH_IR_add, at->index, rh_int(b, 1));
    if (at->state)
        rh_store_int(b, RH_32, at->state, b->layout->iterator_index, RH_MEMORY_ITERATORS,
                     following);
    else
        rh_set_part(b, at->iterator, INDEX_PART, following);
    rh_put_step_results(b, value, false);
}

/* A finished iterator is replaced by undefined. That would not agree with a `break`, and nothing
 * can tell the difference if the close comes at once. */
static bool closes_at(const rh_instruction *start)
{
    return start[0].opcode == RH_OP_SHUFFLE && start[0].pops == 1 && !start[0].pushes &&
           start[1].opcode == RH_OP_ITERATE_CLOSE;
}

static void finish(rh_builder *b, const cursor *at, const rh_instruction *then)
{
    rh_ref undefined = rh_empty(b, RH_TYPE_UNDEFINED);
    if (!rh_is_virtual(b, at->array))
        rh_check(b, rh_compare(b, RH_ABOVE_EQUAL, at->index, rh_array_length(b, at->array)),
                 RH_REASON_bounds);
    if (at->state)
        rh_store_value(b, RH_IR_replace, at->state, 0, b->layout->iterator_source,
                       RH_MEMORY_ITERATORS, undefined);
    if (at->state || !then || !closes_at(then))
        rh_first_operand(b)[ITERATOR] = undefined;
    rh_put_step_results(b, undefined, true);
}

uint32_t rh_target_of_step(const rh_builder *b, bool is_done)
{
    const rh_instruction *branch = b->scope->instruction + 1;
    return (branch->b != 0) == is_done ? (uint32_t)branch->a
                                       : (uint32_t)(branch - b->scope->function->instructions) + 1;
}

/* Builds the branch that follows too, since each outcome decides it. */
static void step_and_branch(rh_builder *b, const cursor *at)
{
    rh_path done = rh_fork(b, has_more(b, at));
    if (b->block)
        advance(b, at);
    rh_go_to(b, rh_target_of_step(b, false));
    rh_resume(b, done);
    if (b->block)
        finish(b, at, &b->scope->function->instructions[rh_target_of_step(b, true)]);
    rh_go_to(b, rh_target_of_step(b, true));
}

/* For a result whose shape is known, and which is then often never made. */
static bool try_branch_on_result(rh_builder *b, rh_ref result)
{
    rh_ref done;
    rh_ref value;
    if (b->needs_validity_check || !rh_is_only(b, result, RH_TYPE_BIT(OBJECT)) ||
        !rh_try_data_access(b, result, (uint32_t)b->layout->name_of_done, 0, &done) ||
        !rh_try_data_access(b, result, (uint32_t)b->layout->name_of_value, 0, &value) ||
        rh_is_virtual(b, done))
        return false;
    rh_path is_done = rh_fork(b, rh_not(b, rh_truth(b, done)));
    if (b->block)
        rh_put_step_results(b, value, false);
    rh_go_to(b, rh_target_of_step(b, false));
    rh_resume(b, is_done);
    if (b->block) {
        rh_first_operand(b)[ITERATOR] = rh_empty(b, RH_TYPE_UNDEFINED);
        rh_put_step_results(b, rh_empty(b, RH_TYPE_UNDEFINED), true);
    }
    rh_go_to(b, rh_target_of_step(b, true));
    return true;
}

/* No exit can go back before the call, so the host reads a result of which too little is known. */
static void finish_step_in_host(rh_builder *b, rh_ref result)
{
    const rh_instruction *instruction = b->scope->instruction;
    rh_ref *operands = RH_NEW(b->attempt, rh_ref, instruction->pops + 1u);
    b->is_mid_instruction = true;
    for (uint32_t i = 0; i <= instruction->pops; i++)
        operands[i] = rh_make_real(b, i < instruction->pops ? rh_first_operand(b)[i] : result);
    b->is_mid_instruction = false;
    rh_emit_generic(b, RH_HELPER_FINISH_STEP, operands, instruction->pops + 1u, false);
    rh_take_results(b, instruction->pushes);
}

static bool try_call_next(rh_builder *b, bool branches)
{
    rh_call_site site = {.callee = rh_best(b, rh_first_operand(b)[NEXT])};
    rh_callee callee;
    if (rh_has_seen(b, RH_SEEN_FAILED | RH_SEEN_OUT_OF_BOUNDS) ||
        !rh_pin_down_callee(b, &site, RH_FORWARDER_NONE, &callee) || !callee.code)
        return false;
    site.this_value = rh_expect_object(b, rh_best(b, rh_first_operand(b)[ITERATOR]));
    rh_ref result = rh_call_known(b, &site, &callee);
    if (b->block && !(branches && try_branch_on_result(b, rh_best(b, result))))
        finish_step_in_host(b, result);
    return true;
}

bool rh_is_step_followed_by_branch(const rh_builder *b)
{
    const rh_instruction *following = b->scope->instruction + 1;
    return following->opcode == RH_OP_BRANCH && !(following->flags & RH_INSTRUCTION_STARTS_BLOCK);
}

static rh_ref make_pair(rh_builder *b, rh_ref address)
{
    rh_thing pair = {.kind = RH_VIRTUAL_ARRAY,
                     .descriptor = b->scope->function->array_shape,
                     .site = b->scope->instruction,
                     .count = 2};
    for (uint32_t i = 0; i < pair.count; i++)
        pair.parts[i] =
            rh_load_value(b, address, 0, (int32_t)i * RH_VALUE_SIZE, RH_MEMORY_OTHER, RH_TYPES_ANY);
    return rh_new_thing(b, pair);
}

/* Takes the steps that the host can take with no effect on anything else, and leaves the present
 * path for the generic form. */
static void step_in_host(rh_builder *b, rh_ref next)
{
    bool gives_pairs = rh_has_seen(b, RH_SEEN_STEP_PAIR);
    if (!rh_has_seen(b, RH_SEEN_STEP | RH_SEEN_STEP_PAIR) || !rh_is_step_followed_by_branch(b) ||
        !rh_may_guess(b) || !rh_is_enabled(b->job, RH_PASS_BUILTINS))
        return;
    rh_ref step = rh_call_host(b, gives_pairs ? RH_HELPER_STEP_PAIR : RH_HELPER_STEP,
                               RH_REFS(rh_best(b, rh_first_operand(b)[ITERATOR]), rh_best(b, next),
                                       rh_word(b, b->scope->function->realm)));
    rh_note_effect(b, 0);
    rh_path other =
        rh_fork(b, gives_pairs ? rh_compare(b, RH_NOT_EQUAL, step, rh_word(b, NULL))
                               : rh_not(b, rh_has_type(b, step, RH_TYPE_BIT(EXCEPTION))));
    rh_put_step_results(b, gives_pairs ? make_pair(b, step) : rh_rule_out_failure(b, step), false);
    rh_go_to(b, rh_target_of_step(b, false));
    rh_resume(b, other);
    b->job->counters[RH_COUNTER_builtins_inlined]++;
}

void rh_build_iterate_next(rh_builder *b)
{
    bool branches = rh_is_step_followed_by_branch(b);
    cursor at = {.iterator = rh_best(b, rh_first_operand(b)[ITERATOR])};
    const rh_thing *thing = rh_thing_of(b, at.iterator);
    bool is_static = thing && thing->kind == RH_VIRTUAL_ITERATOR &&
                     rh_thing_of(b, thing->parts[SOURCE_PART]) &&
                     rh_is_constant(b, thing->parts[INDEX_PART]);
    if (rh_is_only(b, at.iterator, RH_TYPE_BIT(UNDEFINED))) {
        rh_put_step_results(b, at.iterator, true);
    } else if (rh_has_seen(b, RH_SEEN_SLOW) && try_call_next(b, branches)) {
        return;
    } else if ((!branches && !is_static && rh_has_seen(b, RH_SEEN_OUT_OF_BOUNDS)) ||
               rh_has_seen(b, RH_SEEN_SLOW) || !open_cursor(b, &at)) {
        step_in_host(b, rh_first_operand(b)[NEXT]);
        rh_build_generic(b);
    } else if (branches) {
        step_and_branch(b, &at);
    } else if (is_static && !rh_info(b, has_more(b, &at)).imm) {
        finish(b, &at, NULL);
    } else {
        rh_check(b, has_more(b, &at), RH_REASON_bounds);
        advance(b, &at);
    }
}

void rh_build_iterate_close(rh_builder *b)
{
    rh_ref iterator = rh_best(b, rh_first_operand(b)[ITERATOR]);
    const rh_thing *thing = rh_thing_of(b, iterator);
    if (!(thing && thing->kind == RH_VIRTUAL_ITERATOR) &&
        !rh_is_only(b, iterator, RH_TYPE_BIT(UNDEFINED)))
        rh_build_generic(b);
}
