/* Adds and removes elements at an array's ends, in amortized constant time.
 *
 * shift and unshift move the start of the elements within their block, and so leave a gap before
 * them (see rh_leave_gap). An array's capacity counts from that start. */

enum {
    RH_MOST_MOVED_ELEMENTS = 8, /* for so few, a gap is not worth its slower freeing */
};

static force_inline JSObject *rh_array_to_shorten(JSValueConst receiver)
{
    JSObject *array = rh_whole_array(receiver);
    return array && array->u.array.count && (get_shape_prop(array->shape)->flags & JS_PROP_WRITABLE)
               ? array
               : NULL;
}

static inline bool rh_array_pop(JSValue *result, JSValueConst receiver)
{
    JSObject *array = rh_array_to_shorten(receiver);
    if (!array)
        return false;
    rh_set_count(array, array->u.array.count - 1);
    rh_copy_value(result, &array->u.array.u.values[array->u.array.count]);
    return true;
}

/* Moves no element. The value before the new start must be dead. */
static force_inline void rh_move_start(JSObject *array, int32_t distance)
{
    uint32_t gap = rh_gap_before(array->u.array.u.values) + (uint32_t)distance;
    array->u.array.u.values += distance;
    array->u.array.u1.size -= (uint32_t)distance;
    if (gap)
        rh_leave_gap(array->u.array.u.values, gap);
}

static JSValue js_array_pop(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                            int is_shift)
{
    JSObject *array = rh_array_to_shorten(receiver);
    JSValue element;
    if (!array && !is_shift)
        RH_TRY_SHORTCUT(rh_pop_among_holes, ctx, receiver);
    if (!array)
        return stock_js_array_pop(ctx, receiver, argc, argv, is_shift);
    JSValue *values = array->u.array.u.values;
    uint32_t count = array->u.array.count - 1;
    rh_copy_value(&element, &values[is_shift ? 0 : count]);
    rh_set_count(array, count);
    if (is_shift && count > RH_MOST_MOVED_ELEMENTS)
        rh_move_start(array, 1);
    else if (is_shift)
        memmove(values, values + 1, count * sizeof(JSValue));
    return element;
}

/* Closes the gap, which is enough if that makes room in proportion to the elements moved. */
static int expand_fast_array(JSContext *ctx, JSObject *array, uint32_t wanted)
{
    JSValue *values = array->u.array.u.values;
    uint32_t gap = values ? rh_gap_before(values) : 0;
    if (gap) {
        rh_move_start(array, -(int32_t)gap);
        memmove(values - gap, values, array->u.array.count * sizeof(JSValue));
        if (gap >= array->u.array.count / 2 && wanted <= array->u.array.u1.size)
            return 0;
    }
    return stock_expand_fast_array(ctx, array, wanted);
}

/* Returns false, and throws nothing, if there is no memory. */
static no_inline bool rh_open_gap(JSRuntime *rt, JSObject *array, uint32_t wanted)
{
    uint32_t count = array->u.array.count;
    uint32_t gap = wanted + count / 2;
    /* Room at the end is kept, or push and unshift would take turns to move everything. */
    uint32_t capacity = min_uint32(array->u.array.u1.size, 2 * count);
    uint64_t total = (uint64_t)gap + capacity;
    JSValue *block = total <= INT32_MAX ? js_malloc_rt(rt, total * sizeof(JSValue)) : NULL;
    if (!block)
        return false;
    memcpy(block + gap, array->u.array.u.values, count * sizeof(JSValue));
    js_free_rt(rt, array->u.array.u.values);
    array->u.array.u.values = block + gap;
    array->u.array.u1.size = capacity;
    rh_leave_gap(block + gap, gap);
    return true;
}

static no_inline JSValue rh_unshift(JSContext *ctx, JSValueConst receiver, int argc,
                                    JSValueConst *argv)
{
    JSObject *array = rh_whole_array(receiver);
    if (!array || !argc || !rh_takes_new_elements(ctx, array))
        return stock_js_array_push(ctx, receiver, argc, argv, true);
    uint32_t count = array->u.array.count;
    uint32_t added = (uint32_t)argc;
    if (count > RH_MOST_MOVED_ELEMENTS &&
        (rh_gap_before(array->u.array.u.values) >= added || rh_open_gap(ctx->rt, array, added))) {
        rh_move_start(array, -argc);
    } else {
        if (!rh_reserve_elements(ctx, array, count + added))
            return JS_EXCEPTION;
        memmove(array->u.array.u.values + added, array->u.array.u.values, count * sizeof(JSValue));
    }
    rh_retain_values(array->u.array.u.values, argv, added);
    rh_set_count(array, count + added);
    return js_int32((int32_t)(count + added));
}

static JSValue js_array_push(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                             int is_unshift)
{
    if (!is_unshift && argc == 1)
        RH_TRY_SHORTCUT(rh_push_among_holes, ctx, receiver, argv[0]);
    return is_unshift ? rh_unshift(ctx, receiver, argc, argv)
                      : stock_js_array_push(ctx, receiver, argc, argv, false);
}
