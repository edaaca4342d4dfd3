/* Builds a string from several: templates and concat, join, padding and replacements. */

static int string_buffer_fill(StringBuffer *buffer, int code_unit, int count)
{
    if (buffer->is_wide_char || code_unit > 0xff || count <= 0 ||
        count > buffer->size - buffer->len)
        return stock_string_buffer_fill(buffer, code_unit, count);
    memset(str8(buffer->str) + buffer->len, code_unit, (size_t)count);
    buffer->len += count;
    return 0;
}

typedef struct rh_text_size {
    uint64_t length;
    bool is_wide;
} rh_text_size;

static force_inline uint32_t rh_magnitude_of(int32_t number)
{
    return number < 0 ? -(uint32_t)number : (uint32_t)number;
}

static force_inline uint32_t rh_length_of_int(int32_t number)
{
    uint32_t length = 1 + (number < 0);
    for (uint64_t bound = 10; rh_magnitude_of(number) >= bound; bound *= 10)
        length++;
    return length;
}

/* A piece is a flat string or an int. Returns false for any other value. */
static force_inline bool rh_measure_piece(rh_text_size *size, JSValueConst piece)
{
    const JSString *text = rh_text_or_null(piece);
    if (text) {
        size->length += text->len;
        size->is_wide |= text->is_wide_char;
    } else if (JS_VALUE_GET_TAG(piece) == JS_TAG_INT) {
        size->length += rh_length_of_int(JS_VALUE_GET_INT(piece));
    } else {
        return false;
    }
    return true;
}

static force_inline void rh_put_ascii(JSString *text, uint32_t position, uint32_t character)
{
    if (text->is_wide_char)
        ((uint16_t *)(text + 1))[position] = (uint16_t)character;
    else
        ((uint8_t *)(text + 1))[position] = (uint8_t)character;
}

/* Returns the position after the piece. */
static force_inline uint32_t rh_put_piece(JSString *whole, uint32_t position, JSValueConst piece)
{
    JSString *text = rh_text_or_null(piece);
    if (text) {
        rh_copy_text(whole, position, text);
        return position + text->len;
    }
    int32_t number = JS_VALUE_GET_INT(piece);
    uint32_t end = position + rh_length_of_int(number);
    if (number < 0)
        rh_put_ascii(whole, position++, '-');
    for (uint32_t rest = rh_magnitude_of(number), i = end; i > position; rest /= 10)
        rh_put_ascii(whole, --i, '0' + rest % 10);
    return end;
}

/* A template calls this on its first literal part, which is empty in `${text}more`. */
static JSValue js_string_concat(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    if (!JS_IsString(receiver))
        return stock_js_string_concat(ctx, receiver, argc, argv);
    JSValueConst head = receiver;
    int first = 0;
    if (argc && !string_rope_get_len(receiver) && JS_IsString(argv[0]))
        head = argv[first++];
    rh_text_size size = {0};
    bool is_measured = rh_measure_piece(&size, head);
    for (int i = first; is_measured && i < argc; i++)
        is_measured = rh_measure_piece(&size, argv[i]);
    JSString *start = rh_flat_or_null(head);
    uint32_t appends = start ? rh_count_appends(start) : 0;
    bool is_growing = start && size.length >= RH_SHORTEST_BUFFERED &&
                      (appends >= RH_APPENDS_BEFORE_BUFFERING || rh_buffer_ending_with(start));
    JSString *whole = is_measured && !is_growing && size.length <= JS_STRING_ROPE_SHORT2_LEN
                          ? rh_new_text(ctx->rt, (uint32_t)size.length, size.is_wide)
                          : NULL;
    if (whole) {
        uint32_t position = rh_put_piece(whole, 0, head);
        for (int i = first; i < argc; i++)
            position = rh_put_piece(whole, position, argv[i]);
        whole->hash = min_uint32(appends + 1, RH_APPENDS_BEFORE_BUFFERING);
        return rh_string_value(whole);
    }
    JSValue sum = js_dup(head);
    for (int i = first; i < argc && !JS_IsException(sum); i++)
        sum = JS_ConcatString(ctx, sum, js_dup(argv[i]));
    return sum;
}

static JSValue js_array_join(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                             int is_local)
{
    const JSObject *array = rh_whole_array(receiver);
    JSValueConst given = rh_argument(argc, argv, 0);
    JSString *separator = rh_flat_or_null(given);
    if (is_local || !array || !array->u.array.count || !(separator || JS_IsUndefined(given)))
        return stock_js_array_join(ctx, receiver, argc, argv, is_local);
    const JSValue *values = array->u.array.u.values;
    uint32_t count = array->u.array.count;
    uint32_t separator_length = separator ? separator->len : 1;
    /* An empty text must not be wide: to the engine, that is a symbol's missing description. */
    rh_text_size size = {(uint64_t)separator_length * (count - 1),
                         count > 1 && separator && separator->is_wide_char};
    uint32_t measured = 0;
    while (measured < count && rh_measure_piece(&size, values[measured]))
        measured++;
    JSString *whole = measured == count && size.length <= JS_STRING_LEN_MAX
                          ? rh_new_text(ctx->rt, (uint32_t)size.length, size.is_wide)
                          : NULL;
    if (!whole)
        return stock_js_array_join(ctx, receiver, argc, argv, is_local);
    uint32_t position = rh_put_piece(whole, 0, values[0]);
    for (uint32_t i = 1; i < count; i++) {
        if (separator)
            rh_copy_text(whole, position, separator);
        else
            rh_put_ascii(whole, position, ',');
        position = rh_put_piece(whole, position + separator_length, values[i]);
    }
    return rh_string_value(whole);
}

static JSValue js_string___GetSubstitution(JSContext *ctx, JSValueConst receiver, int argc,
                                           JSValueConst *argv)
{
    enum {
        MATCHED,
        SUBJECT,
        POSITION,
        CAPTURES,
        NAMED_CAPTURES,
        REPLACEMENT
    };
    JSString *replacement = rh_flat_or_null(argv[REPLACEMENT]);
    bool is_literal = replacement && JS_IsString(argv[MATCHED]) && JS_IsString(argv[SUBJECT]) &&
                      JS_IsNumber(argv[POSITION]) && JS_IsUndefined(argv[CAPTURES]) &&
                      string_indexof_char(replacement, '$', 0) < 0;
    return is_literal ? js_dup(argv[REPLACEMENT])
                      : stock_js_string___GetSubstitution(ctx, receiver, argc, argv);
}
