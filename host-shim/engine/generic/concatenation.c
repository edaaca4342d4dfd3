/* Joins strings, in time that is amortized linear in what is appended.
 *
 * A variable or property still holds the old string while the sum is made, so that string cannot
 * change. But one that keeps being appended to is moved into a buffer with room to spare, and each
 * sum is a longer slice of that buffer. Only a slice that ends where the buffer's used part does
 * can be extended, so no character that a string has ever changes. */

enum {
    /* A buffer wastes memory on a string that is short or will grow no more. */
    RH_SHORTEST_BUFFERED = 256,
    RH_APPENDS_BEFORE_BUFFERING = 6,
    /* For the rest of a chain such as `a + b + c + d`. */
    RH_SPARE_CHARACTERS = 24,
};

static force_inline bool rh_has_room(const JSString *buffer, const JSString *suffix)
{
    return suffix->is_wide_char <= buffer->is_wide_char &&
           (uint32_t)buffer->len + suffix->len <= (buffer->hash_next & ~RH_IS_BUFFER);
}

static force_inline void rh_fill_room(JSString *text, JSString *suffix)
{
    rh_copy_text(text, text->len, suffix);
    text->len += suffix->len;
}

/* Like the other functions here that return a JSString, it borrows its arguments, and returns NULL
 * without throwing if there is no memory. */
static force_inline JSString *rh_slice_end(JSRuntime *rt, JSString *buffer, uint32_t length)
{
    JSString *slice = rh_allocate_text(rt, sizeof(JSStringSlice), length, buffer->is_wide_char,
                                       JS_STRING_KIND_SLICE);
    if (!slice)
        return NULL;
    *rh_slice_of(slice) = (JSStringSlice){buffer, (buffer->len - length) << buffer->is_wide_char};
    JS_REF_COUNT(buffer)++;
    return slice;
}

static no_inline JSString *rh_join_in_new_buffer(JSRuntime *rt, JSString *text, JSString *suffix)
{
    uint32_t length = (uint32_t)text->len + suffix->len;
    uint32_t capacity = min_uint32(length + length / 2 + RH_SHORTEST_BUFFERED, JS_STRING_LEN_MAX);
    /* The spare room would count against a memory limit. */
    JSString *buffer = rt->malloc_state.malloc_limit
                           ? NULL
                           : rh_new_text(rt, capacity, text->is_wide_char | suffix->is_wide_char);
    if (!buffer)
        return NULL;
    buffer->len = 0;
    buffer->hash_next = RH_IS_BUFFER | capacity;
    rh_fill_room(buffer, text);
    rh_fill_room(buffer, suffix);
    JSString *sum = rh_slice_end(rt, buffer, length);
    js_free_string(rt, buffer);
    return sum;
}

/* Also returns NULL if a rope would be cheaper. */
static force_inline JSString *rh_join_flat(JSRuntime *rt, JSString *text, JSString *suffix,
                                           uint32_t longest_copied)
{
    uint32_t length = (uint32_t)text->len + suffix->len;
    if (suffix->len > JS_STRING_ROPE_SHORT2_LEN || length > JS_STRING_LEN_MAX)
        return NULL;
    JSString *buffer = rh_buffer_ending_with(text);
    if (buffer && rh_has_room(buffer, suffix)) {
        rh_fill_room(buffer, suffix);
        return rh_slice_end(rt, buffer, length);
    }
    if (buffer) {
        /* Its appends have paid for one copy, so other sums that start with it get no more. */
        buffer->hash_next = 0;
        return rh_join_in_new_buffer(rt, text, suffix);
    }
    if (text->len > longest_copied || suffix->len > JS_STRING_ROPE_SHORT_LEN)
        return NULL;
    uint32_t appends = rh_count_appends(text);
    if (appends >= RH_APPENDS_BEFORE_BUFFERING && length >= RH_SHORTEST_BUFFERED)
        return rh_join_in_new_buffer(rt, text, suffix);
    JSString *sum = rh_new_text(rt, length, text->is_wide_char | suffix->is_wide_char);
    if (sum) {
        rh_copy_text(sum, 0, text);
        rh_copy_text(sum, text->len, suffix);
        sum->hash = min_uint32(appends + 1, RH_APPENDS_BEFORE_BUFFERING);
    }
    return sum;
}

