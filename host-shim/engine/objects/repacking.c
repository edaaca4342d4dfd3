/* Stores an array flat again once its holes are filled, which the engine never does.
 *
 * Script could tell wherever the engine's paths for flat arrays cut a corner, and the patch closes
 * those to such an array. The setters of prototypes, which appending overlooks, are the exception:
 * the prototypes are watched, and all such arrays go back to properties if one gets an index. */

enum {
    /* In elements. Each slow access earns some, so an array that keeps getting new holes costs a
     * bounded factor more. */
    RH_CREDIT_PER_SLOW_ACCESS = 8,
    RH_REPACKING_OVERDRAFT = 4096,
};

static void rh_unpack_arrays(rh_jit *jit, rh_dependent *dependent)
{
    JSRuntime *rt = jit->rt;
    struct list_head *link;
    rh_drop_dependencies(jit, dependent);
    jit->repacking.is_stopped = true;
    /* A realm that is dying has no arrays left, and the list may be in use. */
    if (rt->gc_phase != JS_GC_PHASE_NONE || list_empty(&rt->context_list))
        return;
    JSContext *any_realm = list_entry(rt->context_list.next, JSContext, link);
    list_for_each (link, &rt->gc_obj_list) {
        JSObject *array = (JSObject *)list_entry(link, JSGCObjectHeader, link);
        if (JS_GC_TYPE(array) == JS_GC_OBJ_TYPE_JS_OBJECT && array->was_sparse && array->fast_array)
            RH_QUIETLY(rt, convert_fast_array_to_array(any_realm, array));
    }
}

static bool rh_has_no_index(const JSObject *object)
{
    const JSShapeProperty *entries = get_shape_prop(object->shape);
    for (int i = 0; i < object->shape->prop_count; i++) {
        if (__JS_AtomIsTaggedInt(entries[i].atom))
            return false;
    }
    return !object->is_exotic || (object->class_id == JS_CLASS_ARRAY && !object->u.array.count);
}

/* Serves the first realm that asks. */
static bool rh_watch_array_prototypes(JSContext *ctx)
{
    rh_repacking *repacking = &ctx->rt->jit.state->repacking;
    if (repacking->prototype)
        return repacking->prototype == ctx->array_shape->proto;
    repacking->prototype = ctx->array_shape->proto;
    repacking->dependent.on_change = rh_unpack_arrays;
    for (JSObject *object = ctx->array_shape->proto; object; object = object->shape->proto) {
        if (!rh_has_no_index(object) ||
            !rh_depend_on_layout(ctx, &repacking->dependent, object, RH_KEY_ELEMENTS)) {
            rh_drop_dependencies(ctx->rt->jit.state, &repacking->dependent);
            repacking->is_stopped = true;
            return false;
        }
    }
    return true;
}

/* Whether an index that the array lacks is known to be absent from its prototypes too. */
static inline bool rh_inherits_no_index(const JSRuntime *rt, const JSObject *array)
{
    const rh_repacking *repacking = &rt->jit.state->repacking;
    if (array->shape->proto != repacking->prototype || repacking->is_stopped)
        return false;
    /* Watching does not see an append to a flat array, which Array.prototype is. */
    for (const JSObject *object = array->shape->proto; object; object = object->shape->proto) {
        if (object->is_exotic && object->u.array.count)
            return false;
    }
    return true;
}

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
    if (!array->extensible || array->shape->proto != ctx->array_shape->proto ||
        !rh_has_only_plain_elements(array->shape) || !rh_watch_array_prototypes(ctx))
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
    array->was_sparse = true;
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
    rh_repacking *repacking = &ctx->rt->jit.state->repacking;
    repacking->credit += RH_CREDIT_PER_SLOW_ACCESS;
    if (!repacking->prototype)
        rh_watch_array_prototypes(ctx);
    const JSShape *shape = array->shape;
    if (rh_has_no_holes(array) && repacking->credit + RH_REPACKING_OVERDRAFT >= shape->prop_count &&
        !repacking->is_stopped) {
        repacking->credit -= shape->prop_count;
        rh_repack(ctx, array, (uint32_t)JS_VALUE_GET_INT(array->prop[0].u.value));
    }
}

/* Returns the array, marked, if it may stay flat through a change that would make it sparse. */
static JSObject *rh_keep_flat(JSContext *ctx, JSValueConst receiver, int64_t length)
{
    rh_jit *jit = ctx->rt->jit.state;
    JSObject *array = rh_object_or_null(receiver);
    if (!jit || !jit->stubs.base || jit->repacking.is_stopped || !array ||
        array->class_id != JS_CLASS_ARRAY || array->shape != ctx->array_shape ||
        !array->extensible || array->u.array.count != length ||
        JS_VALUE_GET_TAG(array->prop[0].u.value) != JS_TAG_INT ||
        JS_VALUE_GET_INT(array->prop[0].u.value) != length || !rh_watch_array_prototypes(ctx))
        return NULL;
    array->was_sparse = true;
    return array;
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

/* A search of a sparse array ends at the length that it had before its arguments were converted. */
static inline uint32_t rh_count_to_search(JSValueConst flat, int64_t length)
{
    const JSObject *array = JS_VALUE_GET_OBJ(flat);
    return array->was_sparse && length < array->u.array.count ? (uint32_t)length
                                                              : array->u.array.count;
}

/* Spreading a flat array ignores the iterator that it was given. */
static bool rh_may_spread_flat(JSValueConst flat, JSValueConst iterator)
{
    if (!JS_VALUE_GET_OBJ(flat)->was_sparse)
        return true;
    const JSArrayIteratorData *state = JS_GetOpaque(iterator, JS_CLASS_ARRAY_ITERATOR);
    return state && state->kind == JS_ITERATOR_KIND_VALUE && !state->idx &&
           rh_object_or_null(state->obj) == JS_VALUE_GET_OBJ(flat);
}
