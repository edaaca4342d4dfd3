/* JSON.stringify for values that run no script: primitives, flat or frozen arrays and plain
 * objects.
 *
 * At anything else the text is taken back. The engine then writes that one level, and offers each
 * of its members here again. */

enum {
    RH_DEEPEST_JSON = 128,
    /* Each level that the engine writes can waste one attempt on all that lies below. */
    RH_MOST_JSON_RETRIES = 8,
};

typedef struct rh_json_writer {
    JSContext *ctx;
    StringBuffer *buffer;
    JSString *gap;    /* NULL for compact text */
    JSString *indent; /* of the value that the engine offered */
    /* The last ones that were found to have no toJSON. */
    const JSObject *object_prototype;
    const JSObject *array_prototype;
    uint32_t outer_count; /* of the open objects, how many the engine is writing */
    uint32_t open_count;
    const JSObject *open[RH_DEEPEST_JSON];
} rh_json_writer;

/* After an error a buffer has no room, and ignores what is written. */
static force_inline void rh_write_bytes(StringBuffer *buffer, const void *bytes, int count)
{
    if (likely(!buffer->is_wide_char && count < buffer->size - buffer->len)) {
        rh_copy_bytes((uint8_t *)(buffer->str + 1) + buffer->len, bytes, (size_t)count);
        buffer->len += count;
    } else if (count) {
        string_buffer_write8(buffer, bytes, count);
    }
}

static force_inline void rh_write_byte(StringBuffer *buffer, char byte)
{
    if (likely(!buffer->is_wide_char && buffer->len < buffer->size))
        ((char *)(buffer->str + 1))[buffer->len++] = byte;
    else
        string_buffer_putc8(buffer, (uint8_t)byte);
}

static force_inline bool rh_needs_escape(uint8_t byte)
{
    return byte < ' ' || byte == '"' || byte == '\\';
}

/* Returns the first byte that cannot stand for itself between quotes, or `end`. */
static force_inline const uint8_t *rh_skip_unescaped(const uint8_t *next, const uint8_t *end,
                                                     uint8_t highest)
{
    for (; end - next >= (ptrdiff_t)sizeof(rh_bytes); next += sizeof(rh_bytes)) {
        rh_bytes bytes = rh_load_bytes(next);
        rh_byte_halves stops =
            (rh_byte_halves)((bytes < ' ') | (bytes == '"') | (bytes == '\\') | (bytes > highest));
        if (stops[0] | stops[1])
            return next + (stops[0] ? ctz64(stops[0]) : 64 + ctz64(stops[1])) / CHAR_BIT;
    }
    while (next < end && !rh_needs_escape(*next) && *next <= highest)
        next++;
    return next;
}

static no_inline void rh_write_escape(StringBuffer *buffer, uint8_t byte)
{
    static const char letters[] = {
        ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n',  ['\f'] = 'f',
        ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\',
    };
    const char *hex = "0123456789abcdef";
    if (letters[byte])
        rh_write_bytes(buffer, (char[]){'\\', letters[byte]}, 2);
    else
        rh_write_bytes(buffer, (char[]){'\\', 'u', '0', '0', hex[byte >> 4], hex[byte & 15]}, 6);
}

static void rh_write_quoted(StringBuffer *buffer, JSValueConst value)
{
    JSString *text = rh_text_or_null(value);
    if (unlikely(!text || text->is_wide_char)) {
        JSValue quoted = JS_ToQuotedString(buffer->ctx, value);
        if (JS_IsException(quoted))
            string_buffer_set_error(buffer);
        else
            string_buffer_concat_value_free(buffer, quoted);
        return;
    }
    const uint8_t *next = str8(text);
    const uint8_t *end = next + text->len;
    rh_write_byte(buffer, '"');
    for (;;) {
        const uint8_t *stop = rh_skip_unescaped(next, end, UINT8_MAX);
        rh_write_bytes(buffer, next, (int)(stop - next));
        if (stop == end)
            break;
        rh_write_escape(buffer, *stop);
        next = stop + 1;
    }
    rh_write_byte(buffer, '"');
}

