/* Finds one string in another, sixteen bytes at a time.
 *
 * A position is a candidate if the low bytes of the first and the last wanted characters are there,
 * which works alike for narrow and wide strings (Muła, "SIMD-friendly algorithms for substring
 * searching"). */

typedef uint8_t rh_bytes __attribute__((vector_size(16)));
typedef uint64_t rh_byte_halves __attribute__((vector_size(16)));

static force_inline rh_bytes rh_load_bytes(const uint8_t *address)
{
    rh_bytes bytes;
    memcpy(&bytes, address, sizeof(bytes));
    return bytes;
}

static force_inline bool rh_has_text_at(JSString *text, int position, JSString *wanted)
{
    enum {
        SHORTEST_FOR_MEMCMP = 8,
    };
    if (text->is_wide_char != wanted->is_wide_char)
        return string_cmp(text, wanted, position, 0, wanted->len) == 0;
    const uint8_t *left = (const uint8_t *)strv(text) + ((size_t)position << text->is_wide_char);
    const uint8_t *right = strv(wanted);
    size_t size = (size_t)wanted->len << wanted->is_wide_char;
    if (size >= SHORTEST_FOR_MEMCMP)
        return memcmp(left, right, size) == 0;
    for (size_t i = 0; i < size; i++) {
        if (left[i] != right[i])
            return false;
    }
    return true;
}

/* Looks at the candidates in eight bytes, whose first character is at `position`. */
static force_inline int rh_try_candidates(JSString *text, JSString *wanted, uint64_t hits,
                                          int position, int step, int *misses)
{
    hits &= text->is_wide_char ? UINT64_C(0x0001000100010001) : UINT64_C(0x0101010101010101);
    while (hits) {
        int bit = step > 0 ? ctz64(hits) : 63 - clz64(hits);
        int candidate = position + (bit / CHAR_BIT >> text->is_wide_char);
        if (rh_has_text_at(text, candidate, wanted))
            return candidate;
        hits ^= UINT64_C(1) << bit;
        ++*misses;
    }
    return -1;
}

/* Tries `count` positions from `position` on, in the direction of `step`, which is 1 or -1. */
static force_inline int rh_scan_text(JSString *text, JSString *wanted, int position, int count,
                                     int step)
{
    enum {
        MOST_FALSE_CANDIDATES = 64,
    };
    int shift = text->is_wide_char;
    int group = (int)sizeof(rh_bytes) >> shift;
    const uint8_t *firsts = strv(text);
    const uint8_t *lasts = firsts + ((size_t)(wanted->len - 1) << shift);
    uint8_t first = (uint8_t)string_get(wanted, 0);
    uint8_t last = (uint8_t)string_get(wanted, wanted->len - 1);
    for (int misses = 0; count >= group; count -= group, position += step * group) {
        int lowest = step > 0 ? position : position - group + 1;
        size_t offset = (size_t)lowest << shift;
        rh_byte_halves hits = (rh_byte_halves)((rh_load_bytes(firsts + offset) == first) &
                                               (rh_load_bytes(lasts + offset) == last));
        if (likely(!(hits[0] | hits[1])))
            continue;
        /* The C library is slower to start, but stays linear on text that repeats itself. */
        if (misses > MOST_FALSE_CANDIDATES && step > 0 && !shift && !wanted->is_wide_char) {
            const uint8_t *found = memmem(firsts + position, (size_t)(text->len - position),
                                          str8(wanted), wanted->len);
            return found ? (int)(found - firsts) : -1;
        }
        for (int i = 0; i < 2; i++) {
            int half = step > 0 ? i : 1 - i;
            int found = rh_try_candidates(text, wanted, half ? hits[1] : hits[0],
                                          lowest + half * group / 2, step, &misses);
            if (found >= 0)
                return found;
        }
    }
    for (; count > 0; count--, position += step) {
        if (firsts[(size_t)position << shift] == first && rh_has_text_at(text, position, wanted))
            return position;
    }
    return -1;
}

static no_inline int rh_find_text(JSString *text, JSString *wanted, int from)
{
    return wanted->len ? rh_scan_text(text, wanted, from, text->len - wanted->len - from + 1, 1)
                       : from;
}

