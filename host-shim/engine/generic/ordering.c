/* The order of two borrowed values that need no converting: numbers, flat strings or BigInts. */

static force_inline int32_t rh_order_texts(JSString *left, JSString *right)
{
    int difference = left->len && right->len ? string_get(left, 0) - string_get(right, 0) : 0;
    if (!difference)
        difference = js_string_compare(left, right);
    return (difference > 0) - (difference < 0);
}

static force_inline int32_t rh_order_bigints(JSValueConst left, JSValueConst right)
{
    bool is_left_long = JS_VALUE_GET_TAG(left) == JS_TAG_BIG_INT;
    bool is_right_long = JS_VALUE_GET_TAG(right) == JS_TAG_BIG_INT;
    JSBigIntBuf buffers[2];
    /* It only compares, and uses no context. */
    return js_bigint_cmp(
        NULL, is_left_long ? JS_VALUE_GET_PTR(left) : js_bigint_set_short(&buffers[0], left),
        is_right_long ? JS_VALUE_GET_PTR(right) : js_bigint_set_short(&buffers[1], right));
}

/* NaN for anything that is not a number. */
static force_inline double rh_number_or_nan(JSValueConst value)
{
    if (JS_VALUE_GET_TAG(value) == JS_TAG_INT)
        return JS_VALUE_GET_INT(value);
    return JS_VALUE_GET_TAG(value) == JS_TAG_FLOAT64 ? JS_VALUE_GET_FLOAT64(value) : NAN;
}

static __attribute__((flatten)) int32_t rh_try_order(JSValue left, JSValue right)
{
    if (JS_VALUE_GET_TAG(left) == JS_TAG_STRING && JS_VALUE_GET_TAG(right) == JS_TAG_STRING)
        return rh_order_texts(JS_VALUE_GET_STRING(left), JS_VALUE_GET_STRING(right));
    if (JS_IsBigInt(left) && JS_IsBigInt(right))
        return rh_order_bigints(left, right);
    double a = rh_number_or_nan(left);
    double b = rh_number_or_nan(right);
    return isunordered(a, b) ? RH_NO_ORDER : (a > b) - (a < b);
}

static no_inline int js_relational_slow(JSContext *ctx, JSValue *sp, OPCodeEnum op)
{
    int32_t order = rh_try_order(sp[-2], sp[-1]);
    if (order == RH_NO_ORDER)
        return stock_js_relational_slow(ctx, sp, op);
    rh_release(ctx->rt, sp[-2]);
    rh_release(ctx->rt, sp[-1]);
    sp[-2] = js_bool(op == OP_lt    ? order < 0
                     : op == OP_lte ? order <= 0
                     : op == OP_gt  ? order > 0
                                    : order >= 0);
    return 0;
}
