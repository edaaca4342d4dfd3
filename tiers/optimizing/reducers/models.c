/* Inlines the array methods that take a callback, from the host's models of their loops. */
#include "tiers/optimizing/reducers/reducers.h"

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

typedef struct modelled_call {
    const rh_call_site *site; /* of the builtin */
    rh_builtin builtin;
    rh_call_site inner; /* of its model */
    rh_callee model;
    rh_ref *arguments; /* the model's */
} modelled_call;

static bool makes_array(const modelled_call *call)
{
    return call->builtin == RH_BUILTIN_MAP || call->builtin == RH_BUILTIN_FILTER;
}

static bool starts_with_first_element(const modelled_call *call)
{
    return call->builtin == RH_BUILTIN_REDUCE && call->site->argument_count == 1;
}

static rh_ref inline_model(rh_builder *b, const modelled_call *call, rh_ref array, rh_ref length)
{
    rh_ref *arguments = call->arguments;
    arguments[RH_MODEL_CALLBACK] = expect_callback(b, rh_argument_or_undefined(b, call->site, 0));
    arguments[RH_MODEL_CARRIED] = rh_argument_or_undefined(b, call->site, 1);
    arguments[RH_MODEL_ARRAY] = array;
    arguments[RH_MODEL_LENGTH] = length;
    arguments[RH_MODEL_INDEX] = arguments[RH_MODEL_RESULT_COUNT] = rh_int(b, 0);
    arguments[RH_MODEL_RESULT] = rh_empty(b, RH_TYPE_UNDEFINED);
    if (starts_with_first_element(call)) {
        rh_check(b, rh_truth(b, length), RH_REASON_bounds);
        arguments[RH_MODEL_CARRIED] = rh_load_element(b, array, rh_int(b, 0));
        arguments[RH_MODEL_INDEX] = rh_int(b, 1);
    }
    if (makes_array(call))
        arguments[RH_MODEL_RESULT] =
            new_result_array(b, call->builtin == RH_BUILTIN_MAP ? length : rh_int(b, 0));
    return rh_inline(b, &call->inner, &call->model);
}

static rh_ref inline_for_whole_array(rh_builder *b, const modelled_call *call)
{
    rh_ref array =
        expect_modelled_array(b, rh_make_real(b, call->site->this_value), makes_array(call));
    rh_ref length = rh_array_count(b, array);
    rh_check(b, rh_compare(b, RH_EQUAL, rh_array_length(b, array), length), RH_REASON_unusual);
    return inline_model(b, call, array, length);
}

/* Goes on with an array of one of the realm's two shapes, if it is one. */
static rh_ref pass_plain_array(rh_builder *b, rh_merge_point *misses, rh_ref value,
                               const rh_shape *holey_shape)
{
    if (!rh_passes(b, misses, rh_has_type(b, value, RH_TYPE_BIT(OBJECT))))
        return 0;
    rh_ref array = rh_expect_object(b, value);
    rh_ref shape = rh_shape_of(b, array);
    rh_merge_point fits = {0};
    rh_path other = rh_fork(b, rh_compare(b, RH_EQUAL, shape, rh_word(b, holey_shape)));
    rh_yield(b, &fits, 0);
    rh_resume(b, other);
    rh_ref flat_shape = rh_word(b, b->scope->function->array_shape);
    if (b->block && rh_passes(b, misses, rh_compare(b, RH_EQUAL, shape, flat_shape)))
        rh_yield(b, &fits, 0);
    rh_collect(b, &fits);
    return array;
}

/* Goes on with a callback that expect_callback will take. */
static void pass_callback(rh_builder *b, rh_merge_point *misses, rh_ref callback)
{
    rh_callee callee;
    if (!b->block || rh_describe_callee(b, callback, &callee) ||
        !rh_passes(b, misses, rh_has_type(b, callback, RH_TYPE_BIT(OBJECT))))
        return;
    rh_ref class = rh_class_of(b, rh_expect_object(b, callback));
    rh_passes(b, misses, rh_compare(b, RH_EQUAL, class, rh_int(b, b->layout->function_class)));
}

/* For a site whose first guess has failed. Any other receiver or callback gets the builtin itself.
 */
static rh_ref inline_among_holes(rh_builder *b, modelled_call *call, const rh_callee *builtin,
                                 const rh_shape *holey_shape)
{
    rh_merge_point misses = {0};
    rh_merge_point join = {0};
    rh_ref array =
        pass_plain_array(b, &misses, rh_make_real(b, call->site->this_value), holey_shape);
    pass_callback(b, &misses, rh_argument_or_undefined(b, call->site, 0));
    call->inner.added_feedback = RH_SEEN_HOLEY | RH_SEEN_OUT_OF_BOUNDS;
    if (b->block) {
        rh_ref result = inline_model(b, call, array, rh_array_length(b, array));
        rh_yield(b, &join, result);
    }
    rh_collect(b, &misses);
    if (b->block) {
        rh_ref result = rh_emit_call(b, call->site, 0, builtin->entry_cell);
        rh_yield(b, &join, result);
    }
    return rh_collect(b, &join);
}

bool rh_try_model(rh_builder *b, const rh_call_site *site, const rh_callee *builtin, rh_ref *result)
{
    modelled_call call = {.site = site,
                          .builtin = (rh_builtin)builtin->builtin,
                          .arguments = RH_NEW(b->arena, rh_ref, RH_MODEL_ARGUMENT_COUNT)};
    call.inner = (rh_call_site){.callee = rh_object_constant(b, builtin->model),
                                .this_value = rh_empty(b, RH_TYPE_UNDEFINED),
                                .arguments = call.arguments,
                                .argument_count = RH_MODEL_ARGUMENT_COUNT,
                                .bound = site->bound,
                                .forwarder = site->forwarder};
    if (!site->argument_count || site->argument_count > 2 ||
        !rh_describe_callee(b, call.inner.callee, &call.model) ||
        !rh_may_inline(b, &call.inner, &call.model))
        return false;
    if (!rh_has_seen(b, RH_SEEN_FAILED)) {
        *result = inline_for_whole_array(b, &call);
        return true;
    }
    /* The result of `map` would have holes, which its model cannot leave. */
    if (call.builtin == RH_BUILTIN_MAP || starts_with_first_element(&call))
        return false;
    const rh_shape *holey_shape = rh_assume_holey_shape(b);
    if (holey_shape)
        *result = inline_among_holes(b, &call, builtin, holey_shape);
    return holey_shape;
}
