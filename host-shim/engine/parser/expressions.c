/* Parses binary operators by precedence climbing (Richards and Whitby-Strevens, "BCPL: The Language
 * and its Compiler"), where the engine descends through all eight levels for each operand. */

typedef struct rh_binary_operator {
    uint8_t level; /* the engine's, in which 1 binds tightest; zero for any other token */
    uint8_t opcode;
} rh_binary_operator;

/* By the token's low byte: the tokens of one ASCII character are positive and the others negative.
 */
static const rh_binary_operator rh_binary_operators[256] = {
    ['*'] = {1, OP_mul},
    ['/'] = {1, OP_div},
    ['%'] = {1, OP_mod},
    ['+'] = {2, OP_add},
    ['-'] = {2, OP_sub},
    [(uint8_t) TOK_SHL] = {3, OP_shl},
    [(uint8_t) TOK_SAR] = {3, OP_sar},
    [(uint8_t) TOK_SHR] = {3, OP_shr},
    ['<'] = {4, OP_lt},
    ['>'] = {4, OP_gt},
    [(uint8_t) TOK_LTE] = {4, OP_lte},
    [(uint8_t) TOK_GTE] = {4, OP_gte},
    [(uint8_t) TOK_INSTANCEOF] = {4, OP_instanceof},
    [(uint8_t) TOK_IN] = {4, OP_in},
    [(uint8_t) TOK_EQ] = {5, OP_eq},
    [(uint8_t) TOK_NEQ] = {5, OP_neq},
    [(uint8_t) TOK_STRICT_EQ] = {5, OP_strict_eq},
    [(uint8_t) TOK_STRICT_NEQ] = {5, OP_strict_neq},
    ['&'] = {6, OP_and},
    ['^'] = {7, OP_xor},
    ['|'] = {8, OP_or},
};

static int js_parse_expr_binary(JSParseState *s, int loosest, int flags)
{
    if (unlikely(s->token.val == TOK_PRIVATE_NAME))
        return stock_js_parse_expr_binary(s, loosest, flags);
    if (js_parse_unary(s, PF_POW_ALLOWED))
        return -1;
    /* Only `#name in x` leaves a tighter operator unread, and the engine then takes it no more. */
    for (int tightest = 1;;) {
        rh_binary_operator next = rh_binary_operators[(uint8_t)s->token.val];
        if (next.level < tightest || next.level > loosest ||
            (next.opcode == OP_in && !(flags & PF_IN_ACCEPTED)))
            return 0;
        if (next_token(s))
            return -1;
        emit_source_loc(s);
        if (js_parse_expr_binary(s, next.level - 1, flags))
            return -1;
        emit_op(s, next.opcode);
        tightest = next.level;
    }
}
