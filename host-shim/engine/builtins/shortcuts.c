/* The usual cases of small builtins, for optimized code to call with no frame. rh_callee.shortcut
 * says what they may do, and assume/known_builtins.c which builtin each stands for. */

#define RH_SHORTCUT(name, receiver)                                               \
    static JSValue rh_shortcut_##name(                                            \
        __attribute__((unused)) JSContext *ctx, __attribute__((unused)) receiver, \
        __attribute__((unused)) JSValueConst first, __attribute__((unused)) JSValueConst second)

RH_SHORTCUT(is_array, void *receiver)
{
    const JSObject *object = rh_object_or_null(first);
    if (object && object->class_id == JS_CLASS_PROXY)
        return JS_EXCEPTION;
    return js_bool(object && object->class_id == JS_CLASS_ARRAY);
}

RH_SHORTCUT(same_value, void *receiver)
{
    return js_bool(js_same_value(ctx, first, second));
}

RH_SHORTCUT(prototype_of, void *receiver)
{
    const JSObject *object = rh_object_or_null(first);
    if (!object || object->class_id == JS_CLASS_PROXY)
        return JS_EXCEPTION;
    return object->shape->proto ? js_dup(rh_object_value(object->shape->proto)) : JS_NULL;
}

RH_SHORTCUT(has_own, void *receiver)
{
    JSValue result;
    return rh_has_own_property(&result, ctx, first, second) ? result : JS_EXCEPTION;
}

RH_SHORTCUT(has_own_property, JSObject *object)
{
    return rh_shortcut_has_own(ctx, NULL, rh_object_value(object), first);
}

RH_SHORTCUT(is_frozen, void *receiver)
{
    int answer = rh_is_fixed(ctx, first, true);
    return answer < 0 ? JS_EXCEPTION : js_bool(answer);
}

RH_SHORTCUT(is_nan, void *receiver)
{
    return js_bool(JS_IsNumber(first) && isnan(rh_number_or_nan(first)));
}

RH_SHORTCUT(is_finite, void *receiver)
{
    return js_bool(isfinite(rh_number_or_nan(first)));
}

RH_SHORTCUT(is_integer, void *receiver)
{
    double number = rh_number_or_nan(first);
    return js_bool(fabs(number) < 0x1p53 ? number == (double)(int64_t)number : isfinite(number));
}

RH_SHORTCUT(is_safe_integer, void *receiver)
{
    double number = rh_number_or_nan(first);
    return js_bool(fabs(number) < 0x1p53 && number == (double)(int64_t)number);
}

RH_SHORTCUT(clz32, void *receiver)
{
    if (!JS_IsNumber(first))
        return JS_EXCEPTION;
    uint32_t bits = JS_VALUE_GET_TAG(first) == JS_TAG_INT
                        ? (uint32_t)JS_VALUE_GET_INT(first)
                        : rh_to_int32(JS_VALUE_GET_FLOAT64(first));
    return js_int32(bits ? clz32(bits) : 32);
}

/* A missing argument would look like one that is undefined, and is not. */
RH_SHORTCUT(hypot, void *receiver)
{
    if (!JS_IsNumber(first) || !JS_IsNumber(second))
        return JS_EXCEPTION;
    return js_float64(hypot(rh_number_or_nan(first), rh_number_or_nan(second)));
}

static force_inline JSValue rh_search_collection(JSContext *ctx, JSObject *object,
                                                 JSClassID class_id, JSValueConst key,
                                                 bool wants_value)
{
    if (object->class_id != class_id)
        return JS_EXCEPTION;
    const JSMapRecord *record = map_find_record(ctx, object->u.map_state, key);
    if (!wants_value)
        return js_bool(record);
    return record ? js_dup(record->value) : JS_UNDEFINED;
}

RH_SHORTCUT(set_has, JSObject *set)
{
    return rh_search_collection(ctx, set, JS_CLASS_SET, first, false);
}

RH_SHORTCUT(weak_set_has, JSObject *set)
{
    return rh_search_collection(ctx, set, JS_CLASS_WEAKSET, first, false);
}

RH_SHORTCUT(weak_map_has, JSObject *map)
{
    return rh_search_collection(ctx, map, JS_CLASS_WEAKMAP, first, false);
}

RH_SHORTCUT(weak_map_get, JSObject *map)
{
    return rh_search_collection(ctx, map, JS_CLASS_WEAKMAP, first, true);
}

static force_inline JSValue rh_size_of_collection(const JSObject *object, JSClassID class_id)
{
    return object->class_id == class_id && object->u.map_state->record_count <= INT32_MAX
               ? js_int32((int32_t)object->u.map_state->record_count)
               : JS_EXCEPTION;
}

