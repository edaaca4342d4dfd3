/* Takes characters and parts from strings, and changes their case. */

static force_inline JSValue rh_narrow_value(JSContext *ctx, const void *characters, uint32_t length)
{
    JSString *text = rh_new_text(ctx->rt, length, false);
    if (unlikely(!text))
        return JS_ThrowOutOfMemory(ctx);
    rh_copy_bytes((uint8_t *)(text + 1), characters, length);
    return rh_string_value(text);
}

static JSValue js_new_string8_len(JSContext *ctx, const char *characters, int length)
{
    return rh_narrow_value(ctx, characters, (uint32_t)length);
}

static JSValue js_new_string_char(JSContext *ctx, uint16_t code_unit)
{
    JSString *text = rh_new_character(ctx, code_unit);
    return likely(text) ? rh_string_value(text) : JS_ThrowOutOfMemory(ctx);
}

static inline bool rh_char_code_at(JSValue *result, JSValueConst string, JSValueConst index)
{
    if (JS_VALUE_GET_TAG(string) != JS_TAG_STRING || JS_VALUE_GET_TAG(index) != JS_TAG_INT ||
        (uint32_t)JS_VALUE_GET_INT(index) >= JS_VALUE_GET_STRING(string)->len)
        return false;
    *result = js_int32(string_get(JS_VALUE_GET_STRING(string), JS_VALUE_GET_INT(index)));
    return true;
}

static JSValue js_string_codePointAt(JSContext *ctx, JSValueConst receiver, int argc,
                                     JSValueConst *argv)
{
    JSString *text = rh_text_or_null(receiver);
    if (!text || JS_VALUE_GET_TAG(argv[0]) != JS_TAG_INT ||
        (uint32_t)JS_VALUE_GET_INT(argv[0]) >= text->len)
        return stock_js_string_codePointAt(ctx, receiver, argc, argv);
    int index = JS_VALUE_GET_INT(argv[0]);
    return js_int32(text->is_wide_char ? string_getc(text, &index) : str8(text)[index]);
}

/* A short part of a wide string, which is narrow if it can be, as most are. */
static no_inline JSValue rh_copy_wide_part(JSContext *ctx, const uint16_t *units, uint32_t length)
{
    enum {
        UNITS_IN_WORD = 4,
    };
    JSString *part = rh_new_text(ctx->rt, length, false);
    if (unlikely(!part))
        return JS_ThrowOutOfMemory(ctx);
    uint8_t *bytes = (uint8_t *)(part + 1);
    uint16_t all_bits = 0;
    uint32_t i = 0;
    for (; i + UNITS_IN_WORD <= length; i += UNITS_IN_WORD) {
        uint64_t word = get_u64((const uint8_t *)(units + i));
        all_bits |= (uint16_t)(word | word >> 16 | word >> 32 | word >> 48);
        word |= word >> 8;
        put_u32(bytes + i, (uint32_t)((word & 0xffff) | (word >> 16 & 0xffff0000)));
    }
    for (; i < length; i++) {
        all_bits |= units[i];
        bytes[i] = (uint8_t)units[i];
    }
    if (likely(all_bits <= UINT8_MAX))
        return rh_string_value(part);
    js_free_string(ctx->rt, part);
    return js_new_string16_len(ctx, units, (int)length);
}

static force_inline JSValue rh_part_of_text(JSContext *ctx, JSString *text, uint32_t start,
                                            uint32_t end)
{
    uint32_t length = end - start;
    if (length == 1)
        return js_new_string_char(ctx, (uint16_t)string_get(text, (int)start));
    if (!length || length == text->len ||
        length > (uint32_t)JS_STRING_SLICE_LEN_MAX >> text->is_wide_char)
        return js_sub_string(ctx, text, (int)start, (int)end);
    return text->is_wide_char ? rh_copy_wide_part(ctx, str16(text) + start, length)
                              : rh_narrow_value(ctx, str8(text) + start, length);
}

static JSValue js_string_slice(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    JSString *text = rh_borrow_text(ctx, receiver);
    uint32_t start;
    uint32_t end;
    return text && rh_read_position(argv[0], text->len, 0, &start) &&
                   rh_read_position(argv[1], text->len, text->len, &end)
               ? rh_part_of_text(ctx, text, start, max_uint32(start, end))
               : stock_js_string_slice(ctx, receiver, argc, argv);
}

static JSValue js_string_substring(JSContext *ctx, JSValueConst receiver, int argc,
                                   JSValueConst *argv)
{
    JSString *text = rh_borrow_text(ctx, receiver);
    int one;
    int other;
    return text && rh_read_clamped(argv[0], text->len, 0, &one) &&
                   rh_read_clamped(argv[1], text->len, text->len, &other)
               ? rh_part_of_text(ctx, text, (uint32_t)min_int(one, other),
                                 (uint32_t)max_int(one, other))
               : stock_js_string_substring(ctx, receiver, argc, argv);
}

static force_inline bool rh_is_space(int code_unit)
{
    return code_unit < 0x80 ? code_unit == ' ' || (code_unit >= '\t' && code_unit <= '\r')
                            : lre_is_space(code_unit);
}

static JSValue js_string_trim(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                              int sides)
{
    enum {
        START = 1,
        END = 2
    };
    JSString *text = rh_flat_or_null(receiver);
    if (!text)
        return stock_js_string_trim(ctx, receiver, argc, argv, sides);
    int start = 0;
    int end = text->len;
    while ((sides & START) && start < end && rh_is_space(string_get(text, start)))
        start++;
    while ((sides & END) && start < end && rh_is_space(string_get(text, end - 1)))
        end--;
    return rh_part_of_text(ctx, text, (uint32_t)start, (uint32_t)end);
}

/* Text outside ASCII is left to the engine's tables. */
static JSValue js_string_toLowerCase(JSContext *ctx, JSValueConst receiver, int argc,
                                     JSValueConst *argv, int to_lower)
{
    enum {
        LETTER_COUNT = 26,
        CASE_BIT = 'a' - 'A'
    };
    JSString *text = rh_flat_or_null(receiver);
    if (!text || text->is_wide_char)
        return stock_js_string_toLowerCase(ctx, receiver, argc, argv, to_lower);
    const uint8_t *from = str8(text);
    uint32_t length = text->len;
    uint8_t first_letter = to_lower ? 'A' : 'a';
    uint8_t all_bits = 0;
    bool changes = false;
    for (uint32_t i = 0; i < length; i++) {
        all_bits |= from[i];
        changes |= (uint8_t)(from[i] - first_letter) < LETTER_COUNT;
    }
    if (all_bits < 0x80 && !changes)
        return js_dup(receiver);
    JSString *changed = all_bits < 0x80 ? rh_new_text(ctx->rt, length, false) : NULL;
    if (!changed)
        return stock_js_string_toLowerCase(ctx, receiver, argc, argv, to_lower);
    uint8_t *to = (uint8_t *)(changed + 1);
    for (uint32_t i = 0; i < length; i++)
        to[i] = from[i] ^ ((uint8_t)(from[i] - first_letter) < LETTER_COUNT ? CASE_BIT : 0);
    return rh_string_value(changed);
}
