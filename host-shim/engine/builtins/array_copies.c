/* Makes arrays, and copies elements between flat ones.
 *
 * Making an object can collect cycles, and a host's finalizer may then change any array. So when
 * a collection is due, the elements are copied, with their references, before the array that gets
 * them is made. */

static force_inline void rh_retain_values(JSValue *to, const JSValue *from, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        rh_copy_value(&to[i], &from[i]);
        js_dup(to[i]);
    }
}

static force_inline void rh_set_count(JSObject *array, uint32_t count)
{
    array->u.array.count = count;
    array->prop[0].u.value = js_int32((int32_t)count);
}

/* Throws if there is no memory. */
static force_inline JSValue *rh_allocate_values(JSContext *ctx, uint32_t count)
{
    JSValue *values = rh_take_block(ctx->rt, count * sizeof(JSValue));
    if (unlikely(!values))
        JS_ThrowOutOfMemory(ctx);
    return values;
}

/* Takes over a block that is full of values. It is NULL if there are none. */
static JSValue rh_array_around(JSContext *ctx, JSValue *values, uint32_t count)
{
    JSObject *array = rh_new_unfilled_array(ctx->rt, ctx->array_shape, 0, 0);
    if (unlikely(!array)) {
        free_arg_list(ctx, values, count);
        return JS_ThrowOutOfMemory(ctx);
    }
    array->u.array.u.values = values;
    array->u.array.u1.size = count;
    rh_set_count(array, count);
    return rh_object_value(array);
}

static JSValue js_create_array(JSContext *ctx, int count, JSValueConst *elements)
{
    if (count <= 0)
        return rh_array_around(ctx, NULL, 0);
    JSRuntime *rt = ctx->rt;
    if (likely(rt->malloc_state.malloc_size + sizeof(JSObject) <= rt->malloc_gc_threshold)) {
        JSObject *array =
            rh_new_unfilled_array(rt, ctx->array_shape, (uint32_t)count, (uint32_t)count);
        if (!array)
            return JS_ThrowOutOfMemory(ctx);
        rh_retain_values(array->u.array.u.values, elements, (uint32_t)count);
        array->u.array.count = (uint32_t)count;
        return rh_object_value(array);
    }
    JSValue *values = rh_allocate_values(ctx, (uint32_t)count);
    if (!values)
        return JS_EXCEPTION;
    rh_retain_values(values, elements, (uint32_t)count);
    return rh_array_around(ctx, values, (uint32_t)count);
}

static JSValue rh_copy_elements(JSContext *ctx, const JSObject *array, uint32_t start, uint32_t end)
{
    return start < end ? js_create_array(ctx, (int)(end - start), array->u.array.u.values + start)
                       : js_create_array(ctx, 0, NULL);
}

/* Throws if there is no memory. */
static force_inline bool rh_reserve_elements(JSContext *ctx, JSObject *array, uint32_t count)
{
    return count <= array->u.array.u1.size || expand_fast_array(ctx, array, count) == 0;
}

/* What the Array constructor starts with. */
static JSValue rh_create_array(JSContext *ctx, JSValueConst new_target)
{
    JSObject *constructor = rh_object_or_null(new_target);
    bool is_plain = constructor ? constructor->class_id == JS_CLASS_C_FUNCTION &&
                                      rh_plain_prototype_of(constructor) ==
                                          JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_ARRAY])
                                : JS_IsUndefined(new_target);
    is_plain &= ctx->array_shape->proto == rh_object_or_null(ctx->class_proto[JS_CLASS_ARRAY]);
    JSObject *array = is_plain ? rh_new_array(ctx, NULL, 0) : NULL;
    return array ? rh_object_value(array) : js_create_from_ctor(ctx, new_target, JS_CLASS_ARRAY);
}

/* This is how the engine's functions read each element. */
static bool js_get_fast_array_element(JSContext *ctx, JSObject *array, uint32_t index,
                                      JSValue *element)
{
    if (array->class_id != JS_CLASS_ARRAY)
        return stock_js_get_fast_array_element(ctx, array, index, element);
    if (index >= rh_stored_count(array) || JS_IsUninitialized(array->u.array.u.values[index]))
        return false;
    *element = js_dup(array->u.array.u.values[index]);
    return true;
}

/* This is how the engine's functions give their results each element. */
int JS_DefinePropertyValueValue(JSContext *ctx, JSValueConst receiver, JSValue key, JSValue value,
                                int flags)
{
    JSObject *array = rh_object_or_null(receiver);
    if (array && array->extensible && JS_VALUE_GET_TAG(key) == JS_TAG_INT &&
        (flags & ~JS_PROP_THROW) == JS_PROP_C_W_E) {
        uint32_t index = (uint32_t)JS_VALUE_GET_INT(key);
        if (array->shape == ctx->array_shape && array->class_id == JS_CLASS_ARRAY &&
            array->fast_array && index == array->u.array.count)
            return add_fast_array_element(ctx, array, value, flags);
        if (rh_is_holey(array) && rh_put_among_holes(ctx, array, index, value))
            return true;
    }
    return stock_JS_DefinePropertyValueValue(ctx, receiver, key, value, flags);
}

static JSValue JS_ArraySpeciesCreate(JSContext *ctx, JSValueConst source, JSValueConst length)
{
    JSObject *array = rh_plain_array(ctx, source);
    if (!array || JS_VALUE_GET_TAG(length) != JS_TAG_INT || JS_VALUE_GET_INT(length) < 0 ||
        !rh_has_array_species(ctx, array))
        return stock_JS_ArraySpeciesCreate(ctx, source, length);
    uint32_t count = (uint32_t)JS_VALUE_GET_INT(length);
    JSObject *result = rh_new_unfilled_array(ctx->rt, ctx->array_shape, count, count);
    return result ? rh_object_value(result) : stock_JS_ArraySpeciesCreate(ctx, source, length);
}

