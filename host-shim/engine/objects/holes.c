/* Arrays with holes whose elements stay in a block.
 *
 * To the engine such an array is a sparse one, with no `fast_array` and a count of zero, whose
 * elements come from its class's exotic methods. So no shortcut for flat arrays applies to it, in C
 * or in any tier. It becomes truly sparse before it gets an element that the block cannot hold, and
 * flat once its last hole is filled. These hold meanwhile:
 *
 * - Its shape has no index, and its length is an int.
 * - Each of the first `u1.size` values, its extent, is a hole or a plain element below the length.
 * - `element_count` says how many are elements, and `u1.holey.capacity` how many there is room for.
 *
 * Tiers append to any array of the realm's shape, so a holey one has a twin of that shape instead.
 * No array of another form has the twin. */

enum {
    /* A store may stretch the block this far, however empty it is, or else to any index within a
     * length that was asked for, up to the second. */
    RH_FREE_EXTENT = 128,
    RH_LONGEST_TRUSTED_LENGTH = 1 << 14,
    RH_MOST_VALUES_PER_ELEMENT = 16,
    /* Under a memory limit, an element may take about the room that it would as a property. */
    RH_MOST_LIMITED_VALUES_PER_ELEMENT = 2,
    /* Holes are written ahead, so that optimized code seldom meets the end of the extent. */
    RH_HOLES_AHEAD = 256,
};

static inline bool rh_is_holey(const JSObject *object)
{
    return object->class_id == JS_CLASS_ARRAY && !object->fast_array && object->u.array.u.values;
}

static inline uint32_t rh_holey_length(const JSObject *array)
{
    return (uint32_t)JS_VALUE_GET_INT(array->prop[0].u.value);
}

/* NULL for a hole. */
static force_inline JSValue *rh_find_among_holes(const JSObject *array, uint32_t index)
{
    JSValue *values = array->u.array.u.values;
    return index < array->u.array.u1.size && !JS_IsUninitialized(values[index]) ? &values[index]
                                                                                : NULL;
}

/* NULL unless the object is holey and has an element of this name. */
static inline JSValue *rh_find_named_among_holes(const JSObject *object, JSAtom name)
{
    return __JS_AtomIsTaggedInt(name) && rh_is_holey(object)
               ? rh_find_among_holes(object, __JS_AtomToUInt32(name))
               : NULL;
}

/* NULL if there is no memory. */
static JSShape *rh_holey_shape(JSContext *ctx)
{
    JSShape **place = &ctx->jit.templates[RH_TEMPLATE_HOLEY_ARRAY];
    if (unlikely(!*place))
        *place = rh_twin_of_shape(ctx, ctx->array_shape);
    return *place;
}

static inline bool rh_has_holey_shape(const JSContext *ctx, const JSObject *array)
{
    return array->shape == ctx->jit.templates[RH_TEMPLATE_HOLEY_ARRAY];
}

/* Whether it is an array of one of the realm's two shapes, and no prototype has an element. */
static inline bool rh_has_empty_holes(const JSContext *ctx, const JSObject *object)
{
    return (object->shape == ctx->array_shape || rh_has_holey_shape(ctx, object)) &&
           ctx->std_array_prototype;
}

/* The realm holds both shapes, so the old one's count cannot reach zero. */
static inline void rh_swap_array_shape(JSObject *array, JSShape *shape)
{
    JS_REF_COUNT(array->shape)--;
    array->shape = js_dup_shape(shape);
}

/* Nothing reads the payload of a hole. */
static void rh_write_holes(JSValue *values, size_t start, size_t end)
{
#pragma GCC unroll 4
    for (size_t i = start; i < end; i++)
        values[i].tag = JS_TAG_UNINITIALIZED;
}

static bool rh_may_become_holey(JSContext *ctx, const JSObject *flat)
{
    return flat->shape == ctx->array_shape &&
           JS_VALUE_GET_TAG(flat->prop[0].u.value) == JS_TAG_INT && rh_holey_shape(ctx);
}

/* The array must have a block. */
static void rh_make_holey(JSContext *ctx, JSObject *flat)
{
    rh_swap_array_shape(flat, rh_holey_shape(ctx));
    flat->fast_array = false;
    flat->u.array.u1.holey.capacity = flat->u.array.u1.size;
    flat->u.array.u1.size = flat->u.array.count;
    flat->u.array.element_count = flat->u.array.count;
    flat->u.array.count = 0;
}