static no_inline void rh_write_new_line(const rh_json_writer *writer)
{
    rh_write_byte(writer->buffer, '\n');
    string_buffer_concat(writer->buffer, writer->indent, 0, writer->indent->len);
    for (uint32_t i = writer->outer_count; i < writer->open_count; i++) {
        if (writer->gap->is_wide_char)
            string_buffer_concat(writer->buffer, writer->gap, 0, writer->gap->len);
        else
            rh_write_bytes(writer->buffer, str8(writer->gap), writer->gap->len);
    }
}

static force_inline void rh_start_member(const rh_json_writer *writer, bool is_first)
{
    if (!is_first)
        rh_write_byte(writer->buffer, ',');
    if (writer->gap)
        rh_write_new_line(writer);
}

static force_inline void rh_close_members(rh_json_writer *writer, bool has_any, char bracket)
{
    writer->open_count--;
    if (has_any && writer->gap)
        rh_write_new_line(writer);
    rh_write_byte(writer->buffer, bracket);
}

static bool rh_write_members(rh_json_writer *writer, JSObject *object);

static force_inline bool rh_lacks_to_json(rh_json_writer *writer, JSObject *object)
{
    JSObject *prototype = object->shape->proto;
    const JSObject **known =
        object->class_id == JS_CLASS_ARRAY ? &writer->array_prototype : &writer->object_prototype;
    if (prototype != *known && !rh_lacks_property(prototype, JS_ATOM_toJSON))
        return false;
    *known = prototype;
    return !find_own_property1(object, JS_ATOM_toJSON);
}

static force_inline bool rh_write_json(rh_json_writer *writer, JSValueConst value)
{
    StringBuffer *buffer = writer->buffer;
    char digits[RH_DECIMAL_ROOM];
    char *end = digits + sizeof(digits);
    const char *start;
    switch (JS_VALUE_GET_TAG(value)) {
    case JS_TAG_OBJECT:
        return rh_lacks_to_json(writer, JS_VALUE_GET_OBJ(value)) &&
               rh_write_members(writer, JS_VALUE_GET_OBJ(value));
    case JS_TAG_STRING:
    case JS_TAG_STRING_ROPE:
        rh_write_quoted(buffer, value);
        return true;
    case JS_TAG_INT:
        start = rh_write_decimal(end, (rh_decimal){rh_magnitude_of(JS_VALUE_GET_INT(value)), 0},
                                 JS_VALUE_GET_INT(value) < 0);
        rh_write_bytes(buffer, start, (int)(end - start));
        return true;
    case JS_TAG_FLOAT64:
        start = rh_write_shortest(end, JS_VALUE_GET_FLOAT64(value));
        if (start)
            rh_write_bytes(buffer, start, (int)(end - start));
        else
            string_buffer_concat_value(buffer,
                                       isfinite(JS_VALUE_GET_FLOAT64(value)) ? value : JS_NULL);
        return true;
    case JS_TAG_BOOL:
        if (JS_VALUE_GET_BOOL(value))
            rh_write_bytes(buffer, "true", 4);
        else
            rh_write_bytes(buffer, "false", 5);
        return true;
    case JS_TAG_NULL:
    case JS_TAG_UNDEFINED:
    case JS_TAG_SYMBOL:
        rh_write_bytes(buffer, "null", 4);
        return true;
    default:
        return false;
    }
}

static bool rh_write_elements(rh_json_writer *writer, rh_value_run elements)
{
    rh_write_byte(writer->buffer, '[');
    for (uint32_t i = 0; i < elements.count; i++) {
        rh_start_member(writer, i == 0);
        if (writer->buffer->error_status || !rh_write_json(writer, elements.values[i]))
            return false;
    }
    rh_close_members(writer, elements.count, ']');
    return true;
}

