/* Makes `arguments` objects and frozen arrays, and slices them. Neither is a flat array. */

static JSValue js_build_arguments(JSContext *ctx, int argc, JSValueConst *argv)
{
    void *tail;
    JSObject *object = rh_allocate_with_tail(ctx->rt, ctx->arguments_shape, JS_CLASS_ARGUMENTS, 0,
                                             (size_t)argc * sizeof(JSValue), &tail);
    if (unlikely(!object))
        return stock_js_build_arguments(ctx, argc, argv);
    object->is_exotic = true;
    object->fast_array = true;
    object->prop[0].u.value = js_int32(argc);
    object->prop[1].u.value = js_dup(ctx->array_proto_values);
    object->prop[2].u.getset.getter = JS_VALUE_GET_OBJ(js_dup(ctx->throw_type_error));
    object->prop[2].u.getset.setter = JS_VALUE_GET_OBJ(js_dup(ctx->throw_type_error));
    JSValue *elements = tail;
    for (int i = 0; i < argc; i++) {
        rh_copy_value(&elements[i], &argv[i]);
        js_dup(elements[i]);
    }
    object->u.array.u.values = elements;
    object->u.array.count = (uint32_t)argc;
    return rh_object_value(object);
}

static JSValue js_build_mapped_arguments(JSContext *ctx, int argc, JSValueConst *argv,
                                         JSStackFrame *frame, int mapped_count)
{
    JSRuntime *rt = ctx->rt;
    void *tail;
    JSObject *object =
        rh_allocate_with_tail(rt, ctx->mapped_arguments_shape, JS_CLASS_MAPPED_ARGUMENTS, 0,
                              (size_t)argc * sizeof(JSVarRef *), &tail);
    if (unlikely(!object))
        return stock_js_build_mapped_arguments(ctx, argc, argv, frame, mapped_count);
    object->is_exotic = true;
    object->fast_array = true;
    object->prop[0].u.value = js_int32(argc);
    object->prop[1].u.value = js_dup(ctx->array_proto_values);
    object->prop[2].u.value = js_dup(rt->current_stack_frame->cur_func);
    JSVarRef **cells = tail;
    object->u.array.u.var_refs = cells;
    for (int i = 0; i < argc; i++) {
        cells[i] =
            i < mapped_count ? get_var_ref(ctx, frame, i, true) : js_create_var_ref(ctx, true);
        if (unlikely(!cells[i])) {
            rh_release(rt, rh_object_value(object));
            return JS_EXCEPTION;
        }
        if (i >= mapped_count)
            cells[i]->value = js_dup(argv[i]);
        object->u.array.count++;
    }
    return rh_object_value(object);
}

/* Gives a range that is not reversed. */
static force_inline bool rh_read_range(JSValueConst from, JSValueConst to, uint32_t length,
                                       uint32_t *start, uint32_t *end)
{
    if (!rh_read_position(from, length, 0, start) || !rh_read_position(to, length, length, end))
        return false;
    *end = max_uint32(*start, *end);
    return true;
}

static bool rh_slice_arguments(JSValue *result, JSContext *ctx, JSObject *object, JSValueConst from,
                               JSValueConst to)
{
    enum {
        MOST_SLICED = 32,
    };
    uint32_t start;
    uint32_t end;
    /* The engine gives the slice whichever prototype a host has made that of arrays. */
    if (ctx->array_shape->proto != rh_object_or_null(ctx->class_proto[JS_CLASS_ARRAY]) ||
        !object->shape->prop_count || !rh_length_is_count(object) ||
        !rh_read_range(from, to, object->u.array.count, &start, &end) || end - start > MOST_SLICED)
        return false;
    JSValue borrowed[MOST_SLICED];
    for (uint32_t i = start; i < end; i++)
        rh_copy_value(&borrowed[i - start], object->class_id == JS_CLASS_MAPPED_ARGUMENTS
                                                ? object->u.array.u.var_refs[i]->pvalue
                                                : &object->u.array.u.values[i]);
    *result = js_create_array(ctx, (int)(end - start), vc(borrowed));
    return true;
}

