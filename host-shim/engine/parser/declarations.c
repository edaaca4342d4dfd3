/* Finds the variables that names stand for, above all in a function that declares very many.
 *
 * The engine walks the chain of all variables in scope for each name that is declared or used. But
 * it also keeps a hash table of a large function's variables, which shows when a walk would find
 * nothing, or what it would find. */

enum {
    RH_NO_VARIABLE = -1,
    RH_SEVERAL_VARIABLES = -2,
    RH_FEWEST_VARIABLES_FOR_SHORTCUT = 64,
};

static bool rh_surely_lacks_variable(JSFunctionDef *function, JSAtom name)
{
    return function->vars_htab && find_var_htab(function, name) < 0;
}

static int find_lexical_decl(JSContext *ctx, JSFunctionDef *function, JSAtom name, int first,
                             bool counts_catch)
{
    if (rh_surely_lacks_variable(function, name))
        first = RH_NO_VARIABLE;
    return stock_find_lexical_decl(ctx, function, name, first, counts_catch);
}

static int find_var_in_child_scope(JSContext *ctx, JSFunctionDef *function, JSAtom name, int scope)
{
    return rh_surely_lacks_variable(function, name)
               ? RH_NO_VARIABLE
               : stock_find_var_in_child_scope(ctx, function, name, scope);
}

static bool has_with_scope(JSFunctionDef *function, int scope)
{
    for (; function; scope = function->parent_scope_level, function = function->parent) {
        if (function->is_strict_mode || rh_surely_lacks_variable(function, JS_ATOM__with_))
            continue;
        for (int i = function->scopes[scope].first; i >= 0; i = function->vars[i].scope_next) {
            if (function->vars[i].var_name == JS_ATOM__with_)
                return true;
        }
    }
    return false;
}

/* Probes the table as find_var_htab does, but goes on after the first match. */
static int rh_only_variable_named(const JSFunctionDef *function, JSAtom name)
{
    uint32_t mask = UINT32_MAX >> clz32((uint32_t)(function->var_count + function->var_count / 5));
    int found = RH_NO_VARIABLE;
    for (uint32_t probe = hash32(name), step = 1; function->vars_htab[probe & mask] != UINT32_MAX;
         probe += step++) {
        int index = (int)function->vars_htab[probe & mask];
        if (function->vars[index].var_name != name)
            continue;
        if (found != RH_NO_VARIABLE)
            return RH_SEVERAL_VARIABLES;
        found = index;
    }
    return found;
}

/* Where a walk for the name may start in place of the scope's first variable. The chain holds the
 * variables of the scope and of those around it, out to the function's body or to its parameters.
 */
static int rh_shortcut_in_scope(JSContext *ctx, JSFunctionDef *function, int scope, JSAtom name)
{
    int first = function->scopes[scope].first;
    /* Functions that call eval link the variables that are added for it in their own way. */
    if (function->has_eval_call || function->has_parameter_expressions ||
        function->body_scope < 1 || !rh_surely_lacks_variable(function, JS_ATOM__with_) ||
        !is_child_scope(ctx, function, scope, function->body_scope))
        return first;
    int index = rh_only_variable_named(function, name);
    if (index == RH_NO_VARIABLE)
        return RH_NO_VARIABLE;
    bool is_in_chain = index >= 0 && function->vars[index].scope_level >= function->body_scope &&
                       is_child_scope(ctx, function, scope, function->vars[index].scope_level);
    return is_in_chain ? index : first;
}

/* The function's own variable or argument, as find_var gives them, unless `with` or the scope of
 * the parameters is in the way. */
static int rh_find_own_variable(JSContext *ctx, JSFunctionDef *function, int scope, JSAtom name)
{
    int index = function->scopes[scope].first;
    for (; index >= 0; index = function->vars[index].scope_next) {
        if (function->vars[index].var_name == name)
            return index;
        if (function->vars[index].var_name == JS_ATOM__with_)
            return RH_NO_VARIABLE;
    }
    return index == ARG_SCOPE_END ? RH_NO_VARIABLE : find_var(ctx, function, name);
}

/* Most uses of a name read a variable of a small function in that very function. */
static bool rh_try_read_own_variable(JSContext *ctx, JSFunctionDef *function, int scope,
                                     JSAtom name, DynBuf *code)
{
    int index = function->var_count < RH_FEWEST_VARIABLES_FOR_SHORTCUT
                    ? rh_find_own_variable(ctx, function, scope, name)
                    : RH_NO_VARIABLE;
    if (index < 0)
        return false;
    if (index & ARGUMENT_VAR_OFFSET)
        dbuf_putc(code, OP_get_arg);
    else
        dbuf_putc(code, function->vars[index].is_lexical ? OP_get_loc_check : OP_get_loc);
    dbuf_put_u16(code, (uint16_t)(index & ~ARGUMENT_VAR_OFFSET));
    return true;
}

static int resolve_scope_var(JSContext *ctx, JSFunctionDef *user, JSAtom name, int scope, int op,
                             DynBuf *code, uint8_t *source, LabelSlot *label, int next_position)
{
    if (op == OP_scope_get_var && rh_try_read_own_variable(ctx, user, scope, name, code))
        return next_position;
    enum {
        MOST_SHORTCUTS = 8,
    };
    struct {
        int *link;
        int first;
    } saved[MOST_SHORTCUTS];
    int count = 0;
    int level = scope;
    for (JSFunctionDef *function = user; function && count < MOST_SHORTCUTS;
         level = function->parent_scope_level, function = function->parent) {
        if (function->var_count < RH_FEWEST_VARIABLES_FOR_SHORTCUT)
            continue;
        saved[count].link = &function->scopes[level].first;
        saved[count++].first = function->scopes[level].first;
        function->scopes[level].first = rh_shortcut_in_scope(ctx, function, level, name);
    }
    int position =
        stock_resolve_scope_var(ctx, user, name, scope, op, code, source, label, next_position);
    while (count--)
        *saved[count].link = saved[count].first;
    return position;
}