static force_inline bool rh_append_to_flat(JSRuntime *rt, JSString *text, JSString *suffix)
{
    if (JS_REF_COUNT(text) != 1 || text->atom_type || suffix->is_wide_char > text->is_wide_char)
        return false;
    if (text->kind != JS_STRING_KIND_NORMAL) {
        JSString *buffer = rh_buffer_ending_with(text);
        if (!buffer || !rh_has_room(buffer, suffix))
            return false;
        rh_fill_room(buffer, suffix);
        text->len += suffix->len;
        return true;
    }
    size_t length = (size_t)text->len + suffix->len;
    size_t size = sizeof(*text) + (text->is_wide_char ? 2 * length : length + 1);
    if (length > JS_STRING_LEN_MAX || js_malloc_usable_size_rt(rt, text) < size)
        return false;
    rh_fill_room(text, suffix);
    if (!text->is_wide_char)
        ((uint8_t *)(text + 1))[length] = 0;
    return true;
}

/* For a variable that is about to be given the sum. If nothing else holds its text, and that has
 * room, it becomes the sum and the suffix is released. */
static force_inline bool rh_try_append(JSRuntime *rt, JSValue text, JSValue suffix)
{
    JSString *added = rh_flat_or_null(suffix);
    if (!added || !JS_IsString(text))
        return false;
    JSStringRope *rope =
        JS_VALUE_GET_TAG(text) == JS_TAG_STRING_ROPE ? JS_VALUE_GET_STRING_ROPE(text) : NULL;
    if (rope && (JS_REF_COUNT(rope) != 1 || rope->len + added->len > JS_STRING_LEN_MAX))
        return false;
    JSString *end = rh_flat_or_null(rope ? rope->right : text);
    if (!end || !rh_append_to_flat(rt, end, added))
        return false;
    if (rope)
        rope->len += added->len;
    rh_release(rt, suffix);
    return true;
}

static JSValue JS_ConcatString(JSContext *ctx, JSValue left, JSValue right)
{
    JSRuntime *rt = ctx->rt;
    if (JS_VALUE_GET_TAG(right) == JS_TAG_INT && JS_IsString(left)) {
        right = JS_ToString(ctx, right);
        if (JS_IsException(right)) {
            rh_release(rt, left);
            return right;
        }
    }
    JSString *suffix = rh_flat_or_null(right);
    if (!suffix || !suffix->len || !JS_IsString(left))
        return stock_JS_ConcatString(ctx, left, right);
    if (!string_rope_get_len(left)) {
        rh_release(rt, left);
        return right;
    }
    if (rh_try_append(rt, left, right))
        return left;
    const JSStringRope *rope =
        JS_VALUE_GET_TAG(left) == JS_TAG_STRING_ROPE ? JS_VALUE_GET_STRING_ROPE(left) : NULL;
    JSString *end = rh_flat_or_null(rope ? rope->right : left);
    uint32_t longest_copied = rope ? JS_STRING_ROPE_SHORT_LEN : JS_STRING_ROPE_SHORT2_LEN;
    JSString *joined = end ? rh_join_flat(rt, end, suffix, longest_copied) : NULL;
    if (!joined)
        return stock_JS_ConcatString(ctx, left, right);
    JSValue sum = rh_string_value(joined);
    if (rope)
        sum = js_new_string_rope(ctx, js_dup(rope->left), sum);
    rh_release(rt, left);
    rh_release(rt, right);
    return sum;
}

