/* indexOf and includes on flat arrays, with a loop for each kind of value that is looked for. */

static int32_t rh_index_of_number(const JSValue *values, uint32_t index, uint32_t count,
                                  int32_t wanted)
{
    for (; index < count; index++) {
        int tag = JS_VALUE_GET_TAG(values[index]);
        if (likely(tag == JS_TAG_INT)
                ? JS_VALUE_GET_INT(values[index]) == wanted
                : tag == JS_TAG_FLOAT64 && JS_VALUE_GET_FLOAT64(values[index]) == wanted)
            return (int32_t)index;
    }
    return -1;
}

static int32_t rh_index_of_text(const JSValue *values, uint32_t index, uint32_t count,
                                JSString *wanted)
{
    uint32_t hash = rh_hash_text(wanted);
    for (; index < count; index++) {
        JSString *text = rh_flat_or_null(values[index]);
        if (text ? text->len == wanted->len && rh_hash_text(text) == hash &&
                       js_string_eq(text, wanted)
                 : rh_strict_equal(values[index], rh_string_value(wanted)))
            return (int32_t)index;
    }
    return -1;
}

static int32_t rh_index_in_array(const JSObject *array, uint32_t index, JSValueConst wanted)
{
    enum {
        /* Hashes stay with the strings, so only the first search pays for them. */
        LONGEST_HASHED = 32,
    };
    const JSValue *values = array->u.array.u.values;
    uint32_t count = array->u.array.count;
    JSString *text = rh_flat_or_null(wanted);
    if (JS_VALUE_GET_TAG(wanted) == JS_TAG_INT)
        return rh_index_of_number(values, index, count, JS_VALUE_GET_INT(wanted));
    if (text && text->len <= LONGEST_HASHED)
        return rh_index_of_text(values, index, count, text);
    for (; index < count; index++) {
        if (JS_IsObject(wanted) ? values[index].u.ptr == wanted.u.ptr && JS_IsObject(values[index])
                                : rh_strict_equal(wanted, values[index]))
            return (int32_t)index;
    }
    return -1;
}

static JSValue js_array_indexOf(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    const JSObject *array = rh_whole_array(receiver);
    uint32_t start;
    return array && rh_read_position(rh_argument(argc, argv, 1), array->u.array.count, 0, &start)
               ? js_int32(rh_index_in_array(array, start, argv[0]))
               : stock_js_array_indexOf(ctx, receiver, argc, argv);
}

static JSValue js_array_includes(JSContext *ctx, JSValueConst receiver, int argc,
                                 JSValueConst *argv)
{
    const JSObject *array = rh_whole_array(receiver);
    uint32_t start;
    /* Only this one finds a NaN. */
    return array && JS_VALUE_GET_TAG(argv[0]) != JS_TAG_FLOAT64 &&
                   rh_read_position(rh_argument(argc, argv, 1), array->u.array.count, 0, &start)
               ? js_bool(rh_index_in_array(array, start, argv[0]) >= 0)
               : stock_js_array_includes(ctx, receiver, argc, argv);
}
