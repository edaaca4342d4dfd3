/* Finds the captured variables that no closure stores to, which cannot change once their cells are
 * closed. A function has no link to its parent, so this is done as soon as a script is compiled
 * or loaded.
 *
 * `is_final` first says that neither a function nor anything inside it stores to a variable. It is
 * then cleared where the same is not true of the variable's owner and all that is inside that. */

/* A module's body runs once. If it stores to a variable in one place, and that is in no loop, the
 * variable goes from uninitialized or undefined to its one value. */
static void rh_note_cell_store(JSFunctionBytecode *b, const uint8_t *pc, bool is_module,
                               bool *is_stored)
{
    int32_t index = rh_read_operand(b, pc);
    if (!is_module || *pc == OP_make_var_ref_ref || is_stored[index])
        b->closure_var[index].is_final = false;
    is_stored[index] = true;
}

static void rh_note_repeated_stores(JSFunctionBytecode *b, const uint8_t *pc, const uint8_t *end)
{
    for (; pc < end; pc += short_opcode_info(*pc).size) {
        /* A loop's `finally` block may lie beyond its last jump. */
        if (*pc == OP_gosub)
            end = b->byte_code_buf + b->byte_code_len;
        if (rh_rules[*pc].opcode == RH_OP_PUT_CELL)
            b->closure_var[rh_read_operand(b, pc)].is_final = false;
    }
}

static force_inline bool rh_leaks_cells(const uint8_t *pc)
{
    return *pc == OP_make_loc_ref || *pc == OP_make_arg_ref ||
           (*pc == OP_special_object && pc[1] == OP_SPECIAL_OBJECT_MAPPED_ARGUMENTS);
}

/* Whether rh_scan_stores learns anything from the instruction. */
static force_inline bool rh_may_store_to_cell(const uint8_t *pc)
{
    return rh_rules[*pc].opcode == RH_OP_PUT_CELL || *pc == OP_make_var_ref_ref || *pc == OP_eval ||
           *pc == OP_apply_eval || rh_leaks_cells(pc);
}

/* Returns whether cells of the function's own slots can be stored to by other means than closures:
 * by eval, by a reference or through `arguments`. */
static bool rh_scan_stores(JSFunctionBytecode *b, bool *is_stored)
{
    bool is_module =
        b->closure_var_count && (b->closure_var[0].closure_type == JS_CLOSURE_MODULE_DECL ||
                                 b->closure_var[0].closure_type == JS_CLOSURE_MODULE_IMPORT);
    bool leaks_cells = false;
    bool has_eval = false;
    const uint8_t *end = b->byte_code_buf + b->byte_code_len;
    memset(is_stored, false, b->closure_var_count);
    for (const uint8_t *pc = b->byte_code_buf; pc < end; pc += short_opcode_info(*pc).size) {
        uint8_t opcode = rh_rules[*pc].opcode;
        if (is_module && (opcode == RH_OP_JUMP || opcode == RH_OP_BRANCH))
            rh_note_repeated_stores(b, b->byte_code_buf + rh_read_operand(b, pc), pc);
        if (opcode == RH_OP_PUT_CELL || *pc == OP_make_var_ref_ref)
            rh_note_cell_store(b, pc, is_module, is_stored);
        else if (*pc == OP_eval || *pc == OP_apply_eval)
            has_eval = true;
        else if (rh_leaks_cells(pc))
            leaks_cells = true;
    }
    for (int i = 0; has_eval && i < b->closure_var_count; i++)
        b->closure_var[i].is_final = false;
    return leaks_cells || has_eval;
}

static void rh_spread_stores_down(JSFunctionBytecode *b)
{
    for (int i = 0; i < b->cpool_count; i++) {
        JSFunctionBytecode *child = rh_nested_function(b, i);
        for (int n = 0; child && n < child->closure_var_count; n++) {
            JSClosureVar *variable = &child->closure_var[n];
            if (rh_captured_slot(b, variable) < 0)
                variable->is_final = b->closure_var[variable->var_idx].is_final;
        }
        if (child)
            rh_spread_stores_down(child);
    }
}

/* `is_stored` has room for any function's slots. */
static void rh_gather_stores(JSFunctionBytecode *b, bool *is_stored)
{
    for (int i = 0; i < b->cpool_count; i++) {
        if (rh_nested_function(b, i))
            rh_gather_stores(rh_nested_function(b, i), is_stored);
    }
    if (!b->closure_var_count && !b->var_ref_count)
        return;
    for (int i = 0; i < b->closure_var_count; i++)
        b->closure_var[i].is_final = true;
    bool leaks_cells = !b->jit.spares_cells && rh_scan_stores(b, is_stored);
    memset(is_stored, leaks_cells, (size_t)b->arg_count + b->var_count);
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < b->cpool_count; i++) {
            JSFunctionBytecode *child = rh_nested_function(b, i);
            for (int n = 0; child && n < child->closure_var_count; n++) {
                JSClosureVar *variable = &child->closure_var[n];
                int slot = rh_captured_slot(b, variable);
                if (slot < 0)
                    b->closure_var[variable->var_idx].is_final &= variable->is_final;
                else if (pass == 0)
                    is_stored[slot] |= !variable->is_final;
                else
                    variable->is_final = !is_stored[slot];
            }
        }
    }
}

