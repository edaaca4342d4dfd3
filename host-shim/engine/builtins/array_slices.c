/* slice and splice, for flat arrays and for those with holes. */

static JSValue rh_splice(JSContext *ctx, JSObject *array, uint32_t start, uint32_t removed_count,
                         const JSValue *added, uint32_t added_count)
{
    uint32_t count = array->u.array.count;
    uint32_t new_count = count - removed_count + added_count;
    if (!rh_reserve_elements(ctx, array, new_count))
        return JS_EXCEPTION;
    JSValue *removed = removed_count ? rh_allocate_values(ctx, removed_count) : NULL;
    if (removed_count && !removed)
        return JS_EXCEPTION;
    if (removed_count || added_count) {
        JSValue *place = array->u.array.u.values + start;
        if (removed)
            memcpy(removed, place, removed_count * sizeof(JSValue));
        memmove(place + added_count, place + removed_count,
                (count - start - removed_count) * sizeof(JSValue));
        rh_retain_values(place, added, added_count);
        rh_set_count(array, new_count);
    }
    return rh_array_around(ctx, removed, removed_count);
}

/* NULL unless parts of the receiver may be copied as blocks. Under a memory limit, only the
 * engine's steps keep a block from being mostly holes. */
static JSObject *rh_holey_array_to_copy(JSContext *ctx, JSValueConst receiver)
{
    JSObject *array = rh_object_or_null(receiver);
    bool is_plain = array && rh_has_holey_shape(ctx, array) && ctx->std_array_prototype &&
                    !ctx->rt->malloc_state.malloc_limit && rh_has_array_species(ctx, array);
    return is_plain ? array : NULL;
}

typedef struct rh_holey_part {
    JSValue *values; /* a block, which ends with an element; NULL if there are none */
    uint32_t extent;
    uint32_t element_count;
    uint32_t length;
} rh_holey_part;

/* Takes no references. Returns false, and throws nothing, if there is no memory. */
static bool rh_copy_holey_part(JSRuntime *rt, const JSObject *array, uint32_t start, uint32_t end,
                               rh_holey_part *part)
{
    uint32_t extent = max_uint32(min_uint32(end, array->u.array.u1.size), start) - start;
    while (extent && !rh_find_among_holes(array, start + extent - 1))
        extent--;
    JSValue *values = extent ? rh_take_block(rt, extent * sizeof(JSValue)) : NULL;
    *part = (rh_holey_part){values, extent, 0, end - start};
    for (uint32_t i = 0; values && i < extent; i++) {
        rh_copy_value(&values[i], &array->u.array.u.values[start + i]);
        part->element_count += !JS_IsUninitialized(values[i]);
    }
    return values || !extent;
}

/* Takes over the block and its elements. */
static JSValue rh_array_around_part(JSContext *ctx, const rh_holey_part *part)
{
    JSValue result = rh_array_around(ctx, part->values, part->extent);
    JSObject *array = rh_object_or_null(result);
    if (!array)
        return result;
    array->prop[0].u.value = js_int32((int32_t)part->length);
    if (part->element_count < part->extent) {
        rh_make_holey(ctx, array);
        array->u.array.element_count = part->element_count;
    }
    return result;
}

static no_inline bool rh_slice_among_holes(JSValue *result, JSContext *ctx, JSValueConst receiver,
                                           JSValueConst from, JSValueConst to)
{
    const JSObject *array = rh_holey_array_to_copy(ctx, receiver);
    uint32_t start;
    uint32_t end;
    rh_holey_part part;
    if (!array || !rh_read_range(from, to, rh_holey_length(array), &start, &end) ||
        !rh_copy_holey_part(ctx->rt, array, start, end, &part))
        return false;
    for (uint32_t i = 0; i < part.extent; i++)
        js_dup(part.values[i]);
    *result = rh_array_around_part(ctx, &part);
    return true;
}

/* A splice that adds nothing. Moving an element into a hole defines one, which takes an array that
 * is extensible. */
static no_inline bool rh_remove_among_holes(JSValue *result, JSContext *ctx, JSValueConst receiver,
                                            JSValueConst from, JSValueConst wanted)
{
    JSObject *array = rh_holey_array_to_copy(ctx, receiver);
    uint32_t start;
    if (!array || !array->extensible || JS_VALUE_GET_TAG(wanted) != JS_TAG_INT ||
        !rh_read_position(from, rh_holey_length(array), 0, &start))
        return false;
    uint32_t length = rh_holey_length(array);
    uint32_t count = min_uint32((uint32_t)max_int(JS_VALUE_GET_INT(wanted), 0), length - start);
    rh_holey_part part;
    if (!rh_copy_holey_part(ctx->rt, array, start, start + count, &part))
        return false;
    JSValue *values = array->u.array.u.values;
    uint32_t extent = min_uint32(array->u.array.u1.size, length);
    uint32_t to = min_uint32(start, extent);
    uint32_t rest = min_uint32(start + count, extent);
    memmove(values + to, values + rest, (extent - rest) * sizeof(JSValue));
    rh_write_holes(values, extent - (rest - to), extent);
    array->u.array.element_count -= part.element_count;
    array->prop[0].u.value = js_int32((int32_t)(length - count));
    rh_flatten_if_full(ctx, array);
    *result = rh_array_around_part(ctx, &part);
    return true;
}

static JSValue js_array_slice(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                              int is_splice)
{
    JSObject *array = rh_whole_array(receiver);
    if (!array && !is_splice) {
        RH_TRY_SHORTCUT(rh_slice_array_like, ctx, receiver, argv[0], argv[1]);
        RH_TRY_SHORTCUT(rh_slice_among_holes, ctx, receiver, argv[0], argv[1]);
    }
    if (!array && is_splice && argc == 2)
        RH_TRY_SHORTCUT(rh_remove_among_holes, ctx, receiver, argv[0], argv[1]);
    uint32_t count = array ? array->u.array.count : 0;
    uint32_t start;
    uint32_t end;
    if (!array || !rh_read_position(argv[0], count, 0, &start) || !rh_has_array_species(ctx, array))
        return stock_js_array_slice(ctx, receiver, argc, argv, is_splice);
    if (!is_splice && rh_read_position(argv[1], count, count, &end))
        return rh_copy_elements(ctx, array, start, end);
    if (is_splice && argc == 1 && rh_may_be_resized(ctx, array))
        return rh_splice(ctx, array, start, count - start, NULL, 0);
    if (is_splice && argc >= 2 && JS_VALUE_GET_TAG(argv[1]) == JS_TAG_INT &&
        rh_may_be_resized(ctx, array)) {
        uint32_t wanted = (uint32_t)max_int(JS_VALUE_GET_INT(argv[1]), 0);
        return rh_splice(ctx, array, start, min_uint32(wanted, count - start), argv + 2,
                         (uint32_t)argc - 2);
    }
    return stock_js_array_slice(ctx, receiver, argc, argv, is_splice);
}
