/* The truth and the equality of borrowed values, which take no script. */

static int32_t rh_truth(JSValue value)
{
    if (JS_VALUE_GET_TAG(value) == JS_TAG_OBJECT)
        return !JS_VALUE_GET_OBJ(value)->is_HTMLDDA;
    /* The count cannot reach zero, so no context is needed to free anything. */
    switch (JS_VALUE_GET_TAG(value)) {
    case JS_TAG_STRING:
        return JS_VALUE_GET_STRING(value)->len != 0;
    case JS_TAG_STRING_ROPE:
        return JS_VALUE_GET_STRING_ROPE(value)->len != 0;
    case JS_TAG_SYMBOL:
        return true;
    case JS_TAG_FLOAT64:
        return fabs(JS_VALUE_GET_FLOAT64(value)) > 0;
    case JS_TAG_BIG_INT: {
        const JSBigInt *number = JS_VALUE_GET_PTR(value);
        js_limb_t bits = 0;
        for (uint32_t i = 0; i < number->len; i++)
            bits |= number->tab[i];
        return bits != 0;
    }
    default:
        return JS_ToBoolFree(NULL, value) != 0;
    }
}

static inline int32_t rh_strict_equal(JSValue left, JSValue right)
{
    if (JS_VALUE_GET_TAG(left) == JS_TAG_STRING && JS_VALUE_GET_TAG(right) == JS_TAG_STRING) {
        JSString *a = JS_VALUE_GET_STRING(left);
        JSString *b = JS_VALUE_GET_STRING(right);
        if (a == b || a->len != b->len)
            return a == b;
        return !a->len ||
               (string_get(a, 0) == string_get(b, 0) && (a->len == 1 || js_string_eq(a, b)));
    }
    if (JS_VALUE_GET_TAG(left) == JS_TAG_INT && JS_VALUE_GET_TAG(right) == JS_TAG_INT)
        return left.u.int32 == right.u.int32;
    if (JS_VALUE_GET_TAG(left) == JS_TAG_BOOL)
        return JS_VALUE_GET_TAG(right) == JS_TAG_BOOL && left.u.int32 == right.u.int32;
    if (JS_VALUE_GET_TAG(left) == JS_TAG_OBJECT)
        return JS_VALUE_GET_TAG(right) == JS_TAG_OBJECT && left.u.ptr == right.u.ptr;
    return js_strict_eq(NULL, left, right); /* which only compares, and uses no context */
}

/* Of an int and a flat string, which is most often an index or a name. -1 if it is neither. */
static int32_t rh_try_equal_to_text(int32_t number, JSString *text)
{
    uint32_t index;
    if (is_num_string(&index, text))
        return (int64_t)index == number;
    /* In this range no character is a digit, a sign or a space, and "Infinity" is no int. */
    int first = text->len ? string_get(text, 0) : 0;
    return first > '9' && first <= '~' ? 0 : -1;
}

static int32_t rh_try_equal(JSValue left, JSValue right, rh_instruction *instruction)
{
    const uint32_t nullish = RH_TYPE_BIT(NULL) | RH_TYPE_BIT(UNDEFINED);
    const uint32_t numbers = RH_TYPE_BIT(INT) | RH_TYPE_BIT(FLOAT);
    const uint32_t strings = RH_TYPE_BIT(STRING) | RH_TYPE_BIT(ROPE);
    uint32_t types = rh_type_bit(left) | rh_type_bit(right);
    instruction->seen |= types;
    if (!(types & (types - 1)) || !(types & ~numbers) || !(types & ~strings))
        return rh_strict_equal(left, right);
    if (instruction->opcode == RH_OP_STRICT_EQUAL)
        return types & (nullish | strings | numbers) ? false : rh_strict_equal(left, right);
    if (types == (RH_TYPE_BIT(INT) | RH_TYPE_BIT(STRING)))
        return JS_IsString(left) ? rh_try_equal_to_text(right.u.int32, JS_VALUE_GET_STRING(left))
                                 : rh_try_equal_to_text(left.u.int32, JS_VALUE_GET_STRING(right));
    if (!(types & nullish))
        return -1;
    JSObject *object = rh_object_or_null(JS_IsObject(left) ? left : right);
    return object ? object->is_HTMLDDA : !(types & ~nullish);
}
