/* The steps that the engine's functions take for each element, for arrays with holes. */

/* Whether the value is a holey array with the realm's prototypes, which have no elements. */
static force_inline bool rh_is_plainly_holey(const JSContext *ctx, JSValueConst value)
{
    const JSObject *array = rh_object_or_null(value);
    return array && rh_has_holey_shape(ctx, array) && ctx->std_array_prototype;
}

static int JS_TryGetPropertyInt64(JSContext *ctx, JSValueConst source, int64_t index,
                                  JSValue *value)
{
    const JSObject *array = rh_object_or_null(source);
    if (array && array->class_id == JS_CLASS_ARRAY && (uint64_t)index < array->u.array.count) {
        *value = js_dup(array->u.array.u.values[index]);
        return true;
    }
    if (!rh_is_plainly_holey(ctx, source) || (uint64_t)index > INT32_MAX)
        return stock_JS_TryGetPropertyInt64(ctx, source, index, value);
    const JSValue *element = rh_find_among_holes(array, (uint32_t)index);
    *value = element ? js_dup(*element) : JS_UNDEFINED;
    return element != NULL;
}

JSValue JS_GetPropertyInt64(JSContext *ctx, JSValueConst source, int64_t index)
{
    const JSObject *array = rh_object_or_null(source);
    if (array && array->class_id == JS_CLASS_ARRAY && (uint64_t)index < array->u.array.count)
        return js_dup(array->u.array.u.values[index]);
    if (!rh_is_plainly_holey(ctx, source) || (uint64_t)index > INT32_MAX)
        return stock_JS_GetPropertyInt64(ctx, source, index);
    const JSValue *element = rh_find_among_holes(array, (uint32_t)index);
    return element ? js_dup(*element) : JS_UNDEFINED;
}

/* Returns false, having done nothing, unless the array is holey and takes the element. */
static inline bool rh_push_among_holes(JSValue *result, JSContext *ctx, JSValueConst receiver,
                                       JSValueConst value)
{
    if (!rh_is_plainly_holey(ctx, receiver))
        return false;
    JSObject *array = JS_VALUE_GET_OBJ(receiver);
    uint32_t length = rh_holey_length(array);
    if (!rh_assign_among_holes(ctx, array, length, value))
        return false;
    js_dup(value);
    *result = js_int32((int32_t)length + 1);
    return true;
}

/* As rh_push_among_holes. */
static inline bool rh_pop_among_holes(JSValue *result, JSContext *ctx, JSValueConst receiver)
{
    if (!rh_is_plainly_holey(ctx, receiver) || !rh_holey_length(JS_VALUE_GET_OBJ(receiver)))
        return false;
    JSObject *array = JS_VALUE_GET_OBJ(receiver);
    uint32_t last = rh_holey_length(array) - 1;
    const JSValue *element = rh_find_among_holes(array, last);
    *result = element ? js_dup(*element) : JS_UNDEFINED;
    rh_set_holey_length(ctx, array, last);
    return true;
}