static inline void rh_flatten_if_full(JSContext *ctx, JSObject *array)
{
    if (array->u.array.element_count != rh_holey_length(array) || !rh_has_holey_shape(ctx, array))
        return;
    rh_swap_array_shape(array, ctx->array_shape);
    array->fast_array = true;
    array->u.array.u1.size = array->u.array.u1.holey.capacity;
    array->u.array.count = array->u.array.element_count;
}

/* Returns -1, with the elements as they were, if there is no memory. */
static no_inline int rh_make_sparse(JSContext *ctx, JSObject *array)
{
    if (js_shape_prepare_update(ctx, array, NULL))
        return -1;
    uint32_t wanted = (uint32_t)array->shape->prop_count + array->u.array.element_count;
    if (wanted > (uint32_t)array->shape->prop_size &&
        resize_properties(ctx, &array->shape, array, wanted))
        return -1;
    JSValue *values = array->u.array.u.values;
    uint32_t extent = array->u.array.u1.size;
    array->u.array.u.values = NULL;
    array->u.array.u1.size = 0;
    /* The shape is the array's own and has room, so no add can fail. */
    for (uint32_t i = 0; i < extent; i++) {
        if (!JS_IsUninitialized(values[i]))
            add_property(ctx, array, __JS_AtomFromUInt32(i), JS_PROP_C_W_E)->u.value = values[i];
    }
    js_free_rt(ctx->rt, values);
    return 0;
}

static bool rh_is_worth_stretching(const JSRuntime *rt, uint32_t element_count, uint32_t length,
                                   uint32_t index)
{
    uint64_t count = (uint64_t)element_count + 1;
    if (rt->malloc_state.malloc_limit)
        return index < count * RH_MOST_LIMITED_VALUES_PER_ELEMENT + RH_FEWEST_ELEMENTS;
    return index < count * RH_MOST_VALUES_PER_ELEMENT + RH_FREE_EXTENT ||
           (index < length && length <= RH_LONGEST_TRUSTED_LENGTH);
}

/* Grows the block as that of a flat array, which is what the array seems to be meanwhile. */
static bool rh_grow_holey_block(JSContext *ctx, JSObject *array, uint32_t wanted)
{
    array->u.array.count = array->u.array.u1.size;
    array->u.array.u1.size = array->u.array.u1.holey.capacity;
    bool has_grown = RH_QUIETLY(ctx->rt, expand_fast_array(ctx, array, wanted)) == 0;
    array->u.array.u1.holey.capacity = array->u.array.u1.size;
    array->u.array.u1.size = array->u.array.count;
    array->u.array.count = 0;
    return has_grown;
}

/* For an index beyond the extent. Returns false, and throws nothing, if the array is better sparse
 * or there is no memory. */
static no_inline bool rh_stretch_holey(JSContext *ctx, JSObject *array, uint32_t index)
{
    if (!rh_is_worth_stretching(ctx->rt, array->u.array.element_count, rh_holey_length(array),
                                index) ||
        (index >= array->u.array.u1.holey.capacity && !rh_grow_holey_block(ctx, array, index + 1)))
        return false;
    uint32_t extent = min_uint32(index + RH_HOLES_AHEAD, array->u.array.u1.holey.capacity);
    rh_write_holes(array->u.array.u.values, array->u.array.u1.size, extent);
    array->u.array.u1.size = extent;
    return true;
}

/* As rh_stretch_holey, for an index beyond the count of a flat array, which it makes holey. That
 * writes no holes ahead, since the next store may make it flat again. */
static no_inline bool rh_stretch_flat(JSContext *ctx, JSObject *array, uint32_t index)
{
    if (!rh_may_become_holey(ctx, array) ||
        !rh_is_worth_stretching(ctx->rt, array->u.array.count, rh_holey_length(array), index) ||
        (index >= array->u.array.u1.size &&
         RH_QUIETLY(ctx->rt, expand_fast_array(ctx, array, index + 1))))
        return false;
    rh_make_holey(ctx, array);
    rh_write_holes(array->u.array.u.values, array->u.array.u1.size, index + 1);
    array->u.array.u1.size = index + 1;
    return true;
}

