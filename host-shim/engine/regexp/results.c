/* The searches that one call of a builtin makes, and the values that come of them. */

enum {
    RH_MOST_QUICK_SLOTS = 64,
    RH_GROUP_COUNT_OFFSET = 2,
    RH_REGISTER_COUNT_OFFSET = 3,
    RH_PLAIN_RESULT_FLAGS = ~LRE_FLAG_INDICES,
};

/* Holds the subject and the program, since an interrupt handler or a callback may drop them. */
typedef struct rh_matching {
    JSContext *ctx;
    JSObject *object;
    JSString *program;
    JSString *subject;
    const uint8_t *text;
    int flags;
    uint32_t group_count;
    uint8_t **slots; /* on the heap if there are more than these */
    uint8_t *quick_slots[RH_MOST_QUICK_SLOTS];
} rh_matching;

/* Where a group matched, in units. One that did not has a negative start. */
typedef struct rh_span {
    int32_t start;
    int32_t end;
} rh_span;

/* Returns a new reference, or NULL if converting could run a script or has run out of memory. */
static force_inline JSString *rh_quiet_string(JSContext *ctx, JSValueConst value)
{
    if (likely(JS_VALUE_GET_TAG(value) == JS_TAG_STRING))
        return JS_VALUE_GET_STRING(js_dup(value));
    if (JS_VALUE_GET_TAG(value) != JS_TAG_STRING_ROPE && JS_VALUE_HAS_REF_COUNT(value))
        return NULL;
    JSValue string = RH_QUIETLY(ctx->rt, JS_ToString(ctx, value));
    return JS_VALUE_GET_TAG(string) == JS_TAG_STRING ? JS_VALUE_GET_STRING(string) : NULL;
}

/* `object` may be NULL. If this succeeds, rh_end_matching must follow. */
static force_inline bool rh_start_matching(rh_matching *matching, JSContext *ctx, JSObject *object,
                                           JSValueConst subject, int allowed_flags)
{
    if (!object)
        return false;
    /* The pattern's copy of the program is about to be in the processor's cache anyway. */
    const rh_pattern *pattern = rh_pattern_by_handle(ctx->rt, object->u.regexp.bytecode);
    const uint8_t *program = likely(pattern) ? pattern->program : str8(object->u.regexp.bytecode);
    matching->flags = rh_program_flags(program);
    matching->group_count = program[RH_GROUP_COUNT_OFFSET];
    if ((matching->flags & ~allowed_flags) || !matching->group_count)
        return false;
    size_t slot_count = 2 * (size_t)matching->group_count + program[RH_REGISTER_COUNT_OFFSET];
    matching->subject = rh_quiet_string(ctx, subject);
    if (!matching->subject)
        return false;
    matching->slots = likely(slot_count <= RH_MOST_QUICK_SLOTS)
                          ? matching->quick_slots
                          : js_malloc_rt(ctx->rt, slot_count * sizeof(*matching->slots));
    if (unlikely(!matching->slots)) {
        rh_release(ctx->rt, rh_string_value(matching->subject));
        return false;
    }
    matching->ctx = ctx;
    matching->object = object;
    matching->program = object->u.regexp.bytecode;
    matching->text = str8(matching->subject);
    JS_REF_COUNT(matching->program)++;
    return true;
}

static force_inline void rh_end_matching(const rh_matching *matching)
{
    JSRuntime *rt = matching->ctx->rt;
    if (unlikely(matching->slots != matching->quick_slots))
        js_free_rt(rt, (void *)matching->slots);
    rh_release(rt, rh_string_value(matching->program));
    rh_release(rt, rh_string_value(matching->subject));
}

static no_inline void rh_throw_search_error(JSContext *ctx, int error)
{
    if (error == LRE_RET_TIMEOUT)
        JS_ThrowInterrupted(ctx);
    else if (error == LRE_RET_MEMORY_ERROR)
        JS_ThrowInternalError(ctx, "out of memory in regexp execution");
    else
        JS_ThrowInternalError(ctx, "corrupted bytecode in regexp execution");
}

/* Returns whether there is a match, or a negative number once it has thrown. */
static force_inline int rh_search_from(rh_matching *matching, uint32_t from)
{
    if (from > matching->subject->len)
        return 0;
    int outcome =
        rh_execute_regexp(matching->ctx, matching->program, matching->object->u.regexp.pattern,
                          matching->slots, matching->subject, from);
    if (unlikely(outcome < 0))
        rh_throw_search_error(matching->ctx, outcome);
    return outcome;
}

static force_inline rh_span rh_span_of(const rh_matching *matching, uint32_t group)
{
    uint8_t *const *slots = &matching->slots[2 * (size_t)group];
    int shift = matching->subject->is_wide_char;
    if (!slots[0] || !slots[1])
        return (rh_span){-1, -1};
    return (rh_span){(int32_t)((slots[0] - matching->text) >> shift),
                     (int32_t)((slots[1] - matching->text) >> shift)};
}

