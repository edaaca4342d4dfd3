/* Lays out a bound function, for `bind` and for code that makes one itself. */

static force_inline size_t rh_size_of_bound_state(uint32_t count)
{
    return sizeof(JSBoundFunction) + (size_t)count * sizeof(JSValue);
}

/* The caller fills in its parts. Returns NULL, and throws nothing, if there is no memory. */
static force_inline JSObject *rh_new_bound_function(JSRuntime *rt, JSShape *shape,
                                                    const JSObject *target, uint32_t count)
{
    /* With no arguments, the whole layout is a constant. */
    JSObject *function = count ? rh_allocate_with_state(rt, shape, JS_CLASS_BOUND_FUNCTION,
                                                        rh_size_of_bound_state(count))
                               : rh_allocate_with_state(rt, shape, JS_CLASS_BOUND_FUNCTION,
                                                        rh_size_of_bound_state(0));
    if (likely(function)) {
        function->is_constructor = target->is_constructor;
        function->u.bound_function->argc = (int)count;
    }
    return function;
}

static JSValue *rh_part_of_bound_function(JSObject *function, uint32_t index)
{
    JSBoundFunction *bound = function->u.bound_function;
    switch (index) {
    case RH_BOUND_LENGTH:
    case RH_BOUND_NAME:
        return &function->prop[index].u.value;
    case RH_BOUND_TARGET:
        return &bound->func_obj;
    case RH_BOUND_THIS:
        return &bound->this_val;
    default:
        return &bound->argv[index - RH_BOUND_FIRST_ARGUMENT];
    }
}