/* Defines a plain element of an extensible array that is holey, or that is flat and gets a hole by
 * it. Takes over the value if it succeeds, and throws nothing. */
static bool rh_put_among_holes(JSContext *ctx, JSObject *array, uint32_t index, JSValue value)
{
    if (index >= INT32_MAX || (array->fast_array && !rh_stretch_flat(ctx, array, index)))
        return false;
    bool lengthens = index >= rh_holey_length(array);
    if ((lengthens && !(get_shape_prop(array->shape)->flags & JS_PROP_WRITABLE)) ||
        (index >= array->u.array.u1.size && !rh_stretch_holey(ctx, array, index)))
        return false;
    JSValue old = array->u.array.u.values[index];
    array->u.array.u.values[index] = value;
    array->u.array.element_count += JS_IsUninitialized(old);
    if (lengthens)
        array->prop[0].u.value = js_int32((int32_t)index + 1);
    rh_flatten_if_full(ctx, array);
    rh_release(ctx->rt, old);
    return true;
}

/* Assigns to an element of a holey array, or to an index that leaves a hole in a flat one, where no
 * prototype has a say. Takes over the value if it succeeds, and throws nothing. */
static inline bool rh_assign_among_holes(JSContext *ctx, JSObject *object, uint32_t index,
                                         JSValue value)
{
    bool is_holey = rh_is_holey(object);
    JSValue *element = is_holey ? rh_find_among_holes(object, index) : NULL;
    if (element) {
        set_value(ctx, element, value);
        return true;
    }
    bool is_plain = is_holey ? rh_has_holey_shape(ctx, object)
                             : object->shape == ctx->array_shape && index > object->u.array.count;
    return is_plain && object->extensible && ctx->std_array_prototype &&
           rh_put_among_holes(ctx, object, index, value);
}

static void rh_make_hole(JSRuntime *rt, JSObject *array, JSValue *element)
{
    JSValue old = *element;
    *element = JS_UNINITIALIZED;
    array->u.array.element_count--;
    rh_release(rt, old);
}

/* What follows is called by the engine. Those that return an int give true if they have done all
 * the work, -1 if they have thrown, and false if the engine is to go on. */

static int rh_describe_holey_element(JSContext *ctx, JSPropertyDescriptor *description,
                                     JSValueConst array, JSAtom name)
{
    (void)ctx;
    const JSValue *element = rh_find_named_among_holes(JS_VALUE_GET_OBJ(array), name);
    if (element && description)
        *description = (JSPropertyDescriptor){.flags = JS_PROP_C_W_E,
                                              .value = js_dup(*element),
                                              .getter = JS_UNDEFINED,
                                              .setter = JS_UNDEFINED};
    return element != NULL;
}

static int rh_delete_holey_element(JSContext *ctx, JSValueConst array, JSAtom name)
{
    enum {
        SMALL_BLOCK = 1024,
        MOST_VALUES_PER_ELEMENT = 64, /* well past where an array is repacked */
    };
    JSObject *object = JS_VALUE_GET_OBJ(array);
    JSValue *element = rh_find_named_among_holes(object, name);
    if (!element)
        return true;
    JSValue old = js_dup(*element);
    rh_make_hole(ctx->rt, object, element);
    /* Listing its keys would take as long as if it were still full. */
    if (object->u.array.u1.size >
        (uint64_t)object->u.array.element_count * MOST_VALUES_PER_ELEMENT + SMALL_BLOCK)
        (void)RH_QUIETLY(ctx->rt, rh_make_sparse(ctx, object));
    rh_release(ctx->rt, old);
    return true;
}

static const JSClassExoticMethods *rh_array_exotic_methods(void)
{
    static const JSClassExoticMethods methods = {.get_own_property = rh_describe_holey_element,
                                                 .delete_property = rh_delete_holey_element};
    return &methods;
}

static bool rh_delete_flat_element(JSContext *ctx, JSObject *object, uint32_t index)
{
    if (object->class_id != JS_CLASS_ARRAY)
        return false;
    if (index == object->u.array.count - 1) {
        rh_release(ctx->rt, object->u.array.u.values[--object->u.array.count]);
        return true;
    }
    if (!rh_may_become_holey(ctx, object))
        return false;
    rh_make_holey(ctx, object);
    rh_make_hole(ctx->rt, object, &object->u.array.u.values[index]);
    return true;
}

