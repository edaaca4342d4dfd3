/* Reads the numbers that need no long arithmetic. */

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

/* Reads digits with an optional minus sign and fraction, and returns where they end. Returns NULL
 * if anything follows that could belong to a number, or if there are too many. Up to that many, the
 * digits and the power of ten are exact doubles, so one division rounds correctly (Clinger, "How to
 * Read Floating Point Numbers Accurately"). */
static force_inline const char *rh_read_short_decimal(const char *text, double *number)
{
    enum {
        MOST_DIGITS = 15,
    };
    bool is_negative = *text == '-';
    const char *start = text + is_negative;
    const char *next = start;
    uint64_t digits = 0;
    int places = 0;
    while (is_digit(*next))
        digits = digits * 10 + (uint64_t)(*next++ - '0');
    ptrdiff_t whole_count = next - start;
    if (*next == '.' && is_digit(next[1])) {
        for (next++; is_digit(*next); places++)
            digits = digits * 10 + (uint64_t)(*next++ - '0');
    }
    bool is_letter = (*next | ('a' - 'A')) >= 'a' && (*next | ('a' - 'A')) <= 'z';
    if (!whole_count || whole_count + places > MOST_DIGITS || is_letter || *next == '.')
        return NULL;
    double size = (double)(int64_t)digits;
    if (places)
        size /= (double)(int64_t)rh_power_of_ten(places);
    *number = is_negative ? -size : size;
    return next;
}

static JSValue js_atof(JSContext *ctx, const char *text, const char **end, int radix, int flags)
{
    double number;
    bool is_decimal = (radix == 0 || radix == 10) && !(flags & ~ATOD_ACCEPT_BIN_OCT);
    const char *after = is_decimal ? rh_read_short_decimal(text, &number) : NULL;
    if (!after)
        return stock_js_atof(ctx, text, end, radix, flags);
    if (end)
        *end = after;
    return js_number(number);
}