static force_inline void rh_release_text(JSRuntime *rt, JSString *text)
{
#ifndef ENABLE_DUMPS /* which lists every string */
    if (JS_REF_COUNT(text) == 1 && !text->atom_type && text->kind == JS_STRING_KIND_NORMAL) {
        rh_give_back_block(rt, text);
        return;
    }
#endif
    rh_release(rt, rh_string_value(text));
}

/* Borrowed characters of one byte each. */
typedef struct rh_narrow_text {
    const uint8_t *bytes;
    uint32_t length;
} rh_narrow_text;

/* This and the next take over the text if they succeed, and otherwise return NULL. */
static force_inline JSString *rh_extend_short(JSRuntime *rt, JSString *text, rh_narrow_text suffix)
{
    uint32_t length = text->len + suffix.length;
    if (length >= RH_SHORTEST_BUFFERED || !text->len || text->is_wide_char)
        return NULL;
    const JSMallocBlockHeader *header = js_rc(text);
    bool is_temporary = header->ref_count == 1 && !text->atom_type;
    JSString *sum = text;
    if (!is_temporary || header->u.block_idx == JS_ARENA_FREE_NIL ||
        sizeof(*text) + length >= rh_usable_size(header->block_size_idx)) {
        /* The spare room would count against a memory limit. */
        size_t spare = is_temporary && !rt->malloc_state.malloc_limit ? RH_SPARE_CHARACTERS : 0;
        sum = rh_allocate_text(rt, length + 1 + spare, length, false, JS_STRING_KIND_NORMAL);
        if (unlikely(!sum))
            return NULL;
        sum->hash = min_uint32(rh_count_appends(text) + 1, RH_APPENDS_BEFORE_BUFFERING);
        rh_copy_bytes((uint8_t *)(sum + 1), (const uint8_t *)(text + 1), text->len);
        rh_release_text(rt, text);
    }
    uint8_t *end = (uint8_t *)(sum + 1) + length;
    rh_copy_bytes(end - suffix.length, suffix.bytes, suffix.length);
    *end = 0;
    sum->len = length;
    return sum;
}

static force_inline JSString *rh_extend_slice(JSRuntime *rt, JSString *text, rh_narrow_text suffix)
{
    JSString *buffer = rh_buffer_ending_with(text);
    uint32_t used = buffer ? buffer->len : 0;
    if (!buffer || used + suffix.length > (buffer->hash_next & ~RH_IS_BUFFER))
        return NULL;
    JSString *sum = text;
    if (JS_REF_COUNT(text) > 1) {
        sum = rh_slice_end(rt, buffer, text->len);
        if (unlikely(!sum))
            return NULL;
        JS_REF_COUNT(text)--;
    }
    if (buffer->is_wide_char) {
        uint16_t *end = (uint16_t *)(buffer + 1) + used;
        for (uint32_t i = 0; i < suffix.length; i++)
            end[i] = suffix.bytes[i];
    } else {
        rh_copy_bytes((uint8_t *)(buffer + 1) + used, suffix.bytes, suffix.length);
    }
    buffer->len = used + suffix.length;
    sum->len += suffix.length;
    return sum;
}

/* The commonest sums. `left` must be a flat string. */
static force_inline bool rh_try_extend(JSRuntime *rt, JSValue *left, rh_narrow_text suffix)
{
    JSString *text = JS_VALUE_GET_STRING(*left);
    JSString *sum = text->kind == JS_STRING_KIND_NORMAL ? rh_extend_short(rt, text, suffix)
                                                        : rh_extend_slice(rt, text, suffix);
    if (sum)
        left->u.ptr = sum;
    return sum;
}

