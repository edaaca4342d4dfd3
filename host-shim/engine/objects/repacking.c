/* Stores an array flat again once its holes are filled, which the engine never does, and keeps it
 * flat through splice and unshift. */

enum {
    /* In elements. Each slow access earns some, so an array that keeps getting new holes costs a
     * bounded factor more. */
    RH_CREDIT_PER_SLOW_ACCESS = 8,
    RH_REPACKING_OVERDRAFT = 4096,
};

static bool rh_has_only_plain_elements(JSShape *shape)
{
    const JSShapeProperty *entries = get_shape_prop(shape);
    for (int i = 1; i < shape->prop_count; i++) {
        if (entries[i].atom != JS_ATOM_NULL &&
            (!__JS_AtomIsTaggedInt(entries[i].atom) || entries[i].flags != JS_PROP_C_W_E))
            return false;
    }
    return entries[0].flags & JS_PROP_WRITABLE;
}

static no_inline void rh_repack(JSContext *ctx, JSObject *array, uint32_t count)
{
    JSRuntime *rt = ctx->rt;
    if (!array->extensible || array->is_prototype ||
        array->shape->proto != ctx->array_shape->proto || !rh_has_only_plain_elements(array->shape))
        return;
    JSShape *shape = array->shape;
    JSValue *elements = js_malloc_rt(rt, count * sizeof(JSValue));
    JSProperty *properties = js_malloc_rt(rt, ctx->array_shape->prop_size * sizeof(JSProperty));
    if (!elements || !properties) {
        js_free_rt(rt, elements);
        js_free_rt(rt, properties);
        return;
    }
    /* It is about to share a shape, which a watched object must not. */
    RH_OBJECT_WILL_DIE(rt, array);
    const JSShapeProperty *entries = get_shape_prop(shape);
    for (int i = 1; i < shape->prop_count; i++) {
        if (entries[i].atom != JS_ATOM_NULL)
            elements[__JS_AtomToUInt32(entries[i].atom)] = array->prop[i].u.value;
    }
    properties[0] = array->prop[0];
    js_free_rt(rt, array->prop);
    array->prop = properties;
    array->shape = js_dup_shape(ctx->array_shape);
    js_free_shape(rt, shape);
    array->fast_array = true;
    array->u.array.u.values = elements;
    array->u.array.u1.size = count;
    array->u.array.count = count;
}

static inline bool rh_is_sparse_array(const JSObject *object)
{
    return object && object->class_id == JS_CLASS_ARRAY && !object->fast_array;
}

/* Goes by the count of properties, so a named one can stand in for an element. */
static inline bool rh_has_no_holes(const JSObject *sparse)
{
    int count = sparse->shape->prop_count - sparse->shape->deleted_prop_count - 1;
    const JSValue *length = &sparse->prop[0].u.value;
    return count > 0 && JS_VALUE_GET_TAG(*length) == JS_TAG_INT &&
           JS_VALUE_GET_INT(*length) == count;
}

/* Call it for each indexed access to a sparse array. */
static inline void rh_consider_repacking(JSContext *ctx, JSObject *array)
{
    int64_t *credit = &ctx->rt->jit.repacking_credit;
    *credit += RH_CREDIT_PER_SLOW_ACCESS;
    const JSShape *shape = array->shape;
    if (rh_has_no_holes(array) && *credit + RH_REPACKING_OVERDRAFT >= shape->prop_count) {
        *credit -= shape->prop_count;
        rh_repack(ctx, array, (uint32_t)JS_VALUE_GET_INT(array->prop[0].u.value));
    }
}

/* Returns the array if it is flat and of this length, and nothing could see a hole in it. */
static JSObject *rh_keep_flat(JSContext *ctx, JSValueConst receiver, int64_t length)
{
    JSObject *array = rh_object_or_null(receiver);
    bool is_flat = array && array->class_id == JS_CLASS_ARRAY && array->shape == ctx->array_shape &&
                   ctx->std_array_prototype && array->extensible &&
                   array->u.array.count == length &&
                   JS_VALUE_GET_TAG(array->prop[0].u.value) == JS_TAG_INT &&
                   JS_VALUE_GET_INT(array->prop[0].u.value) == length;
    return is_flat ? array : NULL;
}

/* Deletes the elements from `wanted` on, for a caller that is about to set the length. Returns how
 * many are left, which is all of them if the array must become sparse. */
static int64_t rh_shorten_flat(JSContext *ctx, JSValueConst receiver, int64_t length,
                               int64_t wanted)
{
    JSObject *array = wanted < length ? rh_keep_flat(ctx, receiver, length) : NULL;
    if (!array)
        return length;
    while (array->u.array.count > wanted)
        rh_release(ctx->rt, array->u.array.u.values[--array->u.array.count]);
    return wanted;
}

/* Adds elements for a caller that is about to assign them all, the last one first. One more would
 * leave no hole. */
static void rh_lengthen_flat(JSContext *ctx, JSValueConst receiver, int64_t length, int64_t wanted)
{
    JSObject *array =
        wanted > length + 1 && wanted <= INT32_MAX ? rh_keep_flat(ctx, receiver, length) : NULL;
    if (!array || (wanted > array->u.array.u1.size &&
                   RH_QUIETLY(ctx->rt, expand_fast_array(ctx, array, (uint32_t)wanted))))
        return;
    while (array->u.array.count < wanted)
        array->u.array.u.values[array->u.array.count++] = JS_UNDEFINED;
    array->prop[0].u.value = js_int32((int32_t)wanted);
}
