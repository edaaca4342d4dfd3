/* Percent-encoding: writes into a string of the final size, and gives back one that would not
 * change. Text that is in error is left to the engine. */

enum {
    RH_ESCAPE_LENGTH = 3,
};

static force_inline bool rh_stays_in_uri(uint32_t unit, bool is_component)
{
    enum {
        ALWAYS = 2,
        OUTSIDE_COMPONENTS = 1,
    };
    /* clang-format off */
    static const uint8_t freedom[INT8_MAX + 1] = {
        ['0' ... '9'] = ALWAYS, ['A' ... 'Z'] = ALWAYS, ['a' ... 'z'] = ALWAYS,
        ['-'] = ALWAYS, ['_'] = ALWAYS, ['.'] = ALWAYS, ['!'] = ALWAYS, ['~'] = ALWAYS,
        ['*'] = ALWAYS, ['\''] = ALWAYS, ['('] = ALWAYS, [')'] = ALWAYS,
        [';'] = OUTSIDE_COMPONENTS, ['/'] = OUTSIDE_COMPONENTS, ['?'] = OUTSIDE_COMPONENTS,
        [':'] = OUTSIDE_COMPONENTS, ['@'] = OUTSIDE_COMPONENTS, ['&'] = OUTSIDE_COMPONENTS,
        ['='] = OUTSIDE_COMPONENTS, ['+'] = OUTSIDE_COMPONENTS, ['$'] = OUTSIDE_COMPONENTS,
        [','] = OUTSIDE_COMPONENTS, ['#'] = OUTSIDE_COMPONENTS,
    };
    /* clang-format on */
    return unit <= INT8_MAX && freedom[unit] > is_component;
}

/* Only measures if `to` is NULL. Returns -1 at a lone surrogate. */
static force_inline int64_t rh_encode_uri(uint8_t *to, JSString *text, bool is_component)
{
    const uint8_t *narrow = text->is_wide_char ? NULL : str8(text);
    const uint16_t *wide = narrow ? NULL : str16(text);
    int64_t length = 0;
    for (int i = 0, count = text->len; i < count;) {
        uint32_t code_point = narrow ? narrow[i++] : wide[i++];
        if (rh_stays_in_uri(code_point, is_component)) {
            if (to)
                to[length] = (uint8_t)code_point;
            length++;
            continue;
        }
        if (is_hi_surrogate(code_point) && i < count && is_lo_surrogate(wide[i]))
            code_point = from_surrogate(code_point, wide[i++]);
        if (is_surrogate(code_point))
            return -1;
        uint8_t bytes[UTF8_CHAR_LEN_MAX] = {(uint8_t)code_point};
        size_t byte_count = code_point <= INT8_MAX ? 1 : utf8_encode(bytes, code_point);
        for (size_t j = 0; to && j < byte_count; j++) {
            uint8_t *escape = to + length + RH_ESCAPE_LENGTH * j;
            escape[0] = '%';
            escape[1] = (uint8_t) "0123456789ABCDEF"[bytes[j] >> 4];
            escape[2] = (uint8_t) "0123456789ABCDEF"[bytes[j] & 15];
        }
        length += RH_ESCAPE_LENGTH * (int64_t)byte_count;
    }
    return length;
}

static JSValue js_global_encodeURI(JSContext *ctx, JSValueConst receiver, int argc,
                                   JSValueConst *argv, int is_component)
{
    JSString *text = rh_borrow_text(ctx, argv[0]);
    int64_t length = text ? rh_encode_uri(NULL, text, is_component) : -1;
    if (text && length == text->len)
        return js_dup(rh_string_value(text));
    JSString *encoded = length > 0 && length <= JS_STRING_LEN_MAX
                            ? rh_new_text(ctx->rt, (uint32_t)length, false)
                            : NULL;
    if (!encoded)
        return stock_js_global_encodeURI(ctx, receiver, argc, argv, is_component);
    rh_encode_uri((uint8_t *)(encoded + 1), text, is_component);
    return rh_string_value(encoded);
}

static JSValue js_global_decodeURI(JSContext *ctx, JSValueConst receiver, int argc,
                                   JSValueConst *argv, int is_component)
{
    JSString *text = rh_flat_or_null(argv[0]);
    return text && !text->is_wide_char && !memchr(str8(text), '%', text->len)
               ? js_dup(argv[0])
               : stock_js_global_decodeURI(ctx, receiver, argc, argv, is_component);
}

/* For narrow text. Only measures if `to` is NULL. Returns -1 at what may be a wide character. */
static force_inline int32_t rh_unescape(uint8_t *to, const uint8_t *next, const uint8_t *end)
{
    int32_t length = 0;
    for (; next < end; length++) {
        int byte = *next++;
        if (byte == '%' && end - next >= 2) {
            int high = from_hex(next[0]);
            int low = from_hex(next[1]);
            if (next[0] == 'u')
                return -1;
            if (high >= 0 && low >= 0) {
                byte = high << 4 | low;
                next += 2;
            }
        }
        if (to)
            to[length] = (uint8_t)byte;
    }
    return length;
}

static JSValue js_global_unescape(JSContext *ctx, JSValueConst receiver, int argc,
                                  JSValueConst *argv)
{
    JSString *text = rh_flat_or_null(argv[0]);
    if (!text || text->is_wide_char)
        return stock_js_global_unescape(ctx, receiver, argc, argv);
    const uint8_t *bytes = str8(text);
    int32_t length = rh_unescape(NULL, bytes, bytes + text->len);
    if (length == text->len)
        return js_dup(argv[0]);
    JSString *plain = length > 0 ? rh_new_text(ctx->rt, (uint32_t)length, false) : NULL;
    if (!plain)
        return stock_js_global_unescape(ctx, receiver, argc, argv);
    rh_unescape((uint8_t *)(plain + 1), bytes, bytes + text->len);
    return rh_string_value(plain);
}
