/* Promise.all and Promise.allSettled. Given an array of plain promises and values, they make no
 * function for an element, and do not call its `then`. */

/* The elements of an array that script never sees, and that the reactions of one call share. */
enum {
    RH_TALLY_REMAINING,
    RH_TALLY_VALUES,
    RH_TALLY_PROMISE,
    RH_TALLY_LENGTH,
};

/* The arguments of an element's reaction. */
enum {
    RH_ELEMENT_TALLY = RH_FIRST_OWN_ARGUMENT,
    RH_ELEMENT_INDEX,
    RH_ELEMENT_ARGUMENT_COUNT,
};

/* A getter of `then`, or a hook, could see the nameless function that the engine does this in. */
static no_inline JSValue rh_resolve_with_values(JSContext *ctx, const JSValue *tally)
{
    JSValue stand_in = JS_NewCFunctionData(ctx, rh_do_nothing, 1, 0, 0, NULL);
    if (JS_IsException(stand_in)) {
        JS_FreeValue(ctx, JS_GetException(ctx));
        rh_settle(ctx, tally[RH_TALLY_PROMISE], tally[RH_TALLY_VALUES], false);
        return JS_UNDEFINED;
    }
    JSStackFrame frame;
    rh_start_native_frame(ctx->rt, &frame, JS_VALUE_GET_OBJ(stand_in), 0, NULL);
    rh_settle(ctx, tally[RH_TALLY_PROMISE], tally[RH_TALLY_VALUES], false);
    ctx->rt->current_stack_frame = frame.prev_frame;
    rh_release(ctx->rt, stand_in);
    return JS_UNDEFINED;
}

static force_inline JSValue *rh_tally_of(JSValueConst *argv)
{
    return JS_VALUE_GET_OBJ(argv[RH_ELEMENT_TALLY])->u.array.u.values;
}

/* Takes over the value. */
static force_inline JSValue rh_count_element(JSContext *ctx, JSValueConst *argv, JSValue value)
{
    JSValue *tally = rh_tally_of(argv);
    JSValue *values = JS_VALUE_GET_OBJ(tally[RH_TALLY_VALUES])->u.array.u.values;
    values[JS_VALUE_GET_INT(argv[RH_ELEMENT_INDEX])] = value;
    int remaining = JS_VALUE_GET_INT(tally[RH_TALLY_REMAINING]) - 1;
    tally[RH_TALLY_REMAINING] = js_int32(remaining);
    return remaining ? JS_UNDEFINED : rh_resolve_with_values(ctx, tally);
}

/* A rejection is never counted, so the promise is not resolved after it. */
static JSValue rh_gather_value(JSContext *ctx, int argc, JSValueConst *argv)
{
    (void)argc;
    if (js_poll_interrupts(ctx))
        return JS_EXCEPTION;
    if (!JS_VALUE_GET_BOOL(argv[RH_IS_REJECTED]))
        return rh_count_element(ctx, argv, js_dup(argv[RH_SETTLED_VALUE]));
    fulfill_or_reject_promise(ctx, rh_tally_of(argv)[RH_TALLY_PROMISE], argv[RH_SETTLED_VALUE],
                              true);
    return JS_UNDEFINED;
}

static JSValue rh_gather_outcome(JSContext *ctx, int argc, JSValueConst *argv)
{
    (void)argc;
    bool is_rejected = JS_VALUE_GET_BOOL(argv[RH_IS_REJECTED]);
    JSValue outcome = js_poll_interrupts(ctx) ? JS_EXCEPTION : JS_NewObject(ctx);
    if (JS_IsException(outcome))
        return outcome;
    JSValue status = js_new_string8(ctx, is_rejected ? "rejected" : "fulfilled");
    if (JS_IsException(status) ||
        JS_DefinePropertyValue(ctx, outcome, JS_ATOM_status, status, JS_PROP_C_W_E) < 0 ||
        JS_DefinePropertyValue(ctx, outcome, is_rejected ? JS_ATOM_reason : JS_ATOM_value,
                               js_dup(argv[RH_SETTLED_VALUE]), JS_PROP_C_W_E) < 0) {
        rh_release(ctx->rt, outcome);
        return JS_EXCEPTION;
    }
    return rh_count_element(ctx, argv, outcome);
}

/* Whether `resolve`, and then `then`, would run no script for it, and tell no tracker. */
static force_inline bool rh_is_plain_element(JSContext *ctx, JSValueConst element,
                                             const JSObject *prototype)
{
    JSObject *object = rh_object_or_null(element);
    if (!object || object->class_id != JS_CLASS_PROMISE)
        return !object || rh_is_no_thenable(ctx, object);
    const JSPromiseData *state = object->u.promise_data;
    return !object->shape->prop_count && object->shape->proto == prototype &&
           (state->promise_state != JS_PROMISE_REJECTED || state->is_handled);
}

