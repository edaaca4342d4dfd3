/* JSON.parse without a reviver. An object or array is made once all its members are known, with its
 * final size, and with the shape of a sibling if there is one. Text that is wrong or nested very
 * deeply is read again by the engine, which reports the error. */

typedef struct rh_json_reader {
    JSContext *ctx;
    const uint8_t *next;
    const uint8_t *end; /* a zero byte is there */
    int depth;
    /* The members of all open objects and arrays. An array's have no names. */
    uint32_t count;
    uint32_t capacity;
    JSValue *values;
    JSShapeProperty *entries;
} rh_json_reader;

/* Returns the next byte that matters, and stays before it. */
static force_inline uint8_t rh_skip_json_space(rh_json_reader *reader)
{
    const uint8_t *next = reader->next;
    while (*next <= ' ' && (*next == ' ' || *next == '\n' || *next == '\t' || *next == '\r'))
        next++;
    reader->next = next;
    return *next;
}

static force_inline bool rh_accept_byte(rh_json_reader *reader, uint8_t byte)
{
    bool is_there = rh_skip_json_space(reader) == byte;
    reader->next += is_there;
    return is_there;
}

/* Reads an escape or a character outside ASCII. Returns -1 for anything else. */
static int32_t rh_read_special_character(rh_json_reader *reader)
{
    static const char meanings[UINT8_MAX + 1] = {
        ['b'] = '\b', ['t'] = '\t', ['n'] = '\n',  ['f'] = '\f',
        ['r'] = '\r', ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',
    };
    const uint8_t *start = reader->next;
    if (*start >= 0x80) {
        uint32_t code_point = utf8_decode(start, &reader->next);
        return reader->next == start + 1 ? -1 : (int32_t)code_point;
    }
    if (*start != '\\' || !(start[1] == 'u' || meanings[start[1]]))
        return -1;
    reader->next += 2;
    if (start[1] != 'u')
        return meanings[start[1]];
    int32_t code_unit = 0;
    for (int i = 0; i < 4; i++) {
        int digit = from_hex(*reader->next++);
        if (digit < 0)
            return -1;
        code_unit = code_unit * 16 + digit;
    }
    return code_unit;
}

static no_inline JSValue rh_read_escaped_string(rh_json_reader *reader)
{
    enum {
        USUAL_LENGTH = 48,
    };
    StringBuffer buffer;
    string_buffer_init(reader->ctx, &buffer, USUAL_LENGTH);
    while (!buffer.error_status) {
        const uint8_t *stop = rh_skip_unescaped(reader->next, reader->end, INT8_MAX);
        /* Running out of memory is the only error that may be met here. */
        if (stop - reader->next >= JS_STRING_LEN_MAX - 2 - buffer.len)
            break;
        rh_write_bytes(&buffer, reader->next, (int)(stop - reader->next));
        reader->next = stop;
        if (*stop == '"') {
            reader->next++;
            return string_buffer_end(&buffer);
        }
        int32_t character = rh_read_special_character(reader);
        if (character < 0)
            break;
        string_buffer_putc(&buffer, (uint32_t)character);
    }
    string_buffer_free(&buffer);
    return JS_EXCEPTION;
}

/* Like the other readers, it returns JS_EXCEPTION to give up. */
static force_inline JSValue rh_read_string(rh_json_reader *reader)
{
    const uint8_t *start = reader->next;
    const uint8_t *stop = rh_skip_unescaped(start, reader->end, INT8_MAX);
    if (*stop != '"' || stop - start > JS_STRING_LEN_MAX)
        return rh_read_escaped_string(reader);
    reader->next = stop + 1;
    return stop == start ? js_empty_string(reader->ctx->rt)
                         : rh_narrow_value(reader->ctx, start, (uint32_t)(stop - start));
}