RH_SHORTCUT(map_size, JSObject *map)
{
    return rh_size_of_collection(map, JS_CLASS_MAP);
}

RH_SHORTCUT(set_size, JSObject *set)
{
    return rh_size_of_collection(set, JS_CLASS_SET);
}

/* The index that `at` means, which is out of range as an unsigned number if it was before. */
static force_inline uint32_t rh_index_for_at(JSValueConst argument, uint32_t length)
{
    int32_t index = JS_VALUE_GET_INT(argument);
    return (uint32_t)index + (index < 0 ? length : 0);
}

RH_SHORTCUT(array_at, JSObject *object)
{
    const JSObject *array = rh_whole_array(rh_object_value(object));
    if (!array || JS_VALUE_GET_TAG(first) != JS_TAG_INT)
        return JS_EXCEPTION;
    uint32_t index = rh_index_for_at(first, array->u.array.count);
    return index < array->u.array.count ? js_dup(array->u.array.u.values[index]) : JS_UNDEFINED;
}

RH_SHORTCUT(array_index_of, JSObject *object)
{
    const JSObject *array = rh_whole_array(rh_object_value(object));
    uint32_t start;
    return array && rh_read_position(second, array->u.array.count, 0, &start)
               ? js_int32(rh_index_in_array(array, start, first))
               : JS_EXCEPTION;
}

RH_SHORTCUT(array_includes, JSObject *object)
{
    JSValue index = rh_shortcut_array_index_of(ctx, object, first, second);
    /* Only this one finds a NaN. */
    if (JS_IsException(index) || (JS_IsNumber(first) && isnan(rh_number_or_nan(first))))
        return JS_EXCEPTION;
    return js_bool(JS_VALUE_GET_INT(index) >= 0);
}

RH_SHORTCUT(code_point_at, JSString *text)
{
    int index = JS_VALUE_GET_INT(first);
    if (JS_VALUE_GET_TAG(first) != JS_TAG_INT || (uint32_t)index >= text->len)
        return JS_EXCEPTION;
    return js_int32(text->is_wide_char ? string_getc(text, &index) : str8(text)[index]);
}

RH_SHORTCUT(text_index_of, JSString *text)
{
    JSString *wanted = rh_flat_or_null(first);
    int from;
    return wanted && rh_read_clamped(second, text->len, 0, &from)
               ? js_int32(string_indexof(text, wanted, from))
               : JS_EXCEPTION;
}

RH_SHORTCUT(text_includes, JSString *text)
{
    JSValue index = rh_shortcut_text_index_of(ctx, text, first, second);
    return JS_IsException(index) ? index : js_bool(JS_VALUE_GET_INT(index) >= 0);
}

RH_SHORTCUT(starts_with, JSString *text)
{
    JSString *wanted = rh_flat_or_null(first);
    int start;
    if (!wanted || !rh_read_clamped(second, text->len, 0, &start))
        return JS_EXCEPTION;
    return js_bool(start <= text->len - wanted->len && rh_has_text_at(text, start, wanted));
}

RH_SHORTCUT(ends_with, JSString *text)
{
    JSString *wanted = rh_flat_or_null(first);
    int end;
    if (!wanted || !rh_read_clamped(second, text->len, text->len, &end))
        return JS_EXCEPTION;
    return js_bool(end >= wanted->len && rh_has_text_at(text, end - wanted->len, wanted));
}

RH_SHORTCUT(slice, JSString *text)
{
    uint32_t start;
    uint32_t end;
    if (!rh_read_position(first, text->len, 0, &start) ||
        !rh_read_position(second, text->len, text->len, &end))
        return JS_EXCEPTION;
    return RH_QUIETLY(ctx->rt, rh_part_of_text(ctx, text, start, max_uint32(start, end)));
}

RH_SHORTCUT(substring, JSString *text)
{
    int one;
    int other;
    if (!rh_read_clamped(first, text->len, 0, &one) ||
        !rh_read_clamped(second, text->len, text->len, &other))
        return JS_EXCEPTION;
    return RH_QUIETLY(ctx->rt, rh_part_of_text(ctx, text, (uint32_t)min_int(one, other),
                                               (uint32_t)max_int(one, other)));
}

RH_SHORTCUT(parse_int, void *receiver)
{
    JSValue result;
    return rh_parse_number(&result, first, second) ? result : JS_EXCEPTION;
}

/* The global functions convert what is no number. */
RH_SHORTCUT(global_is_nan, void *receiver)
{
    return JS_IsNumber(first) ? js_bool(isnan(rh_number_or_nan(first))) : JS_EXCEPTION;
}

RH_SHORTCUT(global_is_finite, void *receiver)
{
    return JS_IsNumber(first) ? js_bool(isfinite(rh_number_or_nan(first))) : JS_EXCEPTION;
}