static force_inline void rh_set_last_index(const rh_matching *matching, int32_t index)
{
    JSValue *last_index = &matching->object->prop[0].u.value;
    RH_VALUE_WILL_CHANGE(matching->ctx->rt, matching->object, JS_ATOM_lastIndex);
    set_value(matching->ctx, last_index, js_int32(index));
}

/* Searches as `exec` does, which reads and writes lastIndex if the flags say so. */
static force_inline int rh_search_once(rh_matching *matching)
{
    if (!(matching->flags & (LRE_FLAG_GLOBAL | LRE_FLAG_STICKY)))
        return rh_search_from(matching, 0);
    int32_t from = max_int(JS_VALUE_GET_INT(matching->object->prop[0].u.value), 0);
    int outcome = rh_search_from(matching, (uint32_t)from);
    if (outcome >= 0)
        rh_set_last_index(matching, outcome ? rh_span_of(matching, 0).end : 0);
    return outcome;
}

static inline uint32_t rh_advance(const rh_matching *matching, int32_t index)
{
    return (uint32_t)string_advance_index(matching->subject, index,
                                          rh_reads_code_points(matching->flags));
}

/* Finds the match after the present one. A global search may find any number, so it polls. */
static inline int rh_search_again(rh_matching *matching)
{
    rh_span last = rh_span_of(matching, 0);
    if (js_poll_interrupts(matching->ctx))
        return -1;
    return rh_search_from(matching, last.end > last.start ? (uint32_t)last.end
                                                          : rh_advance(matching, last.end));
}

/* Undefined for a group that did not match. */
static force_inline JSValue rh_text_of(const rh_matching *matching, rh_span span)
{
    return span.start < 0 ? JS_UNDEFINED
                          : rh_part_of_text(matching->ctx, matching->subject, (uint32_t)span.start,
                                            (uint32_t)span.end);
}

/* The `groups` of a match. Of groups that share a name, one that matched wins. */
static JSValue rh_make_named_groups(const rh_matching *matching, const JSValue *texts)
{
    JSContext *ctx = matching->ctx;
    const char *name = lre_get_groupnames(str8(matching->program));
    JSValue groups = JS_NewObjectProto(ctx, JS_NULL);
    for (uint32_t i = 1; i < matching->group_count && !JS_IsException(groups);
         i++, name += strlen(name) + LRE_GROUP_NAME_TRAILER_LEN) {
        if (!*name)
            continue;
        JSAtom atom = JS_NewAtom(ctx, name);
        bool is_wanted =
            !JS_IsUndefined(texts[i]) || !find_own_property1(JS_VALUE_GET_OBJ(groups), atom);
        if (atom == JS_ATOM_NULL ||
            (is_wanted && JS_DefinePropertyValue(ctx, groups, atom, js_dup(texts[i]),
                                                 JS_PROP_C_W_E | JS_PROP_THROW) < 0)) {
            JS_FreeValue(ctx, groups);
            groups = JS_EXCEPTION;
        }
        JS_FreeAtom(ctx, atom);
    }
    return groups;
}

static JSValue rh_finish_array(JSContext *ctx, JSObject *array, bool is_complete)
{
    if (is_complete)
        return rh_object_value(array);
    JS_FreeValue(ctx, rh_object_value(array));
    return JS_EXCEPTION;
}

/* The array that `exec` returns, for a pattern without the `d` flag. */
static JSValue rh_make_match_result(const rh_matching *matching)
{
    JSContext *ctx = matching->ctx;
    uint32_t count = matching->group_count;
    JSObject *array = rh_new_unfilled_array(ctx->rt, ctx->regexp_result_shape, count, count);
    if (unlikely(!array))
        return JS_ThrowOutOfMemory(ctx);
    JSValue *texts = array->u.array.u.values;
    array->prop[1].u.value = js_int32(rh_span_of(matching, 0).start);
    array->prop[2].u.value = js_dup(rh_string_value(matching->subject));
    array->prop[3].u.value = JS_UNDEFINED;
    for (uint32_t i = 0; i < count; i++) {
        JSValue text = rh_text_of(matching, rh_span_of(matching, i));
        if (unlikely(JS_IsException(text)))
            return rh_finish_array(ctx, array, false);
        texts[i] = text;
        array->u.array.count = i + 1;
    }
    if (matching->flags & LRE_FLAG_NAMED_GROUPS) {
        JSValue groups = rh_make_named_groups(matching, texts);
        if (JS_IsException(groups))
            return rh_finish_array(ctx, array, false);
        array->prop[3].u.value = groups;
    }
    return rh_object_value(array);
}

/* Appends to an array that no script has seen. Returns false once it has thrown. */
static bool rh_append_text(const rh_matching *matching, JSObject *array, rh_span span)
{
    uint32_t count = array->u.array.count;
    if (count == array->u.array.u1.size && expand_fast_array(matching->ctx, array, count + 1) != 0)
        return false;
    JSValue text = rh_text_of(matching, span);
    if (JS_IsException(text))
        return false;
    array->u.array.u.values[count] = text;
    array->u.array.count = count + 1;
    array->prop[0].u.value = js_int32((int32_t)count + 1);
    return true;
}