/* Returns a new reference, or JS_ATOM_NULL. */
static force_inline JSAtom rh_read_name(rh_json_reader *reader)
{
    const uint8_t *start = reader->next;
    const uint8_t *stop = rh_skip_unescaped(start, reader->end, INT8_MAX);
    JSAtom name = *stop == '"' && !is_digit(*start)
                      ? __JS_FindAtom(reader->ctx->rt, (const char *)start, (size_t)(stop - start),
                                      JS_ATOM_TYPE_STRING)
                      : JS_ATOM_NULL;
    if (name != JS_ATOM_NULL) {
        reader->next = stop + 1;
        return name;
    }
    JSValue text = rh_read_string(reader);
    return JS_IsException(text) ? JS_ATOM_NULL
                                : JS_NewAtomStr(reader->ctx, JS_VALUE_GET_STRING(text));
}

static inline const uint8_t *rh_skip_digits(const uint8_t *next)
{
    while (is_digit(*next))
        next++;
    return next;
}

static JSValue rh_read_number(rh_json_reader *reader)
{
    const char *start = (const char *)reader->next;
    const uint8_t *next = reader->next + (*start == '-');
    if (!is_digit(*next) || (*next == '0' && is_digit(next[1])))
        return JS_EXCEPTION;
    double number;
    reader->next = (const uint8_t *)rh_read_short_decimal(start, &number);
    if (reader->next)
        return js_number(number);
    next = rh_skip_digits(next);
    if (*next == '.' && is_digit(next[1]))
        next = rh_skip_digits(next + 1);
    if (*next == 'e' || *next == 'E') {
        const uint8_t *exponent = next + 1 + (next[1] == '+' || next[1] == '-');
        if (is_digit(*exponent))
            next = rh_skip_digits(exponent);
    }
    /* If strtod reads further, then what follows is an error in JSON. */
    reader->next = next;
    return js_number(strtod(start, NULL));
}

static force_inline JSValue rh_read_word(rh_json_reader *reader, const char *word, JSValue value)
{
    size_t length = strlen(word);
    if ((size_t)(reader->end - reader->next) < length || memcmp(reader->next, word, length) != 0)
        return JS_EXCEPTION;
    reader->next += length;
    return value;
}

static no_inline bool rh_grow_members(rh_json_reader *reader)
{
    enum {
        FEWEST_MEMBERS = 24,
    };
    JSRuntime *rt = reader->ctx->rt;
    size_t capacity = max_uint32(reader->capacity + reader->capacity / 2, FEWEST_MEMBERS);
    JSValue *values = capacity <= INT32_MAX
                          ? js_realloc_rt(rt, reader->values, capacity * sizeof(*values))
                          : NULL;
    if (!values)
        return false;
    reader->values = values;
    JSShapeProperty *entries = js_realloc_rt(rt, reader->entries, capacity * sizeof(*entries));
    if (!entries)
        return false;
    reader->entries = entries;
    reader->capacity = (uint32_t)capacity;
    return true;
}

static JSValue rh_read_json(rh_json_reader *reader);

/* Takes over the name. */
static force_inline bool rh_read_member(rh_json_reader *reader, JSAtom name)
{
    JSValue value =
        name == JS_ATOM_NULL || rh_accept_byte(reader, ':') ? rh_read_json(reader) : JS_EXCEPTION;
    if (JS_IsException(value) || (reader->count == reader->capacity && !rh_grow_members(reader))) {
        rh_release(reader->ctx->rt, value);
        JS_FreeAtom(reader->ctx, name);
        return false;
    }
    reader->values[reader->count] = value;
    reader->entries[reader->count++] = (JSShapeProperty){.atom = name, .flags = JS_PROP_C_W_E};
    return true;
}

static void rh_drop_members(rh_json_reader *reader, uint32_t first)
{
    while (reader->count > first) {
        rh_release(reader->ctx->rt, reader->values[--reader->count]);
        JS_FreeAtom(reader->ctx, reader->entries[reader->count].atom);
    }
}