static bool rh_write_properties(rh_json_writer *writer, const JSObject *object)
{
    JSRuntime *rt = writer->ctx->rt;
    StringBuffer *buffer = writer->buffer;
    bool has_any = false;
    rh_write_byte(buffer, '{');
    for (int i = 0; !buffer->error_status && i < object->shape->prop_count; i++) {
        const JSShapeProperty *entry = &get_shape_prop(object->shape)[i];
        if (entry->atom == JS_ATOM_NULL || !(entry->flags & JS_PROP_ENUMERABLE))
            continue;
        if (!rh_is_plain_data(entry) || rh_may_be_index(rt, entry->atom))
            return false;
        JSString *name = rt->atom_array[entry->atom];
        JSValueConst value = object->prop[i].u.value;
        if (name->atom_type != JS_ATOM_TYPE_STRING || JS_IsUndefined(value) || JS_IsSymbol(value))
            continue;
        rh_start_member(writer, !has_any);
        has_any = true;
        rh_write_quoted(buffer, rh_string_value(name));
        rh_write_byte(buffer, ':');
        if (writer->gap)
            rh_write_byte(buffer, ' ');
        if (!rh_write_json(writer, value))
            return false;
    }
    rh_close_members(writer, has_any, '}');
    return true;
}

static bool rh_write_members(rh_json_writer *writer, JSObject *object)
{
    if (writer->open_count == RH_DEEPEST_JSON || js_check_stack_overflow(writer->ctx->rt, 0))
        return false;
    for (uint32_t i = 0; i < writer->open_count; i++) {
        if (writer->open[i] == object)
            return false;
    }
    writer->open[writer->open_count++] = object;
    if (object->class_id == JS_CLASS_OBJECT)
        return rh_write_properties(writer, object);
    rh_value_run elements;
    return rh_find_all_elements(rh_object_value(object), &elements) &&
           rh_write_elements(writer, elements);
}

/* The engine has already called the value's toJSON. */
static no_inline bool rh_try_write_json(JSContext *ctx, const JSONStringifyContext *state,
                                        JSObject *object, JSValueConst indent)
{
    const JSObject *outer = rh_whole_array(state->stack);
    /* The engine pushes each open object on that array, where an inherited setter would see it. */
    if (!JS_IsUndefined(state->replacer_func) || !JS_IsUndefined(state->property_list) || !outer ||
        !rh_takes_new_elements(ctx, outer) || outer->u.array.count > RH_MOST_JSON_RETRIES ||
        !rh_flat_or_null(indent))
        return false;
    rh_json_writer writer;
    writer.ctx = ctx;
    writer.buffer = state->b;
    writer.gap = JS_IsEmptyString(state->gap) ? NULL : JS_VALUE_GET_STRING(state->gap);
    writer.indent = JS_VALUE_GET_STRING(indent);
    writer.object_prototype = writer.array_prototype = NULL;
    writer.open_count = writer.outer_count = outer->u.array.count;
    for (uint32_t i = 0; i < writer.outer_count; i++)
        writer.open[i] = rh_object_or_null(outer->u.array.u.values[i]);
    int length = state->b->len;
    /* Making an error can run script, which must wait until no value is borrowed. */
    bool was_building = ctx->rt->in_build_stack_trace;
    ctx->rt->in_build_stack_trace = true;
    bool is_written = rh_write_members(&writer, object);
    ctx->rt->in_build_stack_trace = was_building;
    if (state->b->error_status) {
        if (needs_backtrace(ctx->rt->current_exception))
            build_backtrace(ctx, ctx->rt->current_exception, JS_UNDEFINED, NULL, 0, 0, 0);
        return true;
    }
    if (!is_written)
        state->b->len = length;
    return is_written;
}

static int js_json_to_str(JSContext *ctx, JSONStringifyContext *state, JSValueConst holder,
                          JSValue value, JSValueConst indent)
{
    if (state->b->error_status)
        return stock_js_json_to_str(ctx, state, holder, value, indent);
    if (JS_IsString(value))
        rh_write_quoted(state->b, value);
    else if (!JS_IsObject(value) || !rh_try_write_json(ctx, state, JS_VALUE_GET_OBJ(value), indent))
        return stock_js_json_to_str(ctx, state, holder, value, indent);
    rh_release(ctx->rt, value);
    return state->b->error_status;
}