/* NULL unless waiting for each of its elements would do nothing but add a reaction. */
static JSObject *rh_array_of_plain_elements(JSContext *ctx, JSValueConst iterable)
{
    JSObject *array = rh_plainly_iterable_array(ctx, iterable);
    JSObject *constructor = JS_VALUE_GET_OBJ(ctx->promise_ctor);
    JSObject *prototype = rh_object_or_null(ctx->class_proto[JS_CLASS_PROMISE]);
    if (!array || ctx->rt->promise_hook || rh_plain_species_of(prototype) != constructor ||
        !rh_finds_builtin(ctx, constructor, JS_ATOM_resolve,
                          (JSCFunctionType){.generic_magic = js_promise_resolve}, 0) ||
        !rh_finds_builtin(ctx, prototype, JS_ATOM_then,
                          (JSCFunctionType){.generic = js_promise_then}, 0))
        return NULL;
    for (uint32_t i = 0; i < array->u.array.count; i++) {
        if (!rh_is_plain_element(ctx, array->u.array.u.values[i], prototype))
            return NULL;
    }
    return array;
}

/* Returns NULL, and throws nothing, if there is no memory. */
static JSObject *rh_new_tally(JSContext *ctx, uint32_t count)
{
    JSObject *values = rh_new_unfilled_array(ctx->rt, ctx->array_shape, count, count);
    if (!values)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        values->u.array.u.values[i] = JS_UNDEFINED;
    values->u.array.count = count;
    JSObject *promise = rh_new_silent_promise(ctx);
    const JSValue members[RH_TALLY_LENGTH] = {
        [RH_TALLY_REMAINING] = js_int32((int32_t)count),
        [RH_TALLY_VALUES] = rh_object_value(values),
        [RH_TALLY_PROMISE] = promise ? rh_object_value(promise) : JS_UNDEFINED,
    };
    JSObject *tally = promise ? rh_new_array(ctx, members, RH_TALLY_LENGTH) : NULL;
    if (!tally) {
        rh_release(ctx->rt, members[RH_TALLY_VALUES]);
        rh_release(ctx->rt, members[RH_TALLY_PROMISE]);
    }
    return tally;
}

/* Makes no object, and so nothing can change the array. Throws if it returns false. */
static bool rh_wait_for_elements(JSContext *ctx, const JSObject *array, JSObject *tally,
                                 JSJobFunc *job)
{
    for (uint32_t i = 0; i < array->u.array.count; i++) {
        JSValueConst element = array->u.array.u.values[i];
        JSJobEntry *reaction = rh_new_reaction(ctx, job, RH_ELEMENT_ARGUMENT_COUNT);
        if (!reaction)
            return false;
        reaction->argv[RH_ELEMENT_TALLY] = js_dup(rh_object_value(tally));
        reaction->argv[RH_ELEMENT_INDEX] = js_int32((int32_t)i);
        if (JS_IsPromise(element))
            rh_add_reaction(ctx, element, reaction);
        else
            rh_queue_reaction(ctx, reaction, js_dup(element), false);
    }
    return true;
}

static JSValue js_promise_all(JSContext *ctx, JSValueConst constructor, int argc,
                              JSValueConst *argv, int magic)
{
    const JSObject *array = rh_whole_array(argv[0]);
    uint32_t count = array ? array->u.array.count : 0;
    bool is_usual = count && magic != PROMISE_MAGIC_any && !ctx->rt->promise_hook &&
                    rh_is_promise_constructor(ctx, rh_object_or_null(constructor));
    JSObject *tally = is_usual ? rh_new_tally(ctx, count) : NULL;
    if (!tally)
        return stock_js_promise_all(ctx, constructor, argc, argv, magic);
    /* Only now, since making the tally may have run a finalizer. */
    if (!rh_array_of_plain_elements(ctx, argv[0]) || array->u.array.count != count) {
        rh_release(ctx->rt, rh_object_value(tally));
        return stock_js_promise_all(ctx, constructor, argc, argv, magic);
    }
    /* The calls that are skipped would have polled, so the next poll comes that much sooner. */
    ctx->interrupt_counter = max_int(ctx->interrupt_counter - (int)count, 1);
    JSValue promise = js_dup(tally->u.array.u.values[RH_TALLY_PROMISE]);
    if (!rh_wait_for_elements(ctx, array, tally,
                              magic == PROMISE_MAGIC_all ? rh_gather_value : rh_gather_outcome))
        rh_reject_with_exception(ctx, promise);
    rh_release(ctx->rt, rh_object_value(tally));
    return promise;
}

/* The engine's own count is also in an array that script never sees. */
static int remainingElementsCount_add(JSContext *ctx, JSValueConst counter, int addend)
{
    const JSObject *array = rh_whole_array(counter);
    JSValue *count = array && array->u.array.count ? array->u.array.u.values : NULL;
    if (!count || JS_VALUE_GET_TAG(*count) != JS_TAG_INT)
        return stock_remainingElementsCount_add(ctx, counter, addend);
    *count = js_int32(JS_VALUE_GET_INT(*count) + addend);
    return JS_VALUE_GET_INT(*count) == 0;
}