static no_inline rh_step rh_concatenate_slowly(JSValue *slots, JSValue *sp)
{
    JSContext *ctx = rh_realm_of(slots);
    if (JS_VALUE_GET_TAG(sp[-2]) == JS_TAG_STRING && JS_VALUE_GET_TAG(sp[-1]) == JS_TAG_INT) {
        char digits[32]; /* with less, GCC warns of a copy that cannot happen */
        uint32_t length = (uint32_t)i32toa(digits, JS_VALUE_GET_INT(sp[-1]));
        if (rh_try_extend(ctx->rt, &sp[-2], (rh_narrow_text){(const uint8_t *)digits, length}))
            return RH_STEP_NEXT;
    }
    sp[-2] = JS_ConcatString(ctx, sp[-2], sp[-1]);
    return JS_IsException(sp[-2]) ? rh_fail_at(slots, sp - 2) : RH_STEP_NEXT;
}

/* Whether adding the two operands joins them as text, and runs no script. */
static force_inline bool rh_are_joined(const JSValue *sp)
{
    return JS_IsString(sp[-2]) ? JS_IsString(sp[-1]) || JS_IsNumber(sp[-1])
                               : JS_IsNumber(sp[-2]) && JS_IsString(sp[-1]);
}

static force_inline bool rh_are_flat_strings(const JSValue *sp)
{
    return JS_VALUE_GET_TAG(sp[-2]) == JS_TAG_STRING && JS_VALUE_GET_TAG(sp[-1]) == JS_TAG_STRING;
}

static rh_step rh_concatenate(JSValue *slots, JSValue *sp)
{
    if (!rh_are_flat_strings(sp))
        return rh_concatenate_slowly(slots, sp);
    JSRuntime *rt = rh_realm_of(slots)->rt;
    JSString *suffix = JS_VALUE_GET_STRING(sp[-1]);
    if (!JS_VALUE_GET_STRING(sp[-2])->len) {
        suffix = JS_VALUE_GET_STRING(sp[-2]);
        sp[-2].u.ptr = sp[-1].u.ptr;
    } else if (suffix->len &&
               (suffix->is_wide_char || suffix->kind != JS_STRING_KIND_NORMAL ||
                !rh_try_extend(rt, &sp[-2],
                               (rh_narrow_text){(const uint8_t *)(suffix + 1), suffix->len}))) {
        return rh_concatenate_slowly(slots, sp);
    }
    rh_release_text(rt, suffix);
    return RH_STEP_NEXT;
}

/* Takes over both. `later` may be null, for no text. */
static JSValue rh_put_before(JSContext *ctx, JSValue *bucket, JSValue later)
{
    JSValue earlier = *bucket;
    if (JS_IsNull(earlier) || JS_IsException(later))
        return later;
    *bucket = JS_NULL;
    return JS_IsNull(later) ? earlier : js_new_string_rope(ctx, earlier, later);
}

/* A part that is balanced already goes into the buckets whole, as in Boehm, Atkinson and Plass,
 * "Ropes: an Alternative to Strings". The engine takes the whole rope apart each time. */
static int js_rebalance_string_rope_rec(JSContext *ctx, JSValue *buckets, JSValueConst part)
{
    const JSStringRope *rope =
        JS_VALUE_GET_TAG(part) == JS_TAG_STRING_ROPE ? JS_VALUE_GET_STRING_ROPE(part) : NULL;
    if (!rope || rope->depth >= ROPE_N_BUCKETS || rope->len < rope_bucket_len[rope->depth])
        return stock_js_rebalance_string_rope_rec(ctx, buckets, part);
    JSValue sum = JS_NULL;
    int index = 0;
    for (; rope->len >= rope_bucket_len[index + 1]; index++)
        sum = rh_put_before(ctx, &buckets[index], sum);
    if (JS_IsException(sum))
        return -1;
    sum = JS_IsNull(sum) ? js_dup(part) : js_new_string_rope(ctx, sum, js_dup(part));
    /* A bucket's rope must be long enough for it, or depths would have no bound. */
    for (; !JS_IsException(sum); index++) {
        sum = rh_put_before(ctx, &buckets[index], sum);
        if (!JS_IsException(sum) && string_rope_get_len(sum) < rope_bucket_len[index + 1]) {
            buckets[index] = sum;
            return 0;
        }
    }
    return -1;
}
