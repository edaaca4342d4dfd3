/* Finds the ends of names, operators and comments in source text, which ends with a zero byte. */

typedef enum rh_character_kind {
    RH_CHARACTER_OTHER,
    RH_CHARACTER_LETTER, /* or `$` or `_` */
    RH_CHARACTER_DIGIT,
    RH_CHARACTER_SPACE,
    RH_CHARACTER_NEWLINE,
    RH_CHARACTER_SLASH,
    RH_CHARACTER_OPENER,
    RH_CHARACTER_CLOSER,
    RH_CHARACTER_SEPARATOR, /* a token whatever follows it */
    RH_CHARACTER_OPERATOR,
    RH_CHARACTER_QUOTE,
} rh_character_kind;

static const uint8_t rh_character_kinds[256] = {
    ['a' ... 'z'] = RH_CHARACTER_LETTER, ['A' ... 'Z'] = RH_CHARACTER_LETTER,
    ['$'] = RH_CHARACTER_LETTER,         ['_'] = RH_CHARACTER_LETTER,
    ['0' ... '9'] = RH_CHARACTER_DIGIT,  [' '] = RH_CHARACTER_SPACE,
    ['\t'] = RH_CHARACTER_SPACE,         ['\f'] = RH_CHARACTER_SPACE,
    ['\v'] = RH_CHARACTER_SPACE,         ['\n'] = RH_CHARACTER_NEWLINE,
    ['\r'] = RH_CHARACTER_NEWLINE,       ['/'] = RH_CHARACTER_SLASH,
    ['('] = RH_CHARACTER_OPENER,         ['['] = RH_CHARACTER_OPENER,
    ['{'] = RH_CHARACTER_OPENER,         [')'] = RH_CHARACTER_CLOSER,
    [']'] = RH_CHARACTER_CLOSER,         ['}'] = RH_CHARACTER_CLOSER,
    [','] = RH_CHARACTER_SEPARATOR,      [';'] = RH_CHARACTER_SEPARATOR,
    [':'] = RH_CHARACTER_SEPARATOR,      ['~'] = RH_CHARACTER_SEPARATOR,
    ['.'] = RH_CHARACTER_OPERATOR,       ['='] = RH_CHARACTER_OPERATOR,
    ['!'] = RH_CHARACTER_OPERATOR,       ['<'] = RH_CHARACTER_OPERATOR,
    ['>'] = RH_CHARACTER_OPERATOR,       ['+'] = RH_CHARACTER_OPERATOR,
    ['-'] = RH_CHARACTER_OPERATOR,       ['*'] = RH_CHARACTER_OPERATOR,
    ['%'] = RH_CHARACTER_OPERATOR,       ['&'] = RH_CHARACTER_OPERATOR,
    ['|'] = RH_CHARACTER_OPERATOR,       ['^'] = RH_CHARACTER_OPERATOR,
    ['?'] = RH_CHARACTER_OPERATOR,       ['"'] = RH_CHARACTER_QUOTE,
    ['\''] = RH_CHARACTER_QUOTE,
};

static force_inline bool rh_is_name_part(uint8_t character)
{
    return (unsigned)rh_character_kinds[character] - RH_CHARACTER_LETTER <=
           RH_CHARACTER_DIGIT - RH_CHARACTER_LETTER;
}

/* Only the engine can tell whether a name or a number goes on with such a character. */
static force_inline bool rh_may_continue_name(uint8_t character)
{
    return character == '\\' || character >= 0x80;
}

/* Skips one blank, and up to seven spaces more, without a branch that depends on their number. */
static force_inline const uint8_t *rh_skip_indentation(const uint8_t *at, const uint8_t *end)
{
    if (end - at <= (ptrdiff_t)sizeof(uint64_t) || at[1] != ' ')
        return at + 1;
    uint64_t others = get_u64(at + 1) ^ UINT64_C(0x2020202020202020);
    return at + 1 + ctz64(others | UINT64_C(1) << 63) / CHAR_BIT;
}

/* Stops at the end, at either of two characters, or at one that is not printable ASCII. */
static force_inline const uint8_t *rh_skip_printable(const uint8_t *at, const uint8_t *end,
                                                     uint8_t first, uint8_t second)
{
    typedef int8_t signed_bytes __attribute__((vector_size(sizeof(rh_bytes))));
    for (; end - at >= (ptrdiff_t)sizeof(rh_bytes); at += sizeof(rh_bytes)) {
        signed_bytes bytes = (signed_bytes)rh_load_bytes(at);
        rh_byte_halves stops = (rh_byte_halves)((bytes == (int8_t)first) |
                                                (bytes == (int8_t)second) | (bytes < (int8_t)' '));
        if (stops[0])
            return at + ctz64(stops[0]) / CHAR_BIT;
        if (stops[1])
            return at + sizeof(uint64_t) + ctz64(stops[1]) / CHAR_BIT;
    }
    while (at < end && *at != first && *at != second && (int8_t)*at >= ' ')
        at++;
    return at;
}

/* U+2028 or U+2029, which end a line. */
static force_inline bool rh_is_unicode_newline(const uint8_t *at)
{
    return at[0] == 0xe2 && at[1] == 0x80 && (at[2] | 1) == 0xa9;
}

