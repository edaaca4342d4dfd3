/* Converts between strings and UTF-8 by whole runs of ASCII, as source text mostly is. */

enum {
    RH_SHORTEST_MIXED_TEXT = 64, /* the engine converts shorter text that is not all ASCII */
};

static force_inline size_t rh_count_ascii(const uint8_t *bytes, size_t size)
{
    size_t count = 0;
    while (count + sizeof(uint64_t) <= size &&
           !(get_u64(bytes + count) & UINT64_C(0x8080808080808080)))
        count += sizeof(uint64_t);
    while (count < size && bytes[count] < 0x80)
        count++;
    return count;
}

typedef uint8_t rh_narrow_run __attribute__((vector_size(8)));
typedef uint16_t rh_wide_run __attribute__((vector_size(16)));

static void rh_widen_ascii(uint16_t *to, const uint8_t *from, size_t count)
{
    size_t i = 0;
    for (rh_narrow_run narrow; i + sizeof(narrow) <= count; i += sizeof(narrow)) {
        memcpy(&narrow, from + i, sizeof(narrow));
        rh_wide_run wide = __builtin_convertvector(narrow, rh_wide_run);
        memcpy(to + i, &wide, sizeof(wide));
    }
    for (; i < count; i++)
        to[i] = from[i];
}

/* Copies the ASCII that the units start with, and returns how much that is. */
static size_t rh_narrow_ascii(uint8_t *to, const uint16_t *from, size_t count)
{
    size_t i = 0;
    for (rh_wide_run wide; i + sizeof(rh_narrow_run) <= count; i += sizeof(rh_narrow_run)) {
        memcpy(&wide, from + i, sizeof(wide));
        rh_byte_halves high_bits = (rh_byte_halves)(wide >> 7);
        if (high_bits[0] | high_bits[1])
            break;
        rh_narrow_run narrow = __builtin_convertvector(wide, rh_narrow_run);
        memcpy(to + i, &narrow, sizeof(narrow));
    }
    for (; i < count && from[i] < 0x80; i++)
        to[i] = (uint8_t)from[i];
    return i;
}

/* In units of UTF-16. A malformed byte stands for U+FFFD. */
static size_t rh_measure_utf8(const uint8_t *at, const uint8_t *end, bool *is_wide)
{
    size_t length = 0;
    while (at < end) {
        size_t run = *at < 0x80 ? rh_count_ascii(at, (size_t)(end - at)) : 0;
        uint32_t code = run ? 0 : utf8_decode_len(at, (size_t)(end - at), &at);
        at += run;
        length += run ? run : 1 + (code > 0xffff);
        *is_wide |= code > 0xff;
    }
    return length;
}

/* The bytes may be shared with another thread, and so no longer be what was measured. */
static void rh_decode_utf8_into(JSString *text, const uint8_t *at, const uint8_t *end)
{
    size_t length = 0;
    while (at < end && length < text->len) {
        size_t most = (size_t)min_int64(end - at, (int64_t)(text->len - length));
        size_t run = *at < 0x80 ? rh_count_ascii(at, most) : 0;
        if (run) {
            if (text->is_wide_char)
                rh_widen_ascii(str16(text) + length, at, run);
            else
                memcpy(str8(text) + length, at, run);
            at += run;
            length += run;
            continue;
        }
        uint32_t code = utf8_decode_len(at, (size_t)(end - at), &at);
        if (!text->is_wide_char) {
            str8(text)[length++] = (uint8_t)code;
        } else if (code <= 0xffff || length + 1 == text->len) {
            str16(text)[length++] = (uint16_t)code;
        } else {
            str16(text)[length++] = (uint16_t)get_hi_surrogate(code);
            str16(text)[length++] = (uint16_t)get_lo_surrogate(code);
        }
    }
    memset(str8(text) + (length << text->is_wide_char), 0,
           (text->len - length) << text->is_wide_char);
}