static no_inline bool rh_slice_array_like(JSValue *result, JSContext *ctx, JSValueConst receiver,
                                          JSValueConst from, JSValueConst to)
{
    JSObject *object = rh_object_or_null(receiver);
    if (object &&
        (object->class_id == JS_CLASS_ARGUMENTS || object->class_id == JS_CLASS_MAPPED_ARGUMENTS))
        return rh_slice_arguments(result, ctx, object, from, to);
    uint32_t length;
    uint32_t start;
    uint32_t end;
    rh_value_run run;
    if (!rh_unflat_array(receiver, &length) || !rh_read_range(from, to, length, &start, &end) ||
        !rh_find_fixed_elements(object, start, end, &run) || !rh_has_array_species(ctx, object))
        return false;
    *result = js_create_array(ctx, (int)run.count, (JSValueConst *)run.values);
    return true;
}

/* It has room for all its properties, so adding them cannot fail. NULL if there is no memory. */
static JSShape *rh_make_frozen_array_shape(JSContext *ctx, uint32_t count, bool is_shared)
{
    JSObject *prototype = ctx->array_shape->proto;
    int size = (int)count + 1;
    int hash_size = JS_PROP_INITIAL_HASH_SIZE;
    while (hash_size < size)
        hash_size *= 2;
    JSShape *shape =
        RH_QUIETLY(ctx->rt, is_shared ? js_new_shape2(ctx, prototype, hash_size, size)
                                      : js_new_shape_nohash(ctx, prototype, hash_size, size));
    if (!shape)
        return NULL;
    add_shape_property(ctx, &shape, NULL, JS_ATOM_length, JS_PROP_LENGTH);
    for (uint32_t i = 0; i < count; i++)
        add_shape_property(ctx, &shape, NULL, __JS_AtomFromUInt32(i), JS_PROP_ENUMERABLE);
    return shape;
}

/* Short arrays of one length share a shape, which inline caches can cover. Returns a new reference,
 * or NULL. */
static JSShape *rh_frozen_array_shape(JSContext *ctx, uint32_t count)
{
    if (count > RH_FROZEN_ARRAY_TEMPLATE_COUNT)
        return rh_make_frozen_array_shape(ctx, count, false);
    JSShape **kept = &ctx->jit.templates[RH_FIRST_FROZEN_ARRAY_TEMPLATE + count - 1];
    if (!*kept)
        *kept = rh_make_frozen_array_shape(ctx, count, true);
    return *kept && (*kept)->proto == ctx->array_shape->proto ? js_dup_shape(*kept) : NULL;
}

/* Moves the elements into properties, as the engine would. Throws nothing if there is no memory. */
static bool rh_try_freeze_array(JSContext *ctx, JSValueConst value)
{
    enum {
        MOST_ELEMENTS = 1 << 20, /* well within what a shape can number */
    };
    JSRuntime *rt = ctx->rt;
    JSObject *array = rh_plain_array(ctx, value);
    uint32_t count = array ? array->u.array.count : 0;
    if (!count || count > MOST_ELEMENTS || array->is_prototype)
        return false;
    JSShape *shape = rh_frozen_array_shape(ctx, count);
    JSProperty *properties = shape ? js_malloc_rt(rt, (count + 1) * sizeof(JSProperty)) : NULL;
    if (!properties) {
        js_free_shape_null(rt, shape);
        return false;
    }
    properties[0].u.value = js_int32((int32_t)count);
    memcpy(properties + 1, array->u.array.u.values, count * sizeof(JSValue));
    js_free_rt(rt, array->u.array.u.values);
    js_free_rt(rt, array->prop);
    js_free_shape(rt, array->shape);
    memset(&array->u.array, 0, sizeof(array->u.array));
    array->shape = shape;
    array->prop = properties;
    array->fast_array = false;
    array->extensible = false;
    return true;
}
