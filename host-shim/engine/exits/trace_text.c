/* Writes the usual stack trace without printf: one that no hook formats, with names in ASCII. */

enum {
    RH_TRACE_ROOM = 2048,
    RH_MOST_TRACED_FRAMES = 64,
};

typedef struct rh_trace {
    bool has_failed;
    uint32_t length;
    char text[RH_TRACE_ROOM];
} rh_trace;

static force_inline void rh_trace_bytes(rh_trace *trace, const void *bytes, size_t count)
{
    trace->has_failed |= count > RH_TRACE_ROOM - trace->length;
    if (!trace->has_failed) {
        rh_copy_bytes((uint8_t *)trace->text + trace->length, bytes, count);
        trace->length += (uint32_t)count;
    }
}

static force_inline void rh_trace_word(rh_trace *trace, const char *word)
{
    rh_trace_bytes(trace, word, strlen(word));
}

/* The engine goes through C strings in UTF-8, which only matters for other characters. */
static void rh_trace_name(rh_trace *trace, JSString *name)
{
    if (!name || name->is_wide_char) {
        trace->has_failed = true;
        return;
    }
    const uint8_t *end = str8(name) + name->len;
    for (const uint8_t *next = str8(name); next < end; next++) {
        next = rh_skip_unescaped(next, end, INT8_MAX);
        trace->has_failed |= next < end && (!*next || *next > INT8_MAX);
    }
    rh_trace_bytes(trace, str8(name), name->len);
}

static void rh_trace_number(rh_trace *trace, int number)
{
    char digits[RH_DECIMAL_ROOM];
    char *end = digits + sizeof(digits);
    char *start = rh_write_decimal(end, (rh_decimal){rh_magnitude_of(number), 0}, number < 0);
    *--start = ':';
    rh_trace_bytes(trace, start, (size_t)(end - start));
}

static void rh_trace_position(JSContext *ctx, rh_trace *trace, JSFunctionBytecode *b,
                              const uint8_t *pc)
{
    int column;
    int line = find_line_num(ctx, b, (uint32_t)(pc - b->byte_code_buf - 1), &column);
    bool has_file = b->filename != JS_ATOM_NULL && !__JS_AtomIsTaggedInt(b->filename);
    rh_trace_word(trace, " (");
    rh_trace_name(trace, has_file ? ctx->rt->atom_array[b->filename] : NULL);
    if (line != -1) {
        rh_trace_number(trace, line);
        rh_trace_number(trace, column);
    }
    rh_trace_word(trace, ")\n");
}

/* Returns whether the trace goes on below this frame. */
static bool rh_trace_frame(JSContext *ctx, rh_trace *trace, const JSStackFrame *frame)
{
    JSObject *function = JS_VALUE_GET_OBJ(frame->cur_func);
    JSProperty *property;
    const JSShapeProperty *entry = find_own_property(&property, function, JS_ATOM_name);
    JSValueConst name = entry && rh_is_plain_data(entry) ? property->u.value : JS_UNDEFINED;
    rh_trace_word(trace, "    at ");
    if (JS_IsString(name) && string_rope_get_len(name))
        rh_trace_name(trace, rh_flat_or_null(name));
    else
        rh_trace_word(trace, "<anonymous>");
    JSFunctionBytecode *b = JS_GetFunctionBytecode(frame->cur_func);
    if (b && frame->cur_pc)
        rh_trace_position(ctx, trace, b, frame->cur_pc);
    else
        rh_trace_word(trace, b ? " (missing)\n" : " (native)\n");
    return !b || !b->backtrace_barrier;
}

/* Returns NULL if the engine must write it. */
static no_inline JSString *rh_write_trace(JSContext *ctx, int limit, bool skips_first)
{
    rh_trace trace;
    trace.has_failed = false;
    trace.length = 0;
    const JSStackFrame *frame = rh_visible_frames(ctx->rt, limit + 1);
    if (frame && skips_first)
        frame = frame->prev_frame;
    while (frame && limit-- && rh_trace_frame(ctx, &trace, frame))
        frame = frame->prev_frame;
    JSString *text = trace.has_failed ? NULL : rh_new_text(ctx->rt, trace.length, false);
    if (text)
        memcpy(text + 1, trace.text, trace.length);
    return text;
}

static void build_backtrace(JSContext *ctx, JSValueConst error, JSValueConst filter,
                            const char *filename, int line, int column, int flags)
{
    JSValueConst limit = ctx->error_stack_trace_limit;
    bool is_stored = can_store_error_stack(error);
    bool is_usual = !ctx->rt->in_build_stack_trace && !filename &&
                    !(flags & ~JS_BACKTRACE_FLAG_SKIP_FIRST_LEVEL) &&
                    !JS_IsObject(ctx->error_prepare_stack) &&
                    JS_VALUE_GET_TAG(limit) == JS_TAG_INT && JS_VALUE_GET_INT(limit) > 0 &&
                    (is_stored || !can_add_backtrace(error));
    JSString *text =
        is_usual
            ? rh_write_trace(ctx, min_int(JS_VALUE_GET_INT(limit), RH_MOST_TRACED_FRAMES), flags)
            : NULL;
    if (!text) {
        stock_build_backtrace(ctx, error, filter, filename, line, column, flags);
        return;
    }
    ctx->rt->jit.is_trace_due = false;
    if (JS_IsUndefined(ctx->error_back_trace))
        ctx->error_back_trace = js_dup(rh_string_value(text));
    if (is_stored)
        JS_VALUE_GET_OBJ(error)->u.object_data = rh_string_value(text);
    else
        js_free_string(ctx->rt, text);
}
