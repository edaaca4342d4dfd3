/* Makes bound functions in line, and calls through those that differ each time but for their
 * target.
 */
#include "tiers/optimizing/reducers/reducers.h"

static bool may_guess_narrowly(const rh_builder *b)
{
    uint8_t opcode = b->scope->instruction->opcode;
    return (opcode == RH_OP_CALL || opcode == RH_OP_CALL_METHOD) && rh_may_guess(b) &&
           !rh_has_seen(b, RH_SEEN_FAILED) && rh_is_enabled(b->job, RH_PASS_BUILTINS);
}

/* Either may have been redefined in place, with the shape left as it was. */
static void check_length_and_name(rh_builder *b, rh_ref target, const rh_bind_plan *plan)
{
    rh_check_equal(b, rh_shape_of(b, target), rh_word(b, plan->target_shape), RH_REASON_shape);
    rh_ref properties = rh_properties_of(b, target);
    rh_ref length =
        rh_load_value(b, properties, 0, b->layout->function_length, RH_MEMORY_OTHER, RH_TYPES_ANY);
    rh_check_equal(b, rh_expect_int(b, length), rh_int(b, plan->target_length), RH_REASON_unusual);
    int32_t name = b->layout->function_name;
    rh_check_equal(b, rh_load_int(b, RH_32, properties, name + RH_TAG_OFFSET, RH_MEMORY_OTHER),
                   rh_int(b, (int32_t)plan->target_name.tag), RH_REASON_unusual);
    rh_check_equal(b, rh_load_word(b, properties, name + RH_PAYLOAD_OFFSET, RH_MEMORY_OTHER),
                   rh_word(b, plan->target_name.payload.pointer), RH_REASON_unusual);
}

/* No load can have read what is only now made, so nothing is forgotten. */
static void initialize(rh_builder *b, rh_ref base, int32_t offset, rh_ref value)
{
    rh_emit(b, (rh_node){.op = RH_IR_store, .imm = offset}, RH_REFS(base, rh_boxable(b, value)));
}

rh_ref rh_try_bind(rh_builder *b, const rh_call_site *site)
{
    const rh_layout *layout = b->layout;
    rh_ref target = rh_best(b, site->this_value);
    rh_bind_plan plan = {.size = sizeof(plan)};
    if (!may_guess_narrowly(b) || !site->argument_count || site->argument_count > RH_MOST_PARTS ||
        !rh_known_object(b, target) ||
        !b->host->assume_bind(b->compilation, b->scope->function, rh_known_object(b, target),
                              &plan))
        return 0;
    check_length_and_name(b, target, &plan);
    for (uint32_t i = 0; i < site->argument_count; i++)
        rh_make_real(b, site->arguments[i]);
    int32_t count = (int32_t)site->argument_count - 1;
    rh_node create = {.op = RH_IR_create,
                      .representation = RH_POINTER,
                      .types = RH_TYPE_BIT(OBJECT),
                      .aux = RH_VIRTUAL_BOUND_FUNCTION,
                      .imm = (intptr_t)rh_known_object(b, target),
                      .reason = RH_REASON_memory,
                      .state = rh_checkpoint(b)};
    rh_ref function = rh_emit(b, create, RH_REFS(rh_int(b, RH_BOUND_FIRST_ARGUMENT + count)));
    rh_ref properties = rh_properties_of(b, function);
    rh_ref state = rh_load_word(b, function, layout->bound_state, RH_MEMORY_CONSTANT);
    initialize(b, properties, layout->function_length,
               rh_int(b, plan.target_length > count ? plan.target_length - count : 0));
    initialize(b, properties, layout->function_name, rh_constant(b, plan.name));
    initialize(b, state, layout->bound_target, target);
    initialize(b, state, layout->bound_this, site->arguments[0]);
    for (int32_t i = 0; i < count; i++)
        initialize(b, state, layout->bound_arguments + i * RH_VALUE_SIZE, site->arguments[i + 1]);
    return function;
}

/* Only the states of an inlined call can keep the bound function and the receiver alive. */
bool rh_try_inline_bound(rh_builder *b, const rh_call_site *site, const rh_callee *target,
                         rh_ref *result)
{
    const rh_layout *layout = b->layout;
    rh_call_site inner = *site;
    inner.bound = (rh_bound_operands){site->callee, site->this_value};
    if (!may_guess_narrowly(b) || site->forwarder || rh_is_virtual(b, rh_best(b, site->callee)) ||
        !rh_may_inline(b, &inner, target))
        return false;
    rh_ref function = inner.bound.function = rh_expect_object(b, site->callee);
    rh_check_class(b, function, layout->bound_class, RH_REASON_target);
    rh_ref state = rh_load_word(b, function, layout->bound_state, RH_MEMORY_CONSTANT);
    rh_check_equal(b, rh_load_int(b, RH_32, state, layout->bound_count, RH_MEMORY_CONSTANT),
                   rh_int(b, 0), RH_REASON_target);
    inner.callee = rh_expect_cached_callee(
        b, rh_load_value(b, state, 0, layout->bound_target, RH_MEMORY_CONSTANT, RH_TYPES_ANY),
        target);
    inner.this_value =
        rh_load_value(b, state, 0, layout->bound_this, RH_MEMORY_CONSTANT, RH_TYPES_ANY);
    b->job->counters[RH_COUNTER_builtins_inlined]++;
    *result = rh_inline(b, &inner, target);
    return true;
}
