/* Looks past a bracketed group, as the parser does to tell a pattern or a list of parameters from
 * an expression.
 *
 * The engine makes every token of the group, and does so again for each group inside it. This skims
 * the bytes once, and remembers where the longer inner groups end. It must come to the engine's
 * answer even where that is wrong, so it guesses at regular expressions by the engine's rule, and
 * gives up on all that depends on the function being parsed or that might be an error. */

enum {
    RH_DEEPEST_GROUP = 250, /* the engine gives up a little deeper */
    RH_SHORTEST_REMEMBERED_GROUP = 48,
    RH_NOT_REMEMBERED = -1,
};

typedef struct rh_group {
    const uint8_t *start;
    uint32_t length; /* zero if skimming gave up inside it */
    int contents;    /* SKIP_HAS_SEMI and its kin */
} rh_group;

/* The groups that the latest long skim met, in the order in which they start. */
typedef struct rh_groups {
    rh_group *list;
    int count;
    int capacity;
    int cursor;         /* where the last search ended */
    const uint8_t *end; /* of what that skim read */
} rh_groups;

typedef struct rh_open_group {
    int index;
    uint8_t closer; /* a backquote in a template's substitution */
    uint8_t contents;
} rh_open_group;

typedef struct rh_skim {
    JSRuntime *rt;
    const uint8_t *end;
    rh_groups *remembered; /* NULL if this skim adds nothing */
    /* The token before, and its text if it is TOK_IDENT, which here includes the keywords. */
    int previous;
    const uint8_t *name;
    const uint8_t *name_end;
    int depth;
    rh_open_group open[RH_DEEPEST_GROUP];
} rh_skim;

static no_inline bool rh_grow_groups(JSRuntime *rt, rh_groups *groups)
{
    enum {
        FEWEST = 16,
    };
    int capacity = max_int(FEWEST, groups->capacity * 2);
    rh_group *list = js_realloc_rt(rt, groups->list, (size_t)capacity * sizeof(*list));
    if (!list)
        return false;
    groups->list = list;
    groups->capacity = capacity;
    return true;
}

static force_inline int rh_remember_group(JSRuntime *rt, rh_groups *groups, const uint8_t *start)
{
    if (!groups || (groups->count == groups->capacity && !rh_grow_groups(rt, groups)))
        return RH_NOT_REMEMBERED;
    groups->list[groups->count] = (rh_group){.start = start};
    return groups->count++;
}

/* The parser moves forward, but for short steps back. */
static const rh_group *rh_recall_group(rh_groups *groups, const uint8_t *start)
{
    int index = groups->cursor;
    while (index > 0 && groups->list[index - 1].start >= start)
        index--;
    while (index < groups->count && groups->list[index].start < start)
        index++;
    groups->cursor = index;
    return index < groups->count && groups->list[index].start == start ? &groups->list[index]
                                                                       : NULL;
}

/* The functions that take a skim and a token's start return its end, or NULL to give up. */

static force_inline const uint8_t *rh_skim_opener(rh_skim *skim, const uint8_t *at)
{
    if (skim->depth == RH_DEEPEST_GROUP)
        return NULL;
    skim->open[skim->depth++] = (rh_open_group){
        .index = rh_remember_group(skim->rt, skim->remembered, at),
        .closer = *at == '('   ? ')'
                  : *at == '[' ? ']'
                               : '}',
    };
    skim->previous = *at;
    return at + 1;
}

/* An assignment counts at any depth, and the rest only in the group itself. */
static force_inline void rh_leave_group(rh_skim *skim)
{
    if (--skim->depth)
        skim->open[skim->depth - 1].contents |=
            skim->open[skim->depth].contents & SKIP_HAS_ASSIGNMENT;
}