JSValue JS_NewStringLen(JSContext *ctx, const char *utf8, size_t size)
{
    if (!size || size > JS_STRING_LEN_MAX)
        return stock_JS_NewStringLen(ctx, utf8, size);
    const uint8_t *bytes = (const uint8_t *)utf8;
    size_t ascii = rh_count_ascii(bytes, size);
    if (ascii < size && size < RH_SHORTEST_MIXED_TEXT)
        return stock_JS_NewStringLen(ctx, utf8, size);
    bool is_wide = false;
    size_t length = ascii + rh_measure_utf8(bytes + ascii, bytes + size, &is_wide);
    JSString *text = rh_new_text(ctx->rt, (uint32_t)length, is_wide);
    if (!text)
        return JS_ThrowOutOfMemory(ctx);
    if (ascii == size)
        memcpy(str8(text), bytes, size);
    else
        rh_decode_utf8_into(text, bytes, bytes + size);
    return rh_string_value(text);
}

/* Returns the size. A lone surrogate takes three bytes, as in the engine. */
static size_t rh_encode_wide_text(uint8_t *to, const uint16_t *units, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count;) {
        uint32_t code = units[i];
        if (code < 0x80) {
            size_t run = rh_narrow_ascii(to + size, units + i, count - i);
            size += run;
            i += run;
            continue;
        }
        i++;
        if (is_hi_surrogate(code) && i < count && is_lo_surrogate(units[i]))
            code = from_surrogate(code, units[i++]);
        size += utf8_encode(to + size, code);
    }
    return size;
}

static size_t rh_encode_narrow_text(uint8_t *to, const uint8_t *units, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count;) {
        size_t run = rh_count_ascii(units + i, count - i);
        memcpy(to + size, units + i, run);
        size += run;
        i += run;
        if (i < count)
            size += utf8_encode(to + size, units[i++]);
    }
    return size;
}

/* The room that the engine takes for the text's UTF-8. */
static size_t rh_room_for_utf8(JSString *text)
{
    size_t room = text->len;
    if (text->is_wide_char)
        return 3 * room;
    const uint8_t *units = str8(text);
    for (size_t i = 0; (i += rh_count_ascii(units + i, text->len - i)) < text->len; i++)
        room++;
    return room;
}

/* Returns a string whose bytes are the UTF-8, or NULL if the engine is to make it. */
static JSString *rh_try_encode_text(JSRuntime *rt, JSString *text)
{
    size_t room = rh_room_for_utf8(text);
    if (!text->is_wide_char && room == text->len && text->kind == JS_STRING_KIND_NORMAL)
        return JS_VALUE_GET_STRING(js_dup(rh_string_value(text)));
    if (text->len < RH_SHORTEST_MIXED_TEXT || room > JS_STRING_LEN_MAX)
        return NULL;
    JSString *encoded = rh_new_text(rt, (uint32_t)room, false);
    if (!encoded)
        return NULL;
    size_t size = text->is_wide_char ? rh_encode_wide_text(str8(encoded), str16(text), text->len)
                                     : rh_encode_narrow_text(str8(encoded), str8(text), text->len);
    str8(encoded)[size] = 0;
    encoded->len = (uint32_t)size;
    return encoded;
}

const char *JS_ToCStringLen2(JSContext *ctx, size_t *size, JSValueConst value, bool splits_pairs)
{
    if (!JS_IsString(value) || splits_pairs)
        return stock_JS_ToCStringLen2(ctx, size, value, splits_pairs);
    JSValue flat = js_force_tostring(ctx, value);
    JSString *encoded =
        JS_IsException(flat) ? NULL : rh_try_encode_text(ctx->rt, JS_VALUE_GET_STRING(flat));
    if (size)
        *size = encoded ? encoded->len : 0;
    const char *utf8 = encoded ? (const char *)str8(encoded) : NULL;
    if (!encoded && !JS_IsException(flat))
        utf8 = stock_JS_ToCStringLen2(ctx, size, flat, false);
    JS_FreeValue(ctx, flat);
    return utf8;
}