static JSValue rh_read_array(rh_json_reader *reader)
{
    uint32_t first = reader->count;
    if (rh_accept_byte(reader, ']'))
        return rh_array_around(reader->ctx, NULL, 0);
    do {
        if (!rh_read_member(reader, JS_ATOM_NULL))
            return JS_EXCEPTION;
    } while (rh_accept_byte(reader, ','));
    JSObject *array = rh_accept_byte(reader, ']')
                          ? rh_new_array(reader->ctx, reader->values + first, reader->count - first)
                          : NULL;
    if (!array)
        return JS_EXCEPTION;
    reader->count = first;
    return rh_object_value(array);
}

/* Repeated names find no shape, and so are defined one by one like those of a new kind of object.
 */
static JSValue rh_make_json_object(rh_json_reader *reader, uint32_t first)
{
    JSContext *ctx = reader->ctx;
    const JSShapeProperty *entries = reader->entries + first;
    const JSValue *values = reader->values + first;
    int count = (int)(reader->count - first);
    JSShape *shape = rh_find_shape(ctx->rt, rh_object_or_null(ctx->class_proto[JS_CLASS_OBJECT]),
                                   entries, count);
    JSObject *shaped = shape ? rh_new_object(ctx->rt, shape, 0) : NULL;
    if (shaped) {
        for (int i = 0; i < count; i++) {
            rh_copy_value(&shaped->prop[i].u.value, &values[i]);
            JS_FreeAtom(ctx, entries[i].atom);
        }
        reader->count = first;
        return rh_object_value(shaped);
    }
    JSValue object = JS_NewObject(ctx);
    for (int i = 0; i < count && !JS_IsException(object); i++) {
        if (JS_DefinePropertyValue(ctx, object, entries[i].atom, js_dup(values[i]), JS_PROP_C_W_E) <
            0)
            set_value(ctx, &object, JS_EXCEPTION);
    }
    rh_drop_members(reader, first);
    return object;
}

static JSValue rh_read_object(rh_json_reader *reader)
{
    uint32_t first = reader->count;
    if (rh_accept_byte(reader, '}'))
        return JS_NewObject(reader->ctx);
    do {
        JSAtom name = rh_accept_byte(reader, '"') ? rh_read_name(reader) : JS_ATOM_NULL;
        if (name == JS_ATOM_NULL || !rh_read_member(reader, name))
            return JS_EXCEPTION;
    } while (rh_accept_byte(reader, ','));
    return rh_accept_byte(reader, '}') ? rh_make_json_object(reader, first) : JS_EXCEPTION;
}

static JSValue rh_read_json(rh_json_reader *reader)
{
    uint8_t first = rh_skip_json_space(reader);
    switch (first) {
    case '"':
        reader->next++;
        return rh_read_string(reader);
    case '[':
    case '{': {
        if (reader->depth == RH_DEEPEST_JSON || js_check_stack_overflow(reader->ctx->rt, 0))
            return JS_EXCEPTION;
        reader->next++;
        reader->depth++;
        JSValue value = first == '[' ? rh_read_array(reader) : rh_read_object(reader);
        reader->depth--;
        return value;
    }
    case 't':
        return rh_read_word(reader, "true", JS_TRUE);
    case 'f':
        return rh_read_word(reader, "false", JS_FALSE);
    case 'n':
        return rh_read_word(reader, "null", JS_NULL);
    default:
        return rh_read_number(reader);
    }
}

static JSValue JS_ParseJSON_internal(JSContext *ctx, const char *text, size_t length,
                                     const char *filename, JSONParseRecord *record)
{
    if (record || text[length])
        return stock_JS_ParseJSON_internal(ctx, text, length, filename, record);
    const uint8_t *start = (const uint8_t *)text;
    rh_json_reader reader = {.ctx = ctx, .next = start, .end = start + length};
    JSValue value = RH_QUIETLY(ctx->rt, rh_read_json(&reader));
    if (!JS_IsException(value) && (rh_skip_json_space(&reader) || reader.next != reader.end))
        set_value(ctx, &value, JS_EXCEPTION);
    rh_drop_members(&reader, 0);
    js_free_rt(ctx->rt, reader.values);
    js_free_rt(ctx->rt, reader.entries);
    return JS_IsException(value) ? stock_JS_ParseJSON_internal(ctx, text, length, filename, NULL)
                                 : value;
}