/* What the engine tracks of lines, with the names of the fields in JSParseState. */
typedef struct rh_lines {
    const uint8_t *line_start;
    const uint8_t *eol;
    int line_num;
    bool got_lf;
} rh_lines;

static force_inline void rh_pass_line_feed(rh_lines *lines, const uint8_t *line_feed)
{
    *lines = (rh_lines){line_feed + 1, line_feed, lines->line_num + 1, true};
}

/* Takes the comment's first slash. Returns where it ends, or NULL if it does not or if it has a
 * Unicode newline. */
static no_inline const uint8_t *rh_skip_comment(const uint8_t *at, const uint8_t *end,
                                                rh_lines *lines)
{
    bool is_block = at[1] == '*';
    uint8_t stop = is_block ? '*' : '\n';
    for (at += 2;; at++) {
        at = rh_skip_printable(at, end, stop, stop);
        if (at >= end)
            return is_block || *at ? NULL : at;
        if (*at == '*' && at[1] == '/')
            return at + 2;
        if (rh_is_unicode_newline(at))
            return NULL;
        if (rh_character_kinds[*at] != RH_CHARACTER_NEWLINE)
            continue;
        if (!is_block)
            return at;
        if (*at == '\n') {
            rh_pass_line_feed(lines, at);
        } else {
            /* The engine does not count a carriage return in a comment as a line. */
            lines->line_start = at + 1;
            lines->got_lf = true;
        }
    }
}

static force_inline bool rh_starts_comment(const uint8_t *slash)
{
    return slash[1] == '/' || slash[1] == '*';
}

typedef struct rh_operator_token {
    int token;
    int length; /* zero if a number or an HTML comment may start here */
} rh_operator_token;

/* The tokens that an operator's character starts, or zero. */
static const struct rh_operator_family {
    int8_t with_equals;
    int8_t doubled;
    int8_t doubled_with_equals;
} rh_operator_families[128] = {
    ['+'] = {TOK_PLUS_ASSIGN, TOK_INC, 0},
    ['-'] = {TOK_MINUS_ASSIGN, TOK_DEC, 0},
    ['*'] = {TOK_MUL_ASSIGN, TOK_POW, TOK_POW_ASSIGN},
    ['/'] = {TOK_DIV_ASSIGN, 0, 0},
    ['%'] = {TOK_MOD_ASSIGN, 0, 0},
    ['^'] = {TOK_XOR_ASSIGN, 0, 0},
    ['&'] = {TOK_AND_ASSIGN, TOK_LAND, TOK_LAND_ASSIGN},
    ['|'] = {TOK_OR_ASSIGN, TOK_LOR, TOK_LOR_ASSIGN},
    ['<'] = {TOK_LTE, TOK_SHL, TOK_SHL_ASSIGN},
    ['>'] = {TOK_GTE, TOK_SAR, TOK_SAR_ASSIGN},
    ['?'] = {0, TOK_DOUBLE_QUESTION_MARK, TOK_DOUBLE_QUESTION_MARK_ASSIGN},
    ['='] = {0, TOK_EQ, TOK_STRICT_EQ},
    ['!'] = {TOK_NEQ, 0, 0},
};

static rh_operator_token rh_read_long_operator(const uint8_t *at)
{
    const struct rh_operator_family *family = &rh_operator_families[at[0]];
    if (at[1] == at[0] && family->doubled) {
        if (at[0] == '-' && at[2] == '>')
            return (rh_operator_token){0, 0};
        if (at[0] == '>' && at[2] == '>')
            return at[3] == '=' ? (rh_operator_token){TOK_SHR_ASSIGN, 4}
                                : (rh_operator_token){TOK_SHR, 3};
        return at[2] == '=' && family->doubled_with_equals
                   ? (rh_operator_token){family->doubled_with_equals, 3}
                   : (rh_operator_token){family->doubled, 2};
    }
    if (at[0] == '!' && at[1] == '=' && at[2] == '=')
        return (rh_operator_token){TOK_STRICT_NEQ, 3};
    if (at[1] == '=' && family->with_equals)
        return (rh_operator_token){family->with_equals, 2};
    if (at[0] == '=' && at[1] == '>')
        return (rh_operator_token){TOK_ARROW, 2};
    if (at[0] == '?' && at[1] == '.' && !is_digit(at[2]))
        return (rh_operator_token){TOK_QUESTION_MARK_DOT, 2};
    if (at[0] == '.' && at[1] == '.' && at[2] == '.')
        return (rh_operator_token){TOK_ELLIPSIS, 3};
    bool is_html_comment = at[0] == '<' && at[1] == '!' && at[2] == '-' && at[3] == '-';
    return (rh_operator_token){at[0], !is_html_comment};
}

/* Takes an operator's character, or a slash that starts no comment. */
static force_inline rh_operator_token rh_read_operator(const uint8_t *at)
{
    if (rh_character_kinds[at[1]] == RH_CHARACTER_OPERATOR)
        return rh_read_long_operator(at);
    return (rh_operator_token){at[0], at[0] != '.' || !is_digit(at[1])};
}
