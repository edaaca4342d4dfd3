/* The usual cases of the builtins. They make only what they return, where the engine
 * would look `exec` up and have it make an array for every match. */

enum {
    RH_ANY_REGEXP_FLAGS = ~0,
};

/* Takes over the two strings if it succeeds. RegExp's `prototype` cannot be changed. */
static inline bool rh_new_regexp(JSValue *result, JSContext *ctx, JSValueConst new_target,
                                 JSValue source, JSValue program)
{
    bool is_usual =
        ctx->regexp_shape && (JS_IsUndefined(new_target) ||
                              rh_object_or_null(new_target) == rh_object_or_null(ctx->regexp_ctor));
    JSObject *object =
        is_usual ? rh_allocate_object(ctx->rt, ctx->regexp_shape, JS_CLASS_REGEXP, 0) : NULL;
    if (!object)
        return false;
    object->prop[0].u.value = js_int32(0);
    object->u.regexp.pattern = JS_VALUE_GET_STRING(source);
    object->u.regexp.bytecode = JS_VALUE_GET_STRING(program);
    *result = rh_object_value(object);
    return true;
}

/* For a source that has nothing to escape. */
static bool rh_regexp_source(JSValue *result, JSContext *ctx, JSString *source)
{
    const uint8_t *text = str8(source);
    const uint8_t *end = text + source->len;
    const uint64_t escaped = '/' | '\n' << 16 | (uint64_t)'\r' << 32 | (uint64_t)'\r' << 48;
    if (source->is_wide_char || rh_find_narrow_units(text, end, escaped) != end)
        return false;
    *result = js_new_string8_len(ctx, (const char *)text, source->len);
    return true;
}

static bool rh_regexp_flags(JSValue *result, JSContext *ctx, JSValueConst receiver)
{
    static const struct {
        int flag;
        char letter;
    } flags[] = {
        {LRE_FLAG_INDICES, 'd'},      {LRE_FLAG_GLOBAL, 'g'}, {LRE_FLAG_IGNORECASE, 'i'},
        {LRE_FLAG_MULTILINE, 'm'},    {LRE_FLAG_DOTALL, 's'}, {LRE_FLAG_UNICODE, 'u'},
        {LRE_FLAG_UNICODE_SETS, 'v'}, {LRE_FLAG_STICKY, 'y'},
    };
    JSObject *regexp = rh_plain_regexp(ctx, receiver);
    if (!regexp)
        return false;
    int present = rh_program_flags(str8(regexp->u.regexp.bytecode));
    char letters[countof(flags)];
    int count = 0;
    for (size_t i = 0; i < countof(flags); i++) {
        if (present & flags[i].flag)
            letters[count++] = flags[i].letter;
    }
    *result = count ? js_new_string8_len(ctx, letters, count) : js_empty_string(ctx->rt);
    return true;
}

static force_inline JSValue rh_exec_once(rh_matching *matching)
{
    int outcome = rh_search_once(matching);
    return outcome > 0 ? rh_make_match_result(matching) : outcome == 0 ? JS_NULL : JS_EXCEPTION;
}

static force_inline bool rh_regexp_exec(JSValue *result, JSContext *ctx, JSValueConst receiver,
                                        JSValueConst subject)
{
    rh_matching matching;
    if (!rh_start_matching(&matching, ctx, rh_quiet_regexp(receiver), subject,
                           RH_PLAIN_RESULT_FLAGS))
        return false;
    *result = rh_exec_once(&matching);
    rh_end_matching(&matching);
    return true;
}

static force_inline bool rh_regexp_test(JSValue *result, JSContext *ctx, JSValueConst receiver,
                                        JSValueConst subject)
{
    rh_matching matching;
    if (!rh_start_matching(&matching, ctx, rh_plain_regexp(ctx, receiver), subject,
                           RH_ANY_REGEXP_FLAGS))
        return false;
    int outcome = rh_search_once(&matching);
    *result = outcome < 0 ? JS_EXCEPTION : js_bool(outcome);
    rh_end_matching(&matching);
    return true;
}

