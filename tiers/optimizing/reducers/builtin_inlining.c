/* Inlines the builtins that call other functions, so that those can be inlined in their turn. */
#include "tiers/optimizing/reducers/reducers.h"

static rh_ref argument_or_undefined(rh_builder *b, const rh_call_site *site, uint32_t index)
{
    return index < site->argument_count ? rh_best(b, site->arguments[index])
                                        : rh_empty(b, RH_TYPE_UNDEFINED);
}

/* Whether the caller's frame holds it, or nothing needs to. */
static bool outlives_call(const rh_builder *b, rh_ref value)
{
    const rh_scope *scope = b->scope;
    value = rh_best(b, value);
    for (uint32_t slot = 0; slot < scope->function->variable_count; slot++) {
        if (rh_best(b, scope->slots[slot]) == value)
            return true;
    }
    return !rh_must_be_kept(b, value);
}

/* What the bound function holds, it keeps alive. It has no frame. */
static bool try_bound(rh_builder *b, const rh_call_site *site, const rh_callee *bound,
                      rh_ref *result)
{
    rh_call_site inner = {.callee = rh_constant(b, bound->bound_target),
                          .this_value = rh_constant(b, bound->bound_this),
                          .argument_count = bound->bound_count + site->argument_count,
                          .bound = site->bound,
                          .forwarder = site->forwarder};
    rh_ref receiver = rh_best(b, site->this_value);
    bool is_receiver_kept = outlives_call(b, receiver);
    /* Of bound functions that are bound again, the outermost holds the others. */
    if (!inner.bound.function)
        inner.bound = (rh_bound_operands){site->callee, is_receiver_kept ? 0 : receiver};
    rh_callee callee;
    if (bound->bound_count > RH_MOST_PARTS || !(is_receiver_kept || rh_is_constant(b, receiver)) ||
        !rh_has_stack_to_spare(b->job) || !rh_describe_callee(b, inner.callee, &callee) ||
        callee.builtin == RH_BUILTIN_CALL || callee.builtin == RH_BUILTIN_APPLY)
        return false;
    rh_ref *arguments = RH_NEW(b->arena, rh_ref, inner.argument_count + 1);
    for (uint32_t i = 0; i < inner.argument_count; i++)
        arguments[i] = i < bound->bound_count ? rh_constant(b, bound->bound_arguments[i])
                                              : site->arguments[i - bound->bound_count];
    inner.arguments = arguments;
    *result = rh_call_known(b, &inner, &callee);
    return true;
}

/* Returns false unless the arguments are known one by one. */
static bool spread(rh_builder *b, rh_call_site *site, rh_ref list)
{
    int32_t count = rh_is_only(b, list, RH_TYPES_NULLISH) ? 0 : rh_virtual_length(b, list);
    if (count < 0)
        return false;
    rh_ref *arguments = RH_NEW(b->arena, rh_ref, count + 1);
    for (uint32_t i = 0; i < (uint32_t)count; i++)
        arguments[i] = rh_virtual_element(b, list, i);
    site->arguments = arguments;
    site->argument_count = (uint32_t)count;
    return true;
}

static bool try_forward(rh_builder *b, const rh_call_site *site, rh_forwarder forwarder,
                        rh_ref *result)
{
    rh_call_site inner = {.callee = rh_best(b, site->this_value),
                          .this_value = argument_or_undefined(b, site, 0),
                          .arguments = site->arguments + 1,
                          .argument_count = site->argument_count ? site->argument_count - 1 : 0,
                          .forwarder = site->callee};
    if (site->forwarder ||
        (forwarder == RH_FORWARDER_APPLY &&
         (site->argument_count > 2 || !spread(b, &inner, argument_or_undefined(b, site, 1)))))
        return false;
    return rh_try_call_unknown(b, inner, forwarder, result);
}

static rh_ref new_result_array(rh_builder *b, rh_ref length)
{
    const rh_shape *shape = b->scope->function->array_shape;
    rh_ref array =
        rh_call_host(b, RH_HELPER_NEW_ARRAY, RH_REFS(rh_frame(b), rh_word(b, shape), length));
    rh_remember_shape(b, array, shape);
    return array;
}

static rh_ref expect_callback(rh_builder *b, rh_ref callback)
{
    rh_callee callee;
    if (rh_describe_callee(b, callback, &callee))
        return callback;
    callback = rh_expect_object(b, callback);
    rh_check_class(b, callback, b->layout->function_class, RH_REASON_target);
    return callback;
}