static void rh_clear_final_variables(JSFunctionBytecode *b)
{
    for (int i = 0; i < b->closure_var_count; i++)
        b->closure_var[i].is_final = false;
    for (int i = 0; i < b->cpool_count; i++) {
        if (rh_nested_function(b, i))
            rh_clear_final_variables(rh_nested_function(b, i));
    }
}

static void rh_find_final_variables(JSRuntime *rt, JSFunctionBytecode *outermost)
{
    bool *is_stored = rt->jit.state && (outermost->cpool_count || outermost->closure_var_count)
                          ? rt->mf.js_malloc(rt->malloc_state.opaque, 2 * (size_t)JS_MAX_LOCAL_VARS)
                          : NULL;
    if (!is_stored) {
        rh_clear_final_variables(outermost);
        return;
    }
    rh_gather_stores(outermost, is_stored);
    rt->mf.js_free(rt->malloc_state.opaque, is_stored);
    /* What direct eval captures, and what a module imports, belongs to code that is not here. A
     * module's own constant is stored to once, while it is still uninitialized. */
    for (int i = 0; i < outermost->closure_var_count; i++) {
        JSClosureVar *variable = &outermost->closure_var[i];
        variable->is_final = variable->closure_type == JS_CLOSURE_MODULE_DECL &&
                             (variable->is_const || variable->is_final);
    }
    rh_spread_stores_down(outermost);
}

static bool rh_captures_in_range(const JSFunctionBytecode *b, const JSFunctionBytecode *child)
{
    for (int i = 0; i < child->closure_var_count; i++) {
        int slot = rh_captured_slot(b, &child->closure_var[i]);
        if (slot < 0 ? child->closure_var[i].var_idx >= b->closure_var_count
                     : slot >= b->arg_count + b->var_count)
            return false;
    }
    return true;
}

/* Loaded bytecode has been checked by nobody, and the search indexes by what it says. This also
 * notes which functions the search need not read again. */
static bool rh_can_be_searched(JSFunctionBytecode *b)
{
    bool touches_cells = false;
    const uint8_t *end = b->byte_code_buf + b->byte_code_len;
    for (const uint8_t *pc = b->byte_code_buf; pc < end; pc += short_opcode_info(*pc).size) {
        if (*pc == OP_invalid || *pc >= OP_COUNT || pc + short_opcode_info(*pc).size > end)
            return false;
        uint8_t opcode = rh_rules[*pc].opcode;
        bool stores = opcode == RH_OP_PUT_CELL || opcode == RH_OP_CELL_REFERENCE;
        if ((stores || opcode == RH_OP_JUMP || opcode == RH_OP_BRANCH) &&
            (uint32_t)rh_read_operand(b, pc) >=
                (uint32_t)(stores ? b->closure_var_count : b->byte_code_len))
            return false;
        touches_cells |= rh_may_store_to_cell(pc);
    }
    b->jit.spares_cells = !touches_cells;
    for (int i = 0; i < b->cpool_count; i++) {
        if (rh_nested_function(b, i) && !(rh_captures_in_range(b, rh_nested_function(b, i)) &&
                                          rh_can_be_searched(rh_nested_function(b, i))))
            return false;
    }
    return true;
}

JSValue JS_ReadObject2(JSContext *ctx, const uint8_t *bytes, size_t size, int flags,
                       JSSABTab *shared_buffers)
{
    JSValue read = stock_JS_ReadObject2(ctx, bytes, size, flags, shared_buffers);
    JSValue code = JS_IsModule(read) ? ((JSModuleDef *)JS_VALUE_GET_PTR(read))->func_obj : read;
    if (ctx->rt->jit.state && JS_VALUE_GET_TAG(code) == JS_TAG_FUNCTION_BYTECODE &&
        rh_can_be_searched(JS_VALUE_GET_PTR(code)))
        rh_find_final_variables(ctx->rt, JS_VALUE_GET_PTR(code));
    return read;
}

/* An import looks like a constant, but only its exporter knows. */
static bool rh_is_final_export(JSContext *ctx, const JSVarRef *cell)
{
    struct list_head *link;
    list_for_each (link, &ctx->loaded_modules) {
        const JSModuleDef *module = list_entry(link, JSModuleDef, link);
        const JSObject *body = rh_object_or_null(module->func_obj);
        for (int i = 0; body && i < module->export_entries_count; i++) {
            const JSExportEntry *entry = &module->export_entries[i];
            if (entry->export_type == JS_EXPORT_TYPE_LOCAL && entry->u.local.var_ref == cell &&
                body->u.func.function_bytecode->closure_var[entry->u.local.var_idx].is_final)
                return true;
        }
    }
    return false;
}

static bool rh_is_final(const JSObject *closure, uint32_t index)
{
    const JSFunctionBytecode *b = closure->u.func.function_bytecode;
    return b->closure_var[index].is_final ||
           (b->closure_var[index].is_const &&
            rh_is_final_export(b->realm, closure->u.func.var_refs[index]));
}
