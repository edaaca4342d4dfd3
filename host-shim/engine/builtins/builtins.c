/* The usual cases of some built-in functions. A shortcut returns true with the result, or false
 * having done nothing that script could notice. */

static inline bool rh_char_code_at(JSValue *result, JSValueConst string, JSValueConst index)
{
    if (JS_VALUE_GET_TAG(string) != JS_TAG_STRING || JS_VALUE_GET_TAG(index) != JS_TAG_INT ||
        (uint32_t)JS_VALUE_GET_INT(index) >= JS_VALUE_GET_STRING(string)->len)
        return false;
    *result = js_int32(string_get(JS_VALUE_GET_STRING(string), JS_VALUE_GET_INT(index)));
    return true;
}

/* For parseInt. Such a number is written without an exponent, and does not give minus zero. */
static inline bool rh_parse_number(JSValue *result, JSValueConst value, JSValueConst radix)
{
    if (!JS_IsNumber(value) || !(JS_IsUndefined(radix) || (JS_VALUE_GET_TAG(radix) == JS_TAG_INT &&
                                                           JS_VALUE_GET_INT(radix) == 10)))
        return false;
    double number = JS_VALUE_GET_TAG(value) == JS_TAG_INT ? JS_VALUE_GET_INT(value)
                                                          : JS_VALUE_GET_FLOAT64(value);
    if (!(number == 0 || (number >= 1e-3 && number <= INT32_MAX) ||
          (number <= -1 && number >= INT32_MIN)))
        return false;
    *result = js_int32((int32_t)number);
    return true;
}

static int rh_find_narrow_text(JSString *text, JSString *wanted, int from)
{
    const uint8_t *start = str8(text);
    const uint8_t *found = memmem(start + from, text->len - from, str8(wanted), wanted->len);
    return found ? (int)(found - start) : -1;
}

/* For indexOf and includes without a starting index. NULL unless the array is flat and has no
 * holes. */
static inline const JSObject *rh_array_to_search(JSValueConst receiver, int argc)
{
    const JSObject *array = rh_object_or_null(receiver);
    bool is_whole = array && array->class_id == JS_CLASS_ARRAY && array->fast_array &&
                    JS_VALUE_GET_TAG(array->prop[0].u.value) == JS_TAG_INT &&
                    (uint32_t)JS_VALUE_GET_INT(array->prop[0].u.value) == array->u.array.count;
    return is_whole && argc <= 1 ? array : NULL;
}

static int32_t rh_index_in_array(const JSObject *array, JSValueConst wanted)
{
    const JSValue *elements = array->u.array.u.values;
    for (uint32_t i = 0; i < array->u.array.count; i++) {
        if (JS_IsObject(wanted) ? elements[i].u.ptr == wanted.u.ptr && JS_IsObject(elements[i])
                                : rh_strict_equal(wanted, elements[i]))
            return (int32_t)i;
    }
    return -1;
}

static JSValue js_array_indexOf(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    const JSObject *array = rh_array_to_search(receiver, argc);
    return array ? js_int32(rh_index_in_array(array, argv[0]))
                 : stock_js_array_indexOf(ctx, receiver, argc, argv);
}

static JSValue js_array_includes(JSContext *ctx, JSValueConst receiver, int argc,
                                 JSValueConst *argv)
{
    const JSObject *array = rh_array_to_search(receiver, argc);
    /* Only this one finds a NaN. */
    return array && JS_VALUE_GET_TAG(argv[0]) != JS_TAG_FLOAT64
               ? js_bool(rh_index_in_array(array, argv[0]) >= 0)
               : stock_js_array_includes(ctx, receiver, argc, argv);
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

/* For arrays and arguments objects, whose first property starts out as their length. */
static inline bool rh_length_is_count(JSObject *object)
{
    const JSShapeProperty *entry = get_shape_prop(object->shape);
    JSValue length = object->prop[0].u.value;
    return object->fast_array && entry->atom == JS_ATOM_length && rh_is_plain_data(entry) &&
           JS_VALUE_GET_TAG(length) == JS_TAG_INT &&
           (uint32_t)JS_VALUE_GET_INT(length) == object->u.array.count;
}

static inline bool rh_array_pop(JSValue *result, JSValueConst receiver)
{
    JSObject *array = rh_object_or_null(receiver);
    if (!array || array->class_id != JS_CLASS_ARRAY || !array->u.array.count ||
        !rh_length_is_count(array) || !(get_shape_prop(array->shape)->flags & JS_PROP_WRITABLE))
        return false;
    uint32_t count = --array->u.array.count;
    array->prop[0].u.value = js_int32((int32_t)count);
    rh_copy_value(result, &array->u.array.u.values[count]);
    return true;
}

static bool rh_apply(JSValue *result, JSContext *ctx, JSValueConst function, JSValueConst receiver,
                     JSValueConst list)
{
    enum {
        MOST_ARGUMENTS = 8,
    };
    JSObject *object = rh_object_or_null(list);
    bool is_mapped = object && object->class_id == JS_CLASS_MAPPED_ARGUMENTS;
    if (!object ||
        !(is_mapped || object->class_id == JS_CLASS_ARGUMENTS ||
          object->class_id == JS_CLASS_ARRAY) ||
        object->u.array.count > MOST_ARGUMENTS || !object->shape->prop_count ||
        !rh_length_is_count(object))
        return false;
    JSValue arguments[MOST_ARGUMENTS];
    uint32_t count = object->u.array.count;
    for (uint32_t i = 0; i < count; i++) {
        rh_copy_value(&arguments[i], is_mapped ? object->u.array.u.var_refs[i]->pvalue
                                               : &object->u.array.u.values[i]);
        js_dup(arguments[i]);
    }
    *result = JS_Call(ctx, function, receiver, (int)count, vc(arguments));
    for (uint32_t i = 0; i < count; i++)
        rh_release(ctx->rt, arguments[i]);
    return true;
}
