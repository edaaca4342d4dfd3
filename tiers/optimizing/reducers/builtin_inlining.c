/* Inlines the builtins that call other functions, so that those can be inlined in their turn. */
#include "tiers/optimizing/reducers/reducers.h"

rh_ref rh_argument_or_undefined(rh_builder *b, const rh_call_site *site, uint32_t index)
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
                          .this_value = rh_argument_or_undefined(b, site, 0),
                          .arguments = site->arguments + 1,
                          .argument_count = site->argument_count ? site->argument_count - 1 : 0,
                          .forwarder = site->callee};
    if (site->forwarder ||
        (forwarder == RH_FORWARDER_APPLY &&
         (site->argument_count > 2 || !spread(b, &inner, rh_argument_or_undefined(b, site, 1)))))
        return false;
    return rh_try_call_unknown(b, inner, forwarder, result);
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
    return callee->model && rh_try_model(b, site, callee, result);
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