static bool rh_regexp_search(JSValue *result, JSContext *ctx, JSValueConst receiver,
                             JSValueConst subject)
{
    rh_matching matching;
    if (!rh_start_matching(&matching, ctx, rh_plain_regexp(ctx, receiver), subject,
                           RH_ANY_REGEXP_FLAGS))
        return false;
    int outcome = rh_search_from(&matching, 0);
    *result = outcome < 0 ? JS_EXCEPTION : js_int32(outcome ? rh_span_of(&matching, 0).start : -1);
    rh_end_matching(&matching);
    return true;
}

static JSValue rh_match_globally(rh_matching *matching)
{
    rh_set_last_index(matching, 0);
    int outcome = rh_search_from(matching, 0);
    if (outcome <= 0)
        return outcome < 0 ? JS_EXCEPTION : JS_NULL;
    JSObject *array = rh_new_array(matching->ctx, NULL, 0);
    if (!array)
        return JS_ThrowOutOfMemory(matching->ctx);
    while (outcome > 0)
        outcome = rh_append_text(matching, array, rh_span_of(matching, 0))
                      ? rh_search_again(matching)
                      : -1;
    return rh_finish_array(matching->ctx, array, outcome == 0);
}

static bool rh_regexp_match(JSValue *result, JSContext *ctx, JSValueConst receiver,
                            JSValueConst subject)
{
    JSObject *regexp = rh_plain_regexp(ctx, receiver);
    bool is_global =
        regexp && (rh_program_flags(str8(regexp->u.regexp.bytecode)) & LRE_FLAG_GLOBAL);
    rh_matching matching;
    /* The engine assigns a global match's elements, which a setter on a prototype would see. */
    if ((is_global && !ctx->std_array_prototype) ||
        !rh_start_matching(&matching, ctx, regexp, subject,
                           is_global ? RH_ANY_REGEXP_FLAGS : RH_PLAIN_RESULT_FLAGS))
        return false;
    *result = is_global ? rh_match_globally(&matching) : rh_exec_once(&matching);
    rh_end_matching(&matching);
    return true;
}

/* Searches, where the engine would try a sticky copy of the pattern at every position. */
static bool rh_split_into(rh_matching *matching, JSObject *array, uint32_t limit)
{
    int32_t length = matching->subject->len;
    int32_t done = 0;
    uint32_t from = 0;
    do {
        int outcome = js_poll_interrupts(matching->ctx) ? -1 : rh_search_from(matching, from);
        if (outcome < 0 || (outcome > 0 && length == 0))
            return outcome > 0;
        rh_span separator = outcome ? rh_span_of(matching, 0) : (rh_span){length, length};
        if (separator.start == length)
            break;
        if (separator.end == done) {
            from = rh_advance(matching, done);
            continue;
        }
        for (uint32_t i = 0; i < matching->group_count; i++) {
            if (!rh_append_text(matching, array,
                                i ? rh_span_of(matching, i) : (rh_span){done, separator.start}))
                return false;
            if (array->u.array.count == limit)
                return true;
        }
        done = separator.end;
        from = (uint32_t)done;
    } while (from < (uint32_t)length);
    return rh_append_text(matching, array, (rh_span){done, length});
}

static bool rh_regexp_split(JSValue *result, JSContext *ctx, JSValueConst receiver,
                            JSValueConst subject, JSValueConst limit)
{
    bool has_limit = JS_VALUE_GET_TAG(limit) == JS_TAG_INT;
    rh_matching matching;
    if ((!has_limit && !JS_IsUndefined(limit)) ||
        !rh_start_matching(&matching, ctx, rh_plain_regexp(ctx, receiver), subject,
                           ~LRE_FLAG_STICKY))
        return false;
    uint32_t most = has_limit ? (uint32_t)JS_VALUE_GET_INT(limit) : UINT32_MAX;
    JSObject *array = rh_new_array(ctx, NULL, 0);
    *result = array ? rh_finish_array(ctx, array, !most || rh_split_into(&matching, array, most))
                    : JS_ThrowOutOfMemory(ctx);
    rh_end_matching(&matching);
    return true;
}
