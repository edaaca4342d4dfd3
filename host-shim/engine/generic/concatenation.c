/* Joins strings for compiled code. */

/* For narrow strings that the engine would copy to a new one. Returns NULL for any others. */
static __attribute__((flatten)) JSString *rh_join_narrow(JSRuntime *rt, const JSValue *operands)
{
    if (JS_VALUE_GET_TAG(operands[0]) != JS_TAG_STRING ||
        JS_VALUE_GET_TAG(operands[1]) != JS_TAG_STRING)
        return NULL;
    JSString *left = JS_VALUE_GET_STRING(operands[0]);
    JSString *right = JS_VALUE_GET_STRING(operands[1]);
    uint32_t length = (uint32_t)left->len + right->len;
    bool may_fit =
        JS_REF_COUNT(left) == 1 && js_malloc_usable_size_rt(rt, left) > sizeof(*left) + length;
    if (left->is_wide_char || right->is_wide_char || !right->len ||
        length > JS_STRING_ROPE_SHORT_LEN || may_fit)
        return NULL;
    JSString *joined = js_alloc_string_rt(rt, (int)length, false);
    if (joined) {
        rh_copy_bytes(str8(joined), str8(left), left->len);
        rh_copy_bytes(str8(joined) + left->len, str8(right), right->len);
        str8(joined)[length] = 0;
    }
    return joined;
}

static rh_step rh_concatenate(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    JSString *joined = rh_join_narrow(ctx->rt, sp - 2);
    if (joined) {
        rh_release(ctx->rt, sp[-2]);
        rh_release(ctx->rt, sp[-1]);
    }
    sp[-2] = joined ? JS_MKPTR(JS_TAG_STRING, joined) : JS_ConcatString(ctx, sp[-2], sp[-1]);
    if (JS_IsException(sp[-2]))
        return rh_fail_at(slots, sp - 2);
    instruction->seen |= RH_SEEN_NOT_INT;
    return RH_STEP_NEXT;
}

static force_inline bool rh_append_to_flat(JSRuntime *rt, JSString *text, JSString *suffix)
{
    size_t length = (size_t)text->len + suffix->len;
    size_t size = sizeof(*text) + (text->is_wide_char ? 2 * length : length + 1);
    if (JS_REF_COUNT(text) != 1 || text->atom_type || text->kind != JS_STRING_KIND_NORMAL ||
        suffix->is_wide_char > text->is_wide_char || js_malloc_usable_size_rt(rt, text) < size)
        return false;
    if (text->is_wide_char) {
        copy_str16(str16(text) + text->len, suffix, 0, suffix->len);
    } else {
        rh_copy_bytes(str8(text) + text->len, str8(suffix), suffix->len);
        str8(text)[length] = 0;
    }
    text->len = (uint32_t)length;
    return true;
}

/* For a variable that is about to be given the sum. If nothing else holds its text, and that has
 * room, it becomes the sum and the suffix is released. */
static bool rh_try_append(JSRuntime *rt, JSValue text, JSValue suffix)
{
    if (JS_VALUE_GET_TAG(suffix) != JS_TAG_STRING || !JS_IsString(text))
        return false;
    JSString *added = JS_VALUE_GET_STRING(suffix);
    JSStringRope *rope =
        JS_VALUE_GET_TAG(text) == JS_TAG_STRING_ROPE ? JS_VALUE_GET_STRING_ROPE(text) : NULL;
    if (rope && (JS_REF_COUNT(rope) != 1 || JS_VALUE_GET_TAG(rope->right) != JS_TAG_STRING ||
                 rope->len + added->len > JS_STRING_LEN_MAX))
        return false;
    JSString *end = JS_VALUE_GET_STRING(rope ? rope->right : text);
    /* Past these lengths the engine adds a node to a rope. */
    if (added->len > JS_STRING_ROPE_SHORT_LEN ||
        end->len > (rope ? JS_STRING_ROPE_SHORT_LEN : JS_STRING_ROPE_SHORT2_LEN) ||
        !rh_append_to_flat(rt, end, added))
        return false;
    if (rope)
        rope->len += added->len;
    rh_release(rt, suffix);
    return true;
}
