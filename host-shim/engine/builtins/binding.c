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

/* Whether its first two properties are an int for its length and a short flat string for its name.
 */
static force_inline bool rh_binds_plainly(const JSObject *target)
{
    enum {
        LONGEST_NAME = 256,
    };
    if (!js_class_has_bytecode(target->class_id) || target->shape->prop_count < 2)
        return false;
    const JSShapeProperty *entries = get_shape_prop(target->shape);
    if (entries[0].atom != JS_ATOM_length || !rh_is_plain_data(&entries[0]) ||
        entries[1].atom != JS_ATOM_name || !rh_is_plain_data(&entries[1]))
        return false;
    const JSString *name = rh_flat_or_null(target->prop[1].u.value);
    return JS_VALUE_GET_TAG(target->prop[0].u.value) == JS_TAG_INT && name &&
           name->len <= LONGEST_NAME;
}

static JSValue js_function_bind(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    JSObject *target = rh_object_or_null(receiver);
    JSShape *shape = target && rh_binds_plainly(target)
                         ? rh_template_shape(ctx, RH_TEMPLATE_FUNCTION, ctx->function_proto)
                         : NULL;
    JSString *name = shape ? rh_name_when_bound(ctx, target->prop[1].u.value) : NULL;
    if (!name)
        return stock_js_function_bind(ctx, receiver, argc, argv);
    JS_REF_COUNT(name)++;
    int length = JS_VALUE_GET_INT(target->prop[0].u.value);
    int count = max_int(0, argc - 1);
    JSObject *function = rh_new_bound_function(ctx->rt, shape, target, (uint32_t)count);
    if (!function) {
        js_free_string(ctx->rt, name);
        return JS_ThrowOutOfMemory(ctx);
    }
    function->prop[0].u.value = js_int32(max_int(length, count) - count);
    function->prop[1].u.value = rh_string_value(name);
    JSBoundFunction *bound = function->u.bound_function;
    bound->func_obj = js_dup(rh_object_value(target));
    bound->this_val = js_dup(argv[0]);
    rh_retain_values(bound->argv, argv + 1, (uint32_t)count);
    return rh_object_value(function);
}

/* Usually nothing dies with a bound function, and its state is a part of its block. */
static void js_bound_function_finalizer(JSRuntime *rt, JSValueConst function)
{
    const JSBoundFunction *bound = JS_VALUE_GET_OBJ(function)->u.bound_function;
    /* The engine's `bind` makes the function before it knows that there is memory for the state. */
    if (unlikely(!bound))
        return;
    JSObject *target = rh_object_or_null(bound->func_obj);
    JSObject *receiver = rh_object_or_null(bound->this_val);
    bool dies_alone = !bound->argc && rh_is_part(bound) && target && JS_REF_COUNT(target) > 1 &&
                      (receiver ? receiver != target && JS_REF_COUNT(receiver) > 1
                                : !JS_VALUE_HAS_REF_COUNT(bound->this_val));
    if (!dies_alone) {
        stock_js_bound_function_finalizer(rt, function);
        return;
    }
    JS_REF_COUNT(target)--;
    if (receiver)
        JS_REF_COUNT(receiver)--;
}