static inline bool rh_defines_plain_element(int flags, int usual_flags)
{
    return !(flags & (JS_PROP_HAS_GET | JS_PROP_HAS_SET)) &&
           get_prop_flags(flags, usual_flags) == JS_PROP_C_W_E;
}

/* For a property that an extensible array does not have. */
static int rh_create_among_holes(JSContext *ctx, JSObject *array, JSAtom name, JSValueConst value,
                                 int flags)
{
    uint32_t index;
    if (!(array->fast_array || rh_is_holey(array)) || !JS_AtomIsArrayIndex(ctx, &index, name) ||
        (array->fast_array && index <= array->u.array.count))
        return false;
    if (rh_defines_plain_element(flags, 0)) {
        JSValue element = flags & JS_PROP_HAS_VALUE ? js_dup(value) : JS_UNDEFINED;
        if (rh_put_among_holes(ctx, array, index, element))
            return true;
        rh_release(ctx->rt, element);
    }
    return rh_is_holey(array) ? rh_make_sparse(ctx, array) : false;
}

static inline int rh_redefine_among_holes(JSContext *ctx, JSObject *object, JSAtom name,
                                          JSValueConst value, int flags)
{
    JSValue *element = rh_find_named_among_holes(object, name);
    if (!element)
        return false;
    if (!rh_defines_plain_element(flags, JS_PROP_C_W_E))
        return rh_make_sparse(ctx, object);
    if (flags & JS_PROP_HAS_VALUE)
        set_value(ctx, element, js_dup(value));
    return true;
}

/* Releasing an element can run a host's finalizer, so the array is read again each time. */
static int rh_set_holey_length(JSContext *ctx, JSObject *array, uint32_t length)
{
    if (length > INT32_MAX)
        return rh_make_sparse(ctx, array);
    while (rh_is_holey(array) && length < rh_holey_length(array)) {
        uint32_t end = min_uint32(rh_holey_length(array), array->u.array.u1.size);
        while (end > length && !rh_find_among_holes(array, end - 1))
            end--;
        array->prop[0].u.value = js_int32((int32_t)(end > length ? end - 1 : length));
        if (end > length)
            rh_make_hole(ctx->rt, array, &array->u.array.u.values[end - 1]);
    }
    if (!rh_is_holey(array))
        return false;
    array->prop[0].u.value = js_int32((int32_t)length);
    rh_flatten_if_full(ctx, array);
    return true;
}

/* Returns how many there are. */
static uint32_t rh_list_holey_keys(const JSObject *array, JSPropertyEnum *keys)
{
    uint32_t count = 0;
    for (uint32_t i = 0; count < array->u.array.element_count; i++) {
        if (rh_find_among_holes(array, i))
            keys[count++] = (JSPropertyEnum){.is_enumerable = true, .atom = __JS_AtomFromUInt32(i)};
    }
    return count;
}

static void rh_measure_holey(const JSObject *array, JSMemoryUsage *usage,
                             JSMemoryUsage_helper *helper)
{
    uint32_t extent = array->u.array.u1.size;
    usage->fast_array_count++;
    usage->fast_array_elements += extent;
    usage->memory_used_count++;
    usage->memory_used_size += (int64_t)(extent * sizeof(JSValue));
    for (uint32_t i = 0; i < extent; i++)
        compute_value_size(array->u.array.u.values[i], helper);
}

static void js_array_finalizer(JSRuntime *rt, JSValueConst value)
{
    const JSObject *array = JS_VALUE_GET_OBJ(value);
    for (uint32_t i = 0; i < rh_stored_count(array); i++)
        rh_release(rt, array->u.array.u.values[i]);
    js_free_rt(rt, array->u.array.u.values);
}

static void js_array_mark(JSRuntime *rt, JSValueConst value, JS_MarkFunc *mark)
{
    const JSObject *array = JS_VALUE_GET_OBJ(value);
    for (uint32_t i = 0, count = rh_stored_count(array); i < count; i++)
        JS_MarkValue(rt, array->u.array.u.values[i], mark);
}
