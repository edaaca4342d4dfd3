/* for-in over objects whose keys the host can list. The cursor is a virtual object if the loop
 * starts in the graph, and a real one if the graph is entered in the middle of it, or if the loop
 * has met objects that only the engine can enumerate. */
#include "tiers/optimizing/builder/builder.h"

static bool may_use_lists(const rh_builder *b)
{
    return rh_may_guess(b) && b->scope->has_feedback && rh_is_enabled(b->job, RH_PASS_BUILTINS);
}

void rh_build_enumerate_start(rh_builder *b)
{
    const rh_function *function = b->scope->function;
    const rh_shape *shape =
        may_use_lists(b) && !rh_has_seen(b, RH_SEEN_SLOW)
            ? b->host->assume_special_shape(b->compilation, function, RH_SHAPE_OF_CURSORS)
            : NULL;
    if (!shape) {
        rh_build_generic(b);
        return;
    }
    rh_ref source = rh_boxable(b, rh_operand_at(b, 0));
    rh_ref list =
        rh_call_host(b, RH_HELPER_LIST_KEYS, RH_REFS(source, rh_word(b, function->realm)));
    rh_forget_memory(b, 1u << RH_MEMORY_SHAPES);
    rh_check(b, rh_not(b, rh_has_type(b, list, RH_TYPE_BIT(EXCEPTION))), RH_REASON_unusual);
    rh_thing cursor = {.kind = RH_VIRTUAL_OBJECT,
                       .descriptor = shape,
                       .site = b->scope->instruction,
                       .count = RH_CURSOR_PART_COUNT,
                       .parts = {[RH_CURSOR_SOURCE] = source,
                                 [RH_CURSOR_KEYS] = rh_rule_out_failure(b, list),
                                 [RH_CURSOR_INDEX] = rh_int(b, 0)}};
    rh_finish(b, rh_new_thing(b, cursor));
    b->job->counters[RH_COUNTER_builtins_inlined]++;
}

static rh_ref read_part(rh_builder *b, rh_ref cursor, rh_cursor_part part, uint32_t types)
{
    const rh_thing *thing = rh_thing_of(b, cursor);
    if (thing)
        return rh_best(b, thing->parts[part]);
    return rh_load_value(b, rh_properties_of(b, cursor), 0, (int32_t)part * RH_VALUE_SIZE,
                         part == RH_CURSOR_INDEX ? RH_MEMORY_ITERATORS : RH_MEMORY_CONSTANT, types);
}

static void move_past(rh_builder *b, rh_ref cursor, rh_ref index)
{
    rh_ref following = rh_int_op(b, RH_IR_add, index, rh_int(b, 1));
    if (rh_thing_of(b, cursor))
        rh_set_part(b, cursor, RH_CURSOR_INDEX, following);
    else
        rh_store_value(b, RH_IR_store, rh_properties_of(b, cursor), 0,
                       RH_CURSOR_INDEX * RH_VALUE_SIZE, RH_MEMORY_ITERATORS, following);
}

static rh_ref source_of(rh_builder *b, rh_ref cursor)
{
    return rh_expect_object(b, read_part(b, cursor, RH_CURSOR_SOURCE, RH_TYPES_ANY));
}

/* Where the source's shape does not vouch for the key, the host looks for one that it still has. */
static rh_ref skip_deleted_keys(rh_builder *b, rh_ref cursor, rh_ref list, rh_ref index)
{
    rh_merge_point join = {0};
    rh_path ended = rh_fork(b, rh_compare(b, RH_BELOW, index, rh_key_count(b, list)));
    if (b->block) {
        rh_ref source = source_of(b, cursor);
        rh_path differs = rh_fork(b, rh_fits_key_list(b, source, list));
        rh_yield(b, &join, index);
        rh_resume(b, differs);
        rh_ref found =
            rh_call_host(b, RH_HELPER_FIND_KEY, RH_REFS(source, list, index, rh_runtime(b)));
        rh_check(b, rh_compare(b, RH_GREATER_EQUAL, found, rh_int(b, 0)), RH_REASON_unusual);
        rh_yield(b, &join, found);
    }
    rh_resume(b, ended);
    rh_yield(b, &join, index);
    return rh_collect(b, &join);
}

/* Builds the branch that follows too, since each outcome decides it. */
static void step_and_branch(rh_builder *b, rh_ref cursor)
{
    const uint32_t object = RH_TYPE_BIT(OBJECT);
    bool keeps_shape = !rh_has_seen(b, RH_SEEN_OTHER_SHAPE);
    rh_ref list = rh_expect_object(b, read_part(b, cursor, RH_CURSOR_KEYS, object));
    rh_ref index = rh_expect_int(b, read_part(b, cursor, RH_CURSOR_INDEX, RH_TYPE_BIT(INT)));
    if (!keeps_shape)
        index = skip_deleted_keys(b, cursor, list, index);
    rh_path done = rh_fork(b, rh_compare(b, RH_BELOW, index, rh_key_count(b, list)));
    if (b->block) {
        rh_ref owner = keeps_shape ? source_of(b, cursor) : 0;
        if (owner)
            rh_check(b, rh_fits_key_list(b, owner, list), RH_REASON_shape);
        rh_ref key = rh_load_key(b, list, index, owner);
        move_past(b, cursor, index);
        rh_put_step_results(b, key, false);
    }
    rh_go_to(b, rh_target_of_step(b, false));
    rh_resume(b, done);
    if (b->block)
        rh_put_step_results(b, rh_empty(b, RH_TYPE_UNDEFINED), true);
    rh_go_to(b, rh_target_of_step(b, true));
}

void rh_build_enumerate_next(rh_builder *b)
{
    if (!may_use_lists(b) || !rh_is_step_followed_by_branch(b)) {
        rh_build_generic(b);
        return;
    }
    rh_ref iterator = rh_operand_at(b, 0);
    rh_path other = {0};
    if (!rh_thing_of(b, iterator)) {
        iterator = rh_expect_object(b, iterator);
        rh_ref class = rh_class_of(b, iterator);
        rh_ref is_cursor = rh_compare(b, RH_EQUAL, class, rh_int(b, b->layout->plain_class));
        if (rh_has_seen(b, RH_SEEN_SLOW))
            other = rh_fork(b, is_cursor);
        else
            rh_check(b, is_cursor, RH_REASON_unusual);
    }
    if (b->block)
        step_and_branch(b, iterator);
    rh_resume(b, other);
    if (b->block)
        rh_build_generic(b);
}
