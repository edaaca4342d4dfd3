/* The usual cases of `replace`: with a template, and with a function. */

enum {
    RH_MOST_GROUPS_PASSED = 32, /* to a function */
    RH_FIRST_SPAN_CAPACITY = RH_MOST_GROUPS_PASSED,
    /* A guess at the result's length must not be what reaches the memory limit. */
    RH_LONGEST_GUESS = 16 << 10,
};

/* The groups of all the matches, one match after another. */
typedef struct rh_span_list {
    rh_span *spans;
    size_t count;
    size_t capacity;
    rh_span first_spans[RH_FIRST_SPAN_CAPACITY];
} rh_span_list;

static inline void rh_write_span(StringBuffer *buffer, JSString *string, int32_t start, int32_t end)
{
    if (start >= end)
        return;
    if (string->is_wide_char || buffer->is_wide_char || end - start > buffer->size - buffer->len) {
        string_buffer_concat(buffer, string, (uint32_t)start, (uint32_t)end);
        return;
    }
    rh_copy_bytes((uint8_t *)(buffer->str + 1) + buffer->len, str8(string) + start,
                  (size_t)(end - start));
    buffer->len += end - start;
}

/* Reads `$n` or `$nn` at `*index`, past the dollar. Returns zero if that names no group. */
static uint32_t rh_read_group_number(JSString *template, int32_t *index, uint32_t group_count)
{
    uint32_t number = (uint32_t)string_get(template, (*index)++) - '0';
    uint32_t digit = *index < template->len ? (uint32_t)string_get(template, *index) - '0' : 10;
    if (number > 9)
        return 0;
    if (digit <= 9 && number * 10 + digit >= 1 && number * 10 + digit < group_count) {
        ++*index;
        return number * 10 + digit;
    }
    return number < group_count ? number : 0;
}

static void rh_expand_template(const rh_matching *matching, StringBuffer *buffer,
                               JSString *template)
{
    JSString *subject = matching->subject;
    rh_span match = rh_span_of(matching, 0);
    int32_t done = 0;
    for (int32_t i = 0; i + 1 < template->len;) {
        if (string_get(template, i++) != '$')
            continue;
        int32_t dollar = i - 1;
        int sign = string_get(template, i);
        uint32_t group = rh_read_group_number(template, &i, matching->group_count);
        if (!group && sign != '$' && sign != '&' && sign != '`' && sign != '\'')
            continue;
        rh_write_span(buffer, template, done, dollar + (sign == '$'));
        done = i;
        rh_span span = sign == '`'    ? (rh_span){0, match.start}
                       : sign == '\'' ? (rh_span){match.end, subject->len}
                                      : rh_span_of(matching, group);
        if (sign != '$')
            rh_write_span(buffer, subject, span.start, span.end);
    }
    rh_write_span(buffer, template, done, template->len);
}

static JSValue rh_finish_replacing(const rh_matching *matching, StringBuffer *buffer, int32_t done,
                                   bool is_complete)
{
    if (!is_complete) {
        string_buffer_free(buffer);
        return JS_EXCEPTION;
    }
    rh_write_span(buffer, matching->subject, done, matching->subject->len);
    return string_buffer_end(buffer);
}

static inline int rh_next_to_replace(rh_matching *matching)
{
    return matching->flags & LRE_FLAG_GLOBAL ? rh_search_again(matching) : 0;
}

/* This and the next start from the first match. */
static JSValue rh_replace_by_template(rh_matching *matching, JSString *template)
{
    StringBuffer buffer;
    rh_span first = rh_span_of(matching, 0);
    int32_t expected = matching->subject->len - (first.end - first.start) + template->len;
    string_buffer_init2(matching->ctx, &buffer, min_int(expected, RH_LONGEST_GUESS), 0);
    int32_t done = 0;
    int outcome = 1;
    while (outcome > 0) {
        rh_span match = rh_span_of(matching, 0);
        rh_write_span(&buffer, matching->subject, done, match.start);
        rh_expand_template(matching, &buffer, template);
        done = match.end;
        outcome = buffer.error_status ? -1 : rh_next_to_replace(matching);
    }
    return rh_finish_replacing(matching, &buffer, done, outcome == 0);
}

/* Returns false once it has thrown. */
static bool rh_list_groups(const rh_matching *matching, rh_span_list *list)
{
    if (list->count + matching->group_count > list->capacity) {
        rh_span *allocated = list->spans == list->first_spans ? NULL : list->spans;
        rh_span *spans = js_realloc(matching->ctx, allocated, 2 * list->capacity * sizeof(rh_span));
        if (!spans)
            return false;
        if (!allocated)
            memcpy(spans, list->first_spans, list->count * sizeof(rh_span));
        list->spans = spans;
        list->capacity *= 2;
    }
    for (uint32_t i = 0; i < matching->group_count; i++)
        list->spans[list->count++] = rh_span_of(matching, i);
    return true;
}

