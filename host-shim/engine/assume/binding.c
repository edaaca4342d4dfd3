/* Tells a tier what `bind` makes of a function that it knows. */

/* Any store to the two would have to change the shape first, or be a definition in place. */
static bool rh_has_fixed_length_and_name(const JSObject *function)
{
    const JSShapeProperty *entries = get_shape_prop(function->shape);
    return function->shape->is_hashed &&
           !((entries[0].flags | entries[1].flags) & JS_PROP_WRITABLE);
}

static bool rh_assume_bind(rh_compilation *compilation, const rh_function *asker,
                           rh_object *function, rh_bind_plan *plan)
{
    JSContext *ctx = rh_realm_of_function(asker);
    JSObject *target = (JSObject *)function;
    if (!rh_binds_plainly(target) || !rh_has_fixed_length_and_name(target) ||
        target->u.func.function_bytecode->realm != ctx ||
        !rh_template_shape(ctx, RH_TEMPLATE_FUNCTION, ctx->function_proto))
        return false;
    JSValue target_name = target->prop[1].u.value;
    JSString *name = rh_name_when_bound(ctx, target_name);
    if (!name || !rh_hold(compilation, rh_string_value(name)) ||
        !rh_hold(compilation, target_name) || !rh_hold(compilation, rh_object_value(target)) ||
        !rh_hold_shape(compilation, target->shape))
        return false;
    const rh_bind_plan found = {.size = plan->size,
                                .target_length = JS_VALUE_GET_INT(target->prop[0].u.value),
                                .target_shape = (rh_shape *)target->shape,
                                .target_name = rh_from_engine(target_name),
                                .name = rh_from_engine(rh_string_value(name))};
    memcpy(plan, &found, min_uint32(plan->size, sizeof(found)));
    return true;
}