static const uint8_t *rh_skim_template(rh_skim *skim, const uint8_t *at)
{
    at = rh_skim_template_part(at + 1, skim->end);
    skim->previous = TOK_TEMPLATE;
    if (!at || at[-1] == '`')
        return at;
    if (skim->depth == RH_DEEPEST_GROUP)
        return NULL;
    skim->open[skim->depth++] = (rh_open_group){.index = RH_NOT_REMEMBERED, .closer = '`'};
    return at;
}

static force_inline const uint8_t *rh_skim_closer(rh_skim *skim, const uint8_t *at)
{
    rh_open_group open = skim->open[skim->depth - 1];
    if (*at != (open.closer == '`' ? '}' : open.closer))
        return NULL;
    rh_leave_group(skim);
    if (open.closer == '`')
        return rh_skim_template(skim, at);
    if (open.index != RH_NOT_REMEMBERED) {
        rh_group *group = &skim->remembered->list[open.index];
        group->length = (uint32_t)(at + 1 - group->start);
        group->contents = open.contents;
        /* All that came after it in the list was inside it, and so was short too. */
        if (group->length < RH_SHORTEST_REMEMBERED_GROUP)
            skim->remembered->count = open.index;
    }
    skim->previous = *at;
    return at + 1;
}

/* TOK_ERROR for a word that is reserved only in some functions. */
static int rh_token_of_previous_name(const rh_skim *skim)
{
    size_t length = (size_t)(skim->name_end - skim->name);
    uint32_t hash = hash_string8(skim->name, length, JS_ATOM_TYPE_STRING) & JS_ATOM_HASH_MASK;
    JSAtom name = rh_find_source_name(skim->rt, skim->name, length, hash);
    if (name == JS_ATOM_of || name == JS_ATOM_yield)
        return TOK_OF;
    if (name == JS_ATOM_NULL || name == JS_ATOM_using || name > JS_ATOM_await)
        return TOK_IDENT;
    return name <= JS_ATOM_LAST_KEYWORD ? (int)name - 1 + TOK_FIRST_KEYWORD : TOK_ERROR;
}

static force_inline const uint8_t *rh_skim_operator(rh_skim *skim, const uint8_t *at)
{
    rh_operator_token read = rh_read_operator(at);
    if (!read.length) {
        skim->previous = TOK_NUMBER;
        return *at == '.' ? rh_skim_number(at) : NULL;
    }
    skim->open[skim->depth - 1].contents |= (read.token == '=' ? SKIP_HAS_ASSIGNMENT : 0) |
                                            (read.token == TOK_ELLIPSIS ? SKIP_HAS_ELLIPSIS : 0);
    skim->previous = read.token;
    return at + read.length;
}

static const uint8_t *rh_skim_slash(rh_skim *skim, const uint8_t *at)
{
    rh_lines unused = {0};
    if (rh_starts_comment(at))
        return rh_skip_comment(at, skim->end, &unused);
    int previous = skim->previous == TOK_IDENT ? rh_token_of_previous_name(skim) : skim->previous;
    if (previous == TOK_ERROR)
        return NULL;
    if (!is_regexp_allowed(previous))
        return rh_skim_operator(skim, at);
    skim->previous = TOK_REGEXP;
    return rh_skim_regexp(at, skim->end);
}

static force_inline const uint8_t *rh_note_name(rh_skim *skim, const uint8_t *start,
                                                const uint8_t *end)
{
    skim->previous = TOK_IDENT;
    skim->name = start;
    skim->name_end = end;
    return end;
}

static const uint8_t *rh_skim_rare_token(rh_skim *skim, const uint8_t *at)
{
    if (*at == '`')
        return rh_skim_template(skim, at);
    if (*at >= 0x80)
        return rh_note_name(skim, at, rh_skim_unicode_name(at));
    skim->previous = TOK_PRIVATE_NAME;
    bool is_private_name = *at == '#' && rh_character_kinds[at[1]] == RH_CHARACTER_LETTER;
    return is_private_name ? rh_skim_name_parts(at + 1) : NULL;
}

