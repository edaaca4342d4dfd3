/* What is noted in a string's `hash` and `hash_next`, which the engine uses only in atoms and sets
 * to zero in other strings. `hash_next` says which note a string has:
 *
 *   zero                    `hash` counts the appends that led to it, up to a few
 *   its length plus one     `hash` is the hash that it would have as an atom
 *   RH_IS_BUFFER and more   only slices refer to it, and the other bits are its capacity
 *
 * An append in place changes the length, and so ends the note of a hash. */

#define RH_IS_BUFFER (UINT32_C(1) << 31)

static no_inline uint32_t rh_compute_text_hash(JSString *text)
{
    uint32_t hash = hash_string(text, JS_ATOM_TYPE_STRING) & JS_ATOM_HASH_MASK;
    if (!text->atom_type && text->len <= JS_STRING_LEN_MAX) {
        text->hash = hash;
        text->hash_next = text->len + 1;
    }
    return hash;
}

static force_inline uint32_t rh_hash_text(JSString *text)
{
    bool is_known = text->atom_type ? text->atom_type == JS_ATOM_TYPE_STRING
                                    : text->hash_next == (uint32_t)text->len + 1;
    return is_known ? text->hash : rh_compute_text_hash(text);
}

static force_inline uint32_t rh_count_appends(const JSString *text)
{
    return text->atom_type || text->hash_next ? 0 : text->hash;
}

static force_inline JSStringSlice *rh_slice_of(JSString *text)
{
    return (JSStringSlice *)(text + 1);
}

/* The buffer whose used part ends where this string does, or NULL. */
static force_inline JSString *rh_buffer_ending_with(JSString *text)
{
    if (text->kind != JS_STRING_KIND_SLICE)
        return NULL;
    const JSStringSlice *slice = rh_slice_of(text);
    JSString *buffer = slice->parent;
    bool is_buffer = !buffer->atom_type && (buffer->hash_next & RH_IS_BUFFER);
    return is_buffer && (slice->start >> text->is_wide_char) + text->len == buffer->len ? buffer
                                                                                        : NULL;
}

static force_inline JSString *rh_flat_or_null(JSValueConst value)
{
    return JS_VALUE_GET_TAG(value) == JS_TAG_STRING ? JS_VALUE_GET_STRING(value) : NULL;
}

static force_inline JSValue rh_string_value(JSString *text)
{
    return JS_MKPTR(JS_TAG_STRING, text);
}

/* `to` must be wide if `from` is. */
static force_inline void rh_copy_text(JSString *to, uint32_t position, JSString *from)
{
    if (to->is_wide_char)
        copy_str16((uint16_t *)(to + 1) + position, from, 0, from->len);
    else
        rh_copy_bytes((uint8_t *)(to + 1) + position, str8(from), from->len);
}

/* Returns NULL, and throws nothing, if there is no memory. */
static force_inline JSString *rh_allocate_text(JSRuntime *rt, size_t content_size, uint32_t length,
                                               bool is_wide, JSStringKind kind)
{
    JSString *text = rh_take_block(rt, sizeof(*text) + content_size);
    if (!text)
        return NULL;
    *text = (JSString){.len = length, .is_wide_char = is_wide, .kind = kind};
    JS_REF_COUNT(text) = 1;
#ifdef ENABLE_DUMPS
    list_add_tail(&text->link, &rt->string_list);
#endif
    return text;
}

/* Its characters are left for the caller to fill. */
static force_inline JSString *rh_new_text(JSRuntime *rt, uint32_t length, bool is_wide)
{
    JSString *text = rh_allocate_text(rt, ((size_t)length << is_wide) + !is_wide, length, is_wide,
                                      JS_STRING_KIND_NORMAL);
    if (text && !is_wide)
        ((uint8_t *)(text + 1))[length] = 0;
    return text;
}

/* The engine would make a slice itself the atom, and then never release its parent. It would also
 * make a shared character itself a symbol, which could then never die. */
static JSAtom __JS_NewAtom(JSRuntime *rt, JSString *text, int atom_type)
{
    bool may_be_shared =
        text && text->len == 1 && !text->atom_type && atom_type != JS_ATOM_TYPE_STRING;
    if (!text || (text->kind != JS_STRING_KIND_SLICE && !may_be_shared))
        return stock___JS_NewAtom(rt, text, atom_type);
    JSString *copy = rh_new_text(rt, text->len, text->is_wide_char);
    if (copy)
        rh_copy_text(copy, 0, text);
    js_free_string(rt, text);
    return copy ? stock___JS_NewAtom(rt, copy, atom_type) : JS_ATOM_NULL;
}
