/* Moves the elements of a sparse array back into a block once there are enough of them, which the
 * engine never does, and keeps an array flat through splice and unshift. */

enum {
    /* In elements. Each slow access earns some, so an array that keeps getting new holes costs a
     * bounded factor more. */
    RH_CREDIT_PER_SLOW_ACCESS = 8,
    RH_REPACKING_OVERDRAFT = 4096,
    /* Half of what a holey array may come to, so that one does not go back and forth. */
    RH_MOST_REPACKED_VALUES_PER_ELEMENT = RH_MOST_VALUES_PER_ELEMENT / 2,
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

static no_inline void rh_repack(JSContext *ctx, JSObject *array, uint32_t length)
{
    JSRuntime *rt = ctx->rt;
    if (!array->extensible || array->is_prototype ||
        array->shape->proto != ctx->array_shape->proto ||
        !rh_has_only_plain_elements(array->shape) || !rh_holey_shape(ctx))
        return;
    JSShape *shape = array->shape;
    JSValue *elements = js_malloc_rt(rt, length * sizeof(JSValue));
    JSProperty *properties = js_malloc_rt(rt, ctx->array_shape->prop_size * sizeof(JSProperty));
    if (!elements || !properties) {
        js_free_rt(rt, elements);
        js_free_rt(rt, properties);
        return;
    }
    /* It is about to share a shape, which a watched object must not. */
    RH_OBJECT_WILL_DIE(rt, array);
    rh_write_holes(elements, 0, length);
    const JSShapeProperty *entries = get_shape_prop(shape);
    for (int i = 1; i < shape->prop_count; i++) {
        if (entries[i].atom != JS_ATOM_NULL)
            elements[__JS_AtomToUInt32(entries[i].atom)] = array->prop[i].u.value;
    }
    properties[0] = array->prop[0];
    js_free_rt(rt, array->prop);
    array->prop = properties;
    array->shape = js_dup_shape(rh_holey_shape(ctx));
    array->u.array.u.values = elements;
    array->u.array.u1.size = length;
    array->u.array.u1.holey.capacity = length;
    array->u.array.element_count = (uint32_t)(shape->prop_count - shape->deleted_prop_count - 1);
    js_free_shape(rt, shape);
    rh_flatten_if_full(ctx, array);
}

static inline bool rh_is_sparse_array(const JSObject *object)
{
    return object && object->class_id == JS_CLASS_ARRAY && !object->fast_array &&
           !object->u.array.u.values;
}

/* Whether it has an element for so many indices. Goes by the count of properties, so a named one
 * can stand in for an element. */
static inline bool rh_is_dense(const JSObject *sparse, int indices_per_element)
{
    int64_t count = sparse->shape->prop_count - sparse->shape->deleted_prop_count - 1;
    const JSValue *length = &sparse->prop[0].u.value;
    return count > 0 && JS_VALUE_GET_TAG(*length) == JS_TAG_INT &&
           JS_VALUE_GET_INT(*length) >= count &&
           JS_VALUE_GET_INT(*length) <= count * indices_per_element;
}

static inline bool rh_has_no_holes(const JSObject *sparse)
{
    return rh_is_dense(sparse, 1);
}

/* Call it for each indexed access to a sparse array. */
static inline void rh_consider_repacking(JSContext *ctx, JSObject *array)
{
    int64_t *credit = &ctx->rt->jit.repacking_credit;
    *credit += RH_CREDIT_PER_SLOW_ACCESS;
    const JSShape *shape = array->shape;
    int spread = ctx->rt->malloc_state.malloc_limit ? 1 : RH_MOST_REPACKED_VALUES_PER_ELEMENT;
    if (rh_is_dense(array, spread) && *credit + RH_REPACKING_OVERDRAFT >= shape->prop_count) {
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