static JSValue rh_call_replacer(const rh_matching *matching, JSValueConst function,
                                const rh_span *spans)
{
    JSContext *ctx = matching->ctx;
    JSValue arguments[RH_MOST_GROUPS_PASSED + 3];
    bool has_names = matching->flags & LRE_FLAG_NAMED_GROUPS;
    JSValue result = JS_UNDEFINED;
    uint32_t count = 0;
    for (; count < matching->group_count && !JS_IsException(result); count++)
        result = arguments[count] = rh_text_of(matching, spans[count]);
    if (!JS_IsException(result)) {
        arguments[count++] = js_int32(spans[0].start);
        arguments[count++] = js_dup(rh_string_value(matching->subject));
        if (has_names)
            result = arguments[count++] = rh_make_named_groups(matching, arguments);
    }
    if (!JS_IsException(result))
        result = JS_Call(ctx, function, JS_UNDEFINED, (int)count, vc(arguments));
    while (count)
        rh_release(ctx->rt, arguments[--count]);
    return JS_VALUE_GET_TAG(result) == JS_TAG_STRING ? result : JS_ToStringFree(ctx, result);
}

static JSValue rh_replace_listed(const rh_matching *matching, JSValueConst function,
                                 const rh_span_list *list)
{
    StringBuffer buffer;
    string_buffer_init2(matching->ctx, &buffer, min_int(matching->subject->len, RH_LONGEST_GUESS),
                        0);
    int32_t done = 0;
    for (size_t i = 0; i < list->count; i += matching->group_count) {
        JSValue text = rh_call_replacer(matching, function, &list->spans[i]);
        if (JS_IsException(text))
            return rh_finish_replacing(matching, &buffer, done, false);
        rh_write_span(&buffer, matching->subject, done, list->spans[i].start);
        string_buffer_concat_value_free(&buffer, text);
        done = list->spans[i].end;
    }
    return rh_finish_replacing(matching, &buffer, done, true);
}

/* All the matches are found first, so nothing that the function does can change them. */
static JSValue rh_replace_by_function(rh_matching *matching, JSValueConst function)
{
    rh_span_list list;
    list.spans = list.first_spans;
    list.count = 0;
    list.capacity = RH_FIRST_SPAN_CAPACITY;
    int outcome = 1;
    while (outcome > 0)
        outcome = rh_list_groups(matching, &list) ? rh_next_to_replace(matching) : -1;
    JSValue result = outcome < 0 ? JS_EXCEPTION : rh_replace_listed(matching, function, &list);
    if (list.spans != list.first_spans)
        js_free(matching->ctx, list.spans);
    return result;
}

static JSValue rh_replace_matches(rh_matching *matching, JSString *template, JSValueConst function)
{
    bool is_global = matching->flags & LRE_FLAG_GLOBAL;
    if (is_global)
        rh_set_last_index(matching, 0);
    int outcome = is_global ? rh_search_from(matching, 0) : rh_search_once(matching);
    if (outcome <= 0)
        return outcome < 0 ? JS_EXCEPTION : js_dup(rh_string_value(matching->subject));
    return template ? rh_replace_by_template(matching, template)
                    : rh_replace_by_function(matching, function);
}

static bool rh_may_name_group(const rh_matching *matching, JSString *template)
{
    for (int i = 0; (matching->flags & LRE_FLAG_NAMED_GROUPS) && i + 1 < template->len; i++) {
        if (string_get(template, i) == '$' && string_get(template, i + 1) == '<')
            return true;
    }
    return false;
}

static bool rh_regexp_replace(JSValue *result, JSContext *ctx, JSValueConst receiver,
                              JSValueConst subject, JSValueConst replacement)
{
    rh_matching matching;
    if (!rh_start_matching(&matching, ctx, rh_plain_regexp(ctx, receiver), subject,
                           RH_ANY_REGEXP_FLAGS))
        return false;
    JSString *template = rh_quiet_string(ctx, replacement);
    bool is_usual =
        template ? !rh_may_name_group(&matching, template)
                 : matching.group_count <= RH_MOST_GROUPS_PASSED && JS_IsFunction(ctx, replacement);
    if (is_usual)
        *result = rh_replace_matches(&matching, template, replacement);
    if (template)
        rh_release(ctx->rt, rh_string_value(template));
    rh_end_matching(&matching);
    return is_usual;
}