/* Only the species depends on the shape, so the other methods take any array, such as a match. */
static rh_ref expect_modelled_array(rh_builder *b, rh_ref value, bool needs_species)
{
    if (needs_species || rh_known_shape(b, value) == b->scope->function->array_shape)
        return rh_expect_plain_array(b, value);
    rh_ref array = rh_expect_object(b, value);
    rh_check_class(b, array, b->layout->element_classes[RH_ELEMENTS_ARRAY], RH_REASON_elements);
    return array;
}

static bool try_model(rh_builder *b, const rh_call_site *site, const rh_callee *builtin,
                      rh_ref *result)
{
    rh_ref *arguments = RH_NEW(b->arena, rh_ref, RH_MODEL_ARGUMENT_COUNT);
    rh_ref undefined = rh_empty(b, RH_TYPE_UNDEFINED);
    rh_call_site inner = {.callee = rh_object_constant(b, builtin->model),
                          .this_value = undefined,
                          .arguments = arguments,
                          .argument_count = RH_MODEL_ARGUMENT_COUNT,
                          .bound = site->bound,
                          .forwarder = site->forwarder};
    rh_callee model;
    if (rh_has_seen(b, RH_SEEN_FAILED) || !site->argument_count || site->argument_count > 2 ||
        !rh_describe_callee(b, inner.callee, &model) || !rh_may_inline(b, &inner, &model))
        return false;
    bool makes_array = builtin->builtin == RH_BUILTIN_MAP || builtin->builtin == RH_BUILTIN_FILTER;
    rh_ref array = expect_modelled_array(b, rh_make_real(b, site->this_value), makes_array);
    rh_ref length = rh_array_count(b, array);
    rh_check(b, rh_compare(b, RH_EQUAL, rh_array_length(b, array), length), RH_REASON_unusual);
    arguments[RH_MODEL_CALLBACK] = expect_callback(b, argument_or_undefined(b, site, 0));
    arguments[RH_MODEL_CARRIED] = argument_or_undefined(b, site, 1);
    arguments[RH_MODEL_ARRAY] = array;
    arguments[RH_MODEL_LENGTH] = length;
    arguments[RH_MODEL_INDEX] = arguments[RH_MODEL_RESULT_COUNT] = rh_int(b, 0);
    arguments[RH_MODEL_RESULT] = undefined;
    if (builtin->builtin == RH_BUILTIN_REDUCE && site->argument_count == 1) {
        rh_check(b, rh_truth(b, length), RH_REASON_bounds);
        arguments[RH_MODEL_CARRIED] = rh_load_element(b, array, rh_int(b, 0));
        arguments[RH_MODEL_INDEX] = rh_int(b, 1);
    }
    if (makes_array)
        arguments[RH_MODEL_RESULT] =
            new_result_array(b, builtin->builtin == RH_BUILTIN_MAP ? length : rh_int(b, 0));
    *result = rh_inline(b, &inner, &model);
    return true;
}

static bool try_builtin(rh_builder *b, const rh_call_site *site, const rh_callee *callee,
                        rh_ref *result)
{
    if (callee->builtin == RH_BUILTIN_BOUND)
        return try_bound(b, site, callee, result);
    if (callee->builtin == RH_BUILTIN_BIND) {
        *result = rh_try_bind(b, site);
        return *result;
    }
    if (callee->builtin == RH_BUILTIN_CALL || callee->builtin == RH_BUILTIN_APPLY)
        return try_forward(
            b, site, callee->builtin == RH_BUILTIN_CALL ? RH_FORWARDER_CALL : RH_FORWARDER_APPLY,
            result);
    return callee->model && try_model(b, site, callee, result);
}

bool rh_try_see_through(rh_builder *b, const rh_call_site *site, const rh_callee *callee,
                        rh_ref *result)
{
    uint8_t opcode = b->scope->instruction->opcode;
    if ((opcode != RH_OP_CALL && opcode != RH_OP_CALL_METHOD) || !rh_may_guess(b) ||
        !rh_is_enabled(b->job, RH_PASS_INLINING) || !rh_is_enabled(b->job, RH_PASS_BUILTINS) ||
        !try_builtin(b, site, callee, result))
        return false;
    b->job->counters[RH_COUNTER_builtins_inlined]++;
    return true;
}