static JSValue JS_SpeciesConstructor(JSContext *ctx, JSValueConst source, JSValueConst usual)
{
    JSObject *species = rh_plain_species_of(rh_object_or_null(source));
    return species && species->is_constructor ? js_dup(rh_object_value(species))
                                              : stock_JS_SpeciesConstructor(ctx, source, usual);
}

/* How many elements concat takes from a value, or -1 if only the engine can tell. */
static int64_t rh_count_concatenated(JSValueConst value)
{
    JSObject *object = rh_object_or_null(value);
    if (object && !rh_lacks_property(object, JS_ATOM_Symbol_isConcatSpreadable))
        return -1;
    if (!object || object->class_id != JS_CLASS_ARRAY)
        return 1;
    rh_value_run run;
    return rh_find_all_elements(value, &run) ? (int64_t)run.count : -1;
}

static JSValue js_array_concat(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    JSObject *first = rh_object_or_null(receiver);
    int64_t total =
        first && first->class_id == JS_CLASS_ARRAY && rh_has_array_species(ctx, first) ? 0 : -1;
    for (int i = -1; total >= 0 && i < argc; i++) {
        int64_t count = rh_count_concatenated(i < 0 ? receiver : argv[i]);
        total = count < 0 ? -1 : total + count;
    }
    if (total <= 0 || total > INT32_MAX)
        return stock_js_array_concat(ctx, receiver, argc, argv);
    JSValue *values = rh_allocate_values(ctx, (uint32_t)total);
    if (!values)
        return JS_EXCEPTION;
    JSValue *next = values;
    for (int i = -1; i < argc; i++) {
        const JSValue *part = i < 0 ? &receiver : &argv[i];
        rh_value_run run = {part, 1};
        rh_find_all_elements(*part, &run);
        rh_retain_values(next, run.values, run.count);
        next += run.count;
    }
    return rh_array_around(ctx, values, (uint32_t)total);
}

static JSValue js_array_from(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    bool is_copy = argc == 1 && JS_IsObject(receiver) &&
                   JS_VALUE_GET_OBJ(receiver) == rh_object_or_null(ctx->array_ctor);
    const JSObject *array = is_copy ? rh_plainly_iterable_array(ctx, argv[0]) : NULL;
    return array ? rh_copy_elements(ctx, array, 0, array->u.array.count)
                 : stock_js_array_from(ctx, receiver, argc, argv);
}

/* Spreads sp[-1] into the array sp[-3], from the index sp[-2] on. */
static int js_append_enumerate(JSContext *ctx, JSValue *sp)
{
    JSObject *target = rh_plain_array(ctx, sp[-3]);
    rh_value_run source;
    if (!target || !rh_find_all_elements(sp[-1], &source) ||
        !rh_iterates_over_elements(ctx, JS_VALUE_GET_OBJ(sp[-1])) ||
        JS_VALUE_GET_TAG(sp[-2]) != JS_TAG_INT ||
        (uint32_t)JS_VALUE_GET_INT(sp[-2]) != target->u.array.count)
        return stock_js_append_enumerate(ctx, sp);
    if (!source.count)
        return 0;
    uint32_t total = target->u.array.count + source.count;
    if (!rh_reserve_elements(ctx, target, total))
        return -1;
    rh_retain_values(target->u.array.u.values + target->u.array.count, source.values, source.count);
    rh_set_count(target, total);
    sp[-2] = js_int32((int32_t)total);
    return 0;
}

/* The array may have fewer elements than its length, as `new Array(n)` does. */
static JSValue js_array_fill(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    JSObject *array = rh_object_or_null(receiver);
    if (!array || array->class_id != JS_CLASS_ARRAY || !rh_takes_new_elements(ctx, array) ||
        JS_VALUE_GET_TAG(array->prop[0].u.value) != JS_TAG_INT)
        return stock_js_array_fill(ctx, receiver, argc, argv);
    uint32_t length = (uint32_t)JS_VALUE_GET_INT(array->prop[0].u.value);
    uint32_t index;
    uint32_t end;
    if (!rh_read_position(rh_argument(argc, argv, 1), length, 0, &index) ||
        !rh_read_position(rh_argument(argc, argv, 2), length, length, &end) ||
        index > array->u.array.count ||
        (index < end && !RH_QUIETLY(ctx->rt, rh_reserve_elements(ctx, array, end))))
        return stock_js_array_fill(ctx, receiver, argc, argv);
    JSValue filler = argv[0];
    /* Releasing an element can run a host's finalizer, so the array is read again each time. */
    for (; index < end && index < array->u.array.count; index++)
        set_value(ctx, &array->u.array.u.values[index], js_dup(filler));
    if (index < end && index == array->u.array.count && end <= array->u.array.u1.size &&
        rh_takes_new_elements(ctx, array) &&
        JS_VALUE_GET_INT(array->prop[0].u.value) == (int32_t)length) {
        JSValue *values = array->u.array.u.values;
        for (; index < end; index++)
            values[index] = js_dup(filler);
        array->u.array.count = end;
    }
    /* Anything is left only if a finalizer has changed the array. */
    for (; index < end; index++) {
        if (JS_SetPropertyUint32(ctx, receiver, index, js_dup(filler)) < 0)
            return JS_EXCEPTION;
    }
    return js_dup(receiver);
}