/* One character in a short text is not worth the preparation. */
static int string_indexof(JSString *text, JSString *wanted, int from)
{
    if (wanted->len != 1 || text->is_wide_char || text->len - from >= (int)sizeof(rh_bytes))
        return rh_find_text(text, wanted, from);
    const uint8_t *characters = str8(text);
    int character = string_get(wanted, 0);
    for (int end = text->len; from < end; from++) {
        if (characters[from] == character)
            return from;
    }
    return -1;
}

static int rh_find_narrow_text(JSString *text, JSString *wanted, int from)
{
    return string_indexof(text, wanted, from);
}

/* The text of a flat string, or of a rope that has been flattened. Otherwise NULL. */
static force_inline JSString *rh_text_or_null(JSValueConst value)
{
    if (JS_VALUE_GET_TAG(value) != JS_TAG_STRING_ROPE)
        return rh_flat_or_null(value);
    const JSStringRope *rope = JS_VALUE_GET_STRING_ROPE(value);
    JSString *left = rh_flat_or_null(rope->left);
    return left && left->len == rope->len ? left : NULL;
}

/* As rh_read_position, but a negative position is the start. */
static force_inline bool rh_read_clamped(JSValueConst argument, int length, int usual,
                                         int *position)
{
    bool is_int = JS_VALUE_GET_TAG(argument) == JS_TAG_INT;
    *position = is_int ? min_int(max_int(JS_VALUE_GET_INT(argument), 0), length) : usual;
    return is_int || JS_IsUndefined(argument);
}

/* Makes a rope's text flat, so that the next look at it finds that. No script can tell. */
static no_inline JSString *rh_flatten_quietly(JSContext *ctx, JSValueConst rope)
{
    /* The engine keeps the flat text only in a rope that has another owner. */
    js_dup(rope);
    rh_release(ctx->rt, RH_QUIETLY(ctx->rt, js_linearize_string_rope(ctx, rope)));
    rh_release(ctx->rt, rope);
    return rh_text_or_null(rope);
}

/* Borrowed from the value. NULL if that is no string, or if there is no memory to flatten it. */
static force_inline JSString *rh_borrow_text(JSContext *ctx, JSValueConst value)
{
    JSString *text = rh_text_or_null(value);
    return text || !JS_IsString(value) ? text : rh_flatten_quietly(ctx, value);
}

static JSValue js_string_indexOf(JSContext *ctx, JSValueConst receiver, int argc,
                                 JSValueConst *argv, int is_backward)
{
    JSString *text = rh_borrow_text(ctx, receiver);
    JSString *wanted = rh_flat_or_null(argv[0]);
    int from;
    if (!text || !wanted || !wanted->len ||
        !rh_read_clamped(rh_argument(argc, argv, 1), text->len, is_backward ? text->len : 0, &from))
        return stock_js_string_indexOf(ctx, receiver, argc, argv, is_backward);
    if (!is_backward)
        return js_int32(string_indexof(text, wanted, from));
    from = min_int(from, text->len - wanted->len);
    return js_int32(rh_scan_text(text, wanted, from, from + 1, -1));
}

static JSValue js_string_includes(JSContext *ctx, JSValueConst receiver, int argc,
                                  JSValueConst *argv, int place)
{
    enum {
        ANYWHERE,
        AT_START,
        AT_END
    };
    JSString *text = rh_borrow_text(ctx, receiver);
    JSString *wanted = rh_flat_or_null(argv[0]);
    int position;
    if (!text || !wanted ||
        !rh_read_clamped(rh_argument(argc, argv, 1), text->len, place == AT_END ? text->len : 0,
                         &position))
        return stock_js_string_includes(ctx, receiver, argc, argv, place);
    if (place == ANYWHERE)
        return js_bool(string_indexof(text, wanted, position) >= 0);
    if (place == AT_END)
        position -= wanted->len;
    return js_bool(position >= 0 && position <= text->len - wanted->len &&
                   rh_has_text_at(text, position, wanted));
}
