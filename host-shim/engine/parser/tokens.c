/* Reads the usual tokens: ASCII names, small integers, strings with no escapes, and operators.
 *
 * The parser's state is changed only once a token is whole, so the engine can read any other from
 * the same place, and report any error. The positions that it records are quirky, and are part of
 * the bytecode: a column comes from `mark`, which moves at blanks and names but not at operators.
 */

/* The engine lets chains grow to two atoms on average and then doubles the table, and each step
 * along a chain misses the processor's cache. This quadruples it at one atom for each bucket. */
static int JS_ResizeAtomHash(JSRuntime *rt, int buckets)
{
    enum {
        MOST_BUCKETS_TO_SPREAD = 1 << 18,
    };
    if (!rt->atom_hash_size || buckets > MOST_BUCKETS_TO_SPREAD || rt->malloc_state.malloc_limit)
        return stock_JS_ResizeAtomHash(rt, buckets);
    int status = stock_JS_ResizeAtomHash(rt, 2 * buckets);
    if (status == 0)
        rt->atom_count_resize = rt->atom_hash_size;
    return status;
}

/* Returns a borrowed atom or JS_ATOM_NULL. Source text repeats its names, and the keywords would be
 * last in their chains, so what is found moves to the front. */
static force_inline JSAtom rh_find_source_name(JSRuntime *rt, const uint8_t *name, size_t length,
                                               uint32_t hash)
{
    uint32_t *bucket = &rt->atom_hash[hash & (rt->atom_hash_size - 1)];
    for (uint32_t *link = bucket; *link != JS_ATOM_NULL;) {
        JSAtom atom = *link;
        JSString *known = rt->atom_array[atom];
        if (known->hash == hash && known->atom_type == JS_ATOM_TYPE_STRING &&
            known->len == length && !known->is_wide_char && !memcmp(str8(known), name, length)) {
            if (link != bucket) {
                *link = known->hash_next;
                known->hash_next = *bucket;
                *bucket = atom;
            }
            return atom;
        }
        link = &known->hash_next;
    }
    return JS_ATOM_NULL;
}

/* Returns NULL, and throws nothing, if there is no memory. */
static JSString *rh_copy_source_text(JSRuntime *rt, const uint8_t *start, size_t length)
{
    JSString *text = length <= JS_STRING_LEN_MAX ? rh_new_text(rt, (uint32_t)length, false) : NULL;
    if (text)
        memcpy(str8(text), start, length);
    return text;
}

static no_inline JSAtom rh_add_source_name(JSRuntime *rt, const uint8_t *name, size_t length)
{
    JSString *text = rh_copy_source_text(rt, name, length);
    return text ? __JS_NewAtom(rt, text, JS_ATOM_TYPE_STRING) : JS_ATOM_NULL;
}

/* Each of the next three returns where its token ends, or NULL having made nothing. */

static force_inline const uint8_t *rh_read_source_name(JSRuntime *rt, const uint8_t *start,
                                                       JSAtom *name)
{
    enum {
        HASH_FACTOR = 263, /* as in hash_string8 */
    };
    const uint8_t *at = start;
    uint32_t hash = JS_ATOM_TYPE_STRING;
    do
        hash = hash * HASH_FACTOR + *at++;
    while (rh_is_name_part(*at));
    if (unlikely(rh_may_continue_name(*at)))
        return NULL;
    size_t length = (size_t)(at - start);
    hash = (hash ^ hash32((uint32_t)length)) & JS_ATOM_HASH_MASK;
    *name = rh_find_source_name(rt, start, length, hash);
    if (*name == JS_ATOM_NULL)
        *name = rh_add_source_name(rt, start, length);
    else
        JS_DupAtomRT(rt, *name);
    return *name == JS_ATOM_NULL ? NULL : at;
}

static force_inline const uint8_t *rh_read_small_integer(const uint8_t *start, JSValue *number)
{
    enum {
        MOST_DIGITS = 9,
    };
    const uint8_t *at = start;
    uint32_t value = 0;
    while (is_digit(*at))
        value = value * 10 + (uint32_t)(*at++ - '0');
    if (at - start > (*start == '0' ? 1 : MOST_DIGITS) || *at == '.' || rh_is_name_part(*at) ||
        rh_may_continue_name(*at))
        return NULL;
    *number = js_int32((int32_t)value);
    return at;
}

static no_inline const uint8_t *rh_read_plain_string(JSRuntime *rt, const uint8_t *quote,
                                                     const uint8_t *end, JSValue *string)
{
    const uint8_t *at = rh_skip_printable(quote + 1, end, *quote, '\\');
    if (at >= end || *at != *quote)
        return NULL;
    size_t length = (size_t)(at - quote) - 1;
    JSString *text = length ? rh_copy_source_text(rt, quote + 1, length)
                            : JS_VALUE_GET_STRING(js_empty_string(rt));
    *string = rh_string_value(text);
    return text ? at + 1 : NULL;
}

