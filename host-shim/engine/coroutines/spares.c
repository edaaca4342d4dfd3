/* Objects that the host both makes and sees the last of. A realm keeps one of each kind, emptied,
 * in place of freeing it and making the next. */

/* NULL if the realm has none. */
static force_inline JSObject *rh_take_spare(JSContext *ctx, rh_spare_kind kind)
{
    JSObject *spare = ctx->jit.spares[kind];
    ctx->jit.spares[kind] = NULL;
    return spare;
}

/* A host may have replaced the prototype since the object, or the realm's template, was made. */
static force_inline bool rh_has_class_prototype(const JSContext *ctx, const JSObject *object,
                                                JSClassID class_id)
{
    return object->shape->proto == rh_object_or_null(ctx->class_proto[class_id]);
}

/* Whether the caller has the only reference of any kind to an object that differs from a new one in
 * nothing but the values that it holds. */
static force_inline bool rh_may_be_spare(const JSContext *ctx, rh_spare_kind kind,
                                         const JSObject *object, int template)
{
    return JS_REF_COUNT(object) == 1 && object->shape == ctx->jit.templates[template] &&
           !ctx->jit.spares[kind] && !object->first_weak_ref && object->extensible &&
           !object->is_constructor && !object->is_HTMLDDA;
}

static force_inline bool rh_may_be_spare_result(const JSContext *ctx, const JSObject *object)
{
    return rh_may_be_spare(ctx, RH_SPARE_RESULT, object, RH_TEMPLATE_RESULT) &&
           object->class_id == JS_CLASS_OBJECT &&
           rh_has_class_prototype(ctx, object, JS_CLASS_OBJECT) &&
           JS_VALUE_GET_TAG(object->prop[1].u.value) == JS_TAG_BOOL;
}

/* Takes over the result of an iterator, and gives its value. */
static force_inline JSValue rh_keep_spare_result(JSContext *ctx, JSObject *result)
{
    JSValue value;
    rh_copy_value(&value, &result->prop[0].u.value);
    result->prop[0].u.value = JS_UNDEFINED;
    ctx->jit.spares[RH_SPARE_RESULT] = result;
    return value;
}

/* As js_create_iterator_result. */
static force_inline JSValue rh_new_result(JSContext *ctx, JSValue value, bool done)
{
    const JSObject *spare = ctx->jit.spares[RH_SPARE_RESULT];
    if (!spare || !rh_has_class_prototype(ctx, spare, JS_CLASS_OBJECT))
        return js_create_iterator_result(ctx, value, done);
    JSObject *result = rh_take_spare(ctx, RH_SPARE_RESULT);
    result->prop[0].u.value = value;
    result->prop[1].u.value = js_bool(done);
    return rh_object_value(result);
}

static force_inline bool rh_may_be_spare_promise(const JSContext *ctx, const JSObject *promise)
{
    return promise->u.promise_data->promise_state != JS_PROMISE_PENDING &&
           rh_may_be_spare(ctx, RH_SPARE_PROMISE, promise, JS_CLASS_PROMISE);
}

/* Takes over a promise that is settled, and gives its value. */
static force_inline JSValue rh_keep_spare_promise(JSContext *ctx, JSObject *promise)
{
    JSPromiseData *state = promise->u.promise_data;
    JSValue value;
    rh_copy_value(&value, &state->promise_result);
    state->promise_state = JS_PROMISE_PENDING;
    state->is_handled = false;
    state->promise_result = JS_UNDEFINED;
    ctx->jit.spares[RH_SPARE_PROMISE] = promise;
    return value;
}

static force_inline void rh_release_promise(JSContext *ctx, JSObject *promise)
{
    rh_release(ctx->rt, rh_may_be_spare_promise(ctx, promise) ? rh_keep_spare_promise(ctx, promise)
                                                              : rh_object_value(promise));
}

/* Redefining its length or its name need not change its shape. */
static force_inline bool rh_may_be_spare_resolver(const JSContext *ctx, rh_spare_kind kind,
                                                  const JSObject *function)
{
    const JSProperty *properties = function->prop;
    return rh_may_be_spare(ctx, kind, function, RH_TEMPLATE_FUNCTION) &&
           JS_VALUE_GET_TAG(properties[0].u.value) == JS_TAG_INT &&
           JS_VALUE_GET_INT(properties[0].u.value) == 1 &&
           rh_flat_or_null(properties[1].u.value) == ctx->rt->atom_array[JS_ATOM_empty_string];
}

/* Releases a promise's two resolving functions. The caller holds the promise. */
static force_inline void rh_release_resolvers(JSContext *ctx, const JSValue *functions)
{
    JSObject *resolve = JS_VALUE_GET_OBJ(functions[0]);
    JSObject *reject = JS_VALUE_GET_OBJ(functions[1]);
    if (!rh_may_be_spare_resolver(ctx, RH_SPARE_RESOLVE, resolve) ||
        !rh_may_be_spare_resolver(ctx, RH_SPARE_REJECT, reject)) {
        rh_release(ctx->rt, functions[0]);
        rh_release(ctx->rt, functions[1]);
        return;
    }
    JSPromiseFunctionData *state = resolve->u.promise_function_data;
    JS_REF_COUNT(JS_VALUE_GET_OBJ(state->promise)) -= 2;
    state->presolved->already_resolved = false;
    state->promise = JS_UNDEFINED;
    reject->u.promise_function_data->promise = JS_UNDEFINED;
    ctx->jit.spares[RH_SPARE_RESOLVE] = resolve;
    ctx->jit.spares[RH_SPARE_REJECT] = reject;
}

/* The two are kept and taken together, since they share a flag. */
static force_inline bool rh_take_spare_resolvers(JSContext *ctx, JSValue *functions,
                                                 JSObject *promise)
{
    if (!ctx->jit.spares[RH_SPARE_RESOLVE])
        return false;
    for (int i = 0; i < 2; i++) {
        JSObject *function = rh_take_spare(ctx, i ? RH_SPARE_REJECT : RH_SPARE_RESOLVE);
        function->u.promise_function_data->promise = rh_object_value(promise);
        functions[i] = rh_object_value(function);
    }
    JS_REF_COUNT(promise) += 2;
    return true;
}
