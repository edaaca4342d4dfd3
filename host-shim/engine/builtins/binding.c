/* Function.prototype.bind, for a function whose length and name are as it was made with. */

/* Borrowed from the realm, which keeps the latest. NULL if there is no memory. */
static JSString *rh_name_when_bound(JSContext *ctx, JSValueConst name)
{
    JSValue *names = ctx->jit.bound_names;
    if (rh_flat_or_null(names[0]) != JS_VALUE_GET_STRING(name)) {
        JSValue longer = RH_QUIETLY(ctx->rt, JS_ConcatString3(ctx, "bound ", js_dup(name), ""));
        if (JS_IsException(longer))
            return NULL;
        set_value(ctx, &names[0], js_dup(name));
        set_value(ctx, &names[1], longer);
    }
    return rh_flat_or_null(names[1]);
}

static JSValue js_function_bind(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    enum {
        LONGEST_NAME = 256,
    };
    JSObject *target = rh_object_or_null(receiver);
    const JSShapeProperty *entries = target ? get_shape_prop(target->shape) : NULL;
    if (!target || !js_class_has_bytecode(target->class_id) || target->shape->prop_count < 2 ||
        entries[0].atom != JS_ATOM_length || !rh_is_plain_data(&entries[0]) ||
        entries[1].atom != JS_ATOM_name || !rh_is_plain_data(&entries[1]))
        return stock_js_function_bind(ctx, receiver, argc, argv);
    JSValue length = target->prop[0].u.value;
    const JSString *own_name = rh_flat_or_null(target->prop[1].u.value);
    JSShape *shape = rh_template_shape(ctx, RH_TEMPLATE_FUNCTION, ctx->function_proto);
    JSString *name =
        shape && JS_VALUE_GET_TAG(length) == JS_TAG_INT && own_name && own_name->len <= LONGEST_NAME
            ? rh_name_when_bound(ctx, target->prop[1].u.value)
            : NULL;
    if (!name)
        return stock_js_function_bind(ctx, receiver, argc, argv);
    JS_REF_COUNT(name)++;
    int count = max_int(0, argc - 1);
    JSObject *function =
        rh_allocate_with_state(ctx->rt, shape, JS_CLASS_BOUND_FUNCTION,
                               sizeof(JSBoundFunction) + (size_t)count * sizeof(JSValue));
    if (!function) {
        js_free_string(ctx->rt, name);
        return JS_ThrowOutOfMemory(ctx);
    }
    function->is_constructor = target->is_constructor;
    function->prop[0].u.value = js_int32(max_int(JS_VALUE_GET_INT(length), count) - count);
    function->prop[1].u.value = rh_string_value(name);
    JSBoundFunction *bound = function->u.bound_function;
    bound->func_obj = js_dup(receiver);
    bound->this_val = js_dup(argv[0]);
    bound->argc = count;
    rh_retain_values(bound->argv, argv + 1, (uint32_t)count);
    return rh_object_value(function);
}