/* Returns where the next token starts, or NULL at an unusual comment. */
static force_inline const uint8_t *rh_skip_blanks(const uint8_t *at, const uint8_t *end,
                                                  rh_lines *lines)
{
    for (;;) {
        rh_character_kind kind = rh_character_kinds[*at];
        if (kind == RH_CHARACTER_SPACE) {
            at = rh_skip_indentation(at, end);
        } else if (kind == RH_CHARACTER_NEWLINE) {
            at += at[0] == '\r' && at[1] == '\n';
            rh_pass_line_feed(lines, at);
            at = rh_skip_indentation(at, end);
        } else if (kind == RH_CHARACTER_SLASH && rh_starts_comment(at)) {
            /* A copy, so that the caller's can stay in registers. */
            rh_lines after = *lines;
            at = rh_skip_comment(at, end, &after);
            if (!at)
                return NULL;
            *lines = after;
        } else {
            return at;
        }
    }
}

/* Releases the current token, and gives the next one its position. */
static force_inline void rh_start_token(JSParseState *s, int token, const uint8_t *start,
                                        const uint8_t *end, const rh_lines *lines)
{
    if (s->token.val == TOK_IDENT)
        JS_FreeAtom(s->ctx, s->token.u.ident.atom);
    else if (s->token.val < 0)
        free_token(s, &s->token);
    if (start != s->buf_ptr || token == TOK_IDENT)
        s->mark = start;
    s->last_ptr = s->buf_ptr;
    s->last_line_num = s->token.line_num;
    s->last_col_num = s->token.col_num;
    s->buf_ptr = end;
    s->line_start = lines->line_start;
    s->eol = lines->eol;
    s->line_num = lines->line_num;
    s->got_lf = lines->got_lf;
    s->token.val = token;
    s->token.ptr = start;
    s->token.line_start = lines->line_start;
    s->token.line_num = lines->line_num;
    s->token.col_num = max_int(1, (int)(s->mark - lines->eol));
}

/* Returns false, having changed nothing, if the token is not a usual one. */
static force_inline bool rh_try_next_token(JSParseState *s)
{
    enum {
        STACK_FOR_TOKEN = 1000, /* what the engine asks for, which bounds the parser's recursion */
    };
    JSRuntime *rt = s->ctx->rt;
    rh_lines lines = {s->line_start, s->eol, s->line_num, false};
    const uint8_t *start = rh_skip_blanks(s->buf_ptr, s->buf_end, &lines);
    if (!start || js_check_stack_overflow(rt, STACK_FOR_TOKEN))
        return false;
    const uint8_t *end = start + 1;
    int token = *start;
    JSAtom name = JS_ATOM_NULL;
    JSValue value = JS_UNDEFINED;
    rh_character_kind kind = rh_character_kinds[*start];
    if (kind == RH_CHARACTER_LETTER) {
        token = TOK_IDENT;
        end = rh_read_source_name(rt, start, &name);
    } else if (kind == RH_CHARACTER_OPERATOR || kind == RH_CHARACTER_SLASH) {
        rh_operator_token read = rh_read_operator(start);
        token = read.token;
        end = read.length ? start + read.length : NULL;
    } else if (kind == RH_CHARACTER_QUOTE) {
        token = TOK_STRING;
        end = rh_read_plain_string(rt, start, s->buf_end, &value);
    } else if (kind == RH_CHARACTER_DIGIT) {
        token = TOK_NUMBER;
        end = rh_read_small_integer(start, &value);
    } else if (kind == RH_CHARACTER_OTHER) {
        token = TOK_EOF;
        end = !*start && start >= s->buf_end ? start : NULL;
    }
    if (!end)
        return false;
    rh_start_token(s, token, start, end, &lines);
    if (token == TOK_IDENT) {
        s->token.u.ident.atom = name;
        s->token.u.ident.has_escape = false;
        s->token.u.ident.is_reserved = false;
        if (name <= JS_ATOM_await)
            update_token_ident(s);
    } else if (token == TOK_STRING) {
        s->token.u.str.str = value;
        s->token.u.str.sep = *start;
    } else if (token == TOK_NUMBER) {
        s->token.u.num.val = value;
    }
    return true;
}

_Static_assert(JS_ATOM_await == TOK_LAST_KEYWORD - TOK_FIRST_KEYWORD + 1,
               "no atom after `await` is a keyword");

static no_inline int next_token(JSParseState *s)
{
    return rh_try_next_token(s) ? 0 : stock_next_token(s);
}
