/* Finds where a literal ends, without making its value.
 *
 * Each function returns NULL unless the engine would read the same bytes with no error, in strict
 * and in sloppy code alike. */

/* Passes one character of any length. */
static const uint8_t *rh_skim_character(const uint8_t *at, const uint8_t *end)
{
    if (at >= end)
        return NULL;
    if (*at < 0x80)
        return at + 1;
    const uint8_t *next;
    utf8_decode(at, &next);
    return next == at + 1 ? NULL : next;
}

/* Stops at an escape, which the caller will not take for a token. */
static force_inline const uint8_t *rh_skim_name_parts(const uint8_t *at)
{
    for (;;) {
        while (rh_is_name_part(*at))
            at++;
        const uint8_t *next;
        if (likely(*at < 0x80) || !lre_js_is_ident_next((int)utf8_decode(at, &next)))
            return at;
        at = next;
    }
}

static const uint8_t *rh_skim_unicode_name(const uint8_t *at)
{
    const uint8_t *next;
    int first = (int)utf8_decode(at, &next);
    return lre_js_is_ident_first(first) ? rh_skim_name_parts(next) : NULL;
}

/* At least one. */
static const uint8_t *rh_skim_digits(const uint8_t *start, int radix)
{
    const uint8_t *at = start;
    while ((unsigned)from_hex(*at) < (unsigned)radix)
        at++;
    return at == start ? NULL : at;
}

static const uint8_t *rh_skim_fraction_and_exponent(const uint8_t *at)
{
    if (*at == '.')
        at = rh_skim_digits(at + 1, 10);
    if (at && (*at == 'e' || *at == 'E'))
        at = rh_skim_digits(at + 1 + (at[1] == '+' || at[1] == '-'), 10);
    return at;
}

static const uint8_t *rh_skim_number(const uint8_t *start)
{
    enum {
        LONGEST = 100, /* a much longer BigInt is an error */
    };
    int prefix = start[0] == '0' ? start[1] | ('a' - 'A') : 0;
    int radix = prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' ? 2 : 10;
    if (start[0] == '0' && is_digit(start[1]))
        return NULL;
    const uint8_t *at =
        *start == '.' ? start : rh_skim_digits(start + (radix == 10 ? 0 : 2), radix);
    if (at && *at == 'n')
        at++;
    else if (at && radix == 10)
        at = rh_skim_fraction_and_exponent(at);
    bool is_whole = at && *at != '.' && !rh_is_name_part(*at) && !rh_may_continue_name(*at);
    return is_whole && at - start <= LONGEST ? at : NULL;
}

/* Takes what follows the backslash. */
static const uint8_t *rh_skim_escape(const uint8_t *at, const uint8_t *end)
{
    if (*at == 'u' || *at == 'x')
        return lre_parse_escape(&at, true) < 0 ? NULL : at;
    if (is_digit(*at) && (*at != '0' || is_digit(at[1])))
        return NULL;
    return at[0] == '\r' && at[1] == '\n' ? at + 2 : rh_skim_character(at, end);
}

static const uint8_t *rh_skim_string(const uint8_t *at, const uint8_t *end)
{
    uint8_t quote = *at++;
    while (at) {
        at = rh_skip_printable(at, end, quote, '\\');
        if (at >= end || rh_character_kinds[*at] == RH_CHARACTER_NEWLINE)
            return NULL;
        if (*at == quote)
            return at + 1;
        at = *at == '\\' ? rh_skim_escape(at + 1, end) : rh_skim_character(at, end);
    }
    return NULL;
}

/* From after a backquote or a closing brace, to after the next backquote or `${`. */
static const uint8_t *rh_skim_template_part(const uint8_t *at, const uint8_t *end)
{
    while (at && at < end) {
        if (*at == '`')
            return at + 1;
        if (at[0] == '$' && at[1] == '{')
            return at + 2;
        at = rh_skim_character(at + (*at == '\\'), end);
    }
    return NULL;
}

static const uint8_t *rh_skim_regexp(const uint8_t *at, const uint8_t *end)
{
    bool is_in_class = false;
    for (at++; at && at < end; at = rh_skim_character(at, end)) {
        if (*at == '/' && !is_in_class)
            return rh_skim_name_parts(at + 1);
        if (*at == '\\')
            at++;
        else if (*at == '[' || *at == ']')
            is_in_class = *at == '[';
        if (rh_character_kinds[*at] == RH_CHARACTER_NEWLINE || rh_is_unicode_newline(at))
            return NULL;
    }
    return NULL;
}