static force_inline const uint8_t *rh_skim_token(rh_skim *skim, const uint8_t *at)
{
    switch ((rh_character_kind)rh_character_kinds[*at]) {
    case RH_CHARACTER_SPACE:
    case RH_CHARACTER_NEWLINE:
        return rh_skip_indentation(at, skim->end);
    case RH_CHARACTER_LETTER:
        return rh_note_name(skim, at, rh_skim_name_parts(at + 1));
    case RH_CHARACTER_DIGIT:
        skim->previous = TOK_NUMBER;
        return rh_skim_number(at);
    case RH_CHARACTER_QUOTE:
        skim->previous = TOK_STRING;
        return rh_skim_string(at, skim->end);
    case RH_CHARACTER_SLASH:
        return rh_skim_slash(skim, at);
    case RH_CHARACTER_OPENER:
        return rh_skim_opener(skim, at);
    case RH_CHARACTER_CLOSER:
        return rh_skim_closer(skim, at);
    case RH_CHARACTER_SEPARATOR:
        skim->open[skim->depth - 1].contents |= *at == ';' ? SKIP_HAS_SEMI : 0;
        skim->previous = *at;
        return at + 1;
    case RH_CHARACTER_OPERATOR:
        return rh_skim_operator(skim, at);
    default:
        return rh_skim_rare_token(skim, at);
    }
}

static no_inline rh_group rh_skim_group(const JSParseState *s, rh_groups *remembered)
{
    /* No initializer, which would clear the whole stack of groups. */
    rh_skim skim;
    skim.rt = s->ctx->rt;
    skim.end = s->buf_end;
    skim.remembered = remembered;
    skim.name = NULL;
    skim.name_end = NULL;
    skim.depth = 0;
    const uint8_t *start = s->token.ptr;
    const uint8_t *at = rh_skim_opener(&skim, start);
    const uint8_t *reached = start;
    while (at && skim.depth) {
        reached = at;
        at = rh_skim_token(&skim, at);
        /* A lone space is too common for a turn of its own. */
        at = at && skim.depth ? at + (*at == ' ') : at;
    }
    if (remembered)
        remembered->end = reached;
    return (rh_group){start, at ? (uint32_t)(at - start) : 0, skim.open[0].contents};
}

static rh_group rh_find_group(const JSParseState *s)
{
    rh_groups *groups = s->groups;
    if (s->token.ptr >= groups->end) {
        groups->count = 0;
        groups->cursor = 0;
        return rh_skim_group(s, groups);
    }
    const rh_group *known = rh_recall_group(groups, s->token.ptr);
    return known ? *known : rh_skim_group(s, NULL);
}

static int js_parse_skip_parens_token(JSParseState *s, int *contents, bool stops_at_newline)
{
    bool is_group = s->token.val == '(' || s->token.val == '[' || s->token.val == '{';
    rh_group group = is_group && s->groups ? rh_find_group(s) : (rh_group){0};
    if (!group.length)
        return stock_js_parse_skip_parens_token(s, contents, stops_at_newline);
    JSParsePos opener;
    js_parse_get_pos(s, &opener);
    const uint8_t *inside = s->buf_ptr;
    /* The count of lines is now short, which only an error could show. */
    s->buf_ptr = group.start + group.length;
    if (!rh_try_next_token(s)) {
        s->buf_ptr = inside;
        return stock_js_parse_skip_parens_token(s, contents, stops_at_newline);
    }
    int next = token_is_pseudo_keyword(s, JS_ATOM_of) ? TOK_OF : s->token.val;
    if (stops_at_newline && s->last_line_num != s->token.line_num)
        next = '\n';
    if (contents)
        *contents = group.contents;
    return js_parse_seek_token(s, &opener) ? -1 : next;
}

static int js_parse_program(JSParseState *s)
{
    rh_groups groups = {.end = s->buf_start};
    s->groups = s->buf_end - s->buf_start <= INT32_MAX ? &groups : NULL;
    int status = stock_js_parse_program(s);
    s->groups = NULL;
    js_free(s->ctx, groups.list);
    return status;
}
