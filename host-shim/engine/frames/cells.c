/* Opens the cells of a compiled frame's variables, and makes the closures that capture them. */

static no_inline JSVarRef *rh_open_unusual_cell(JSValue *slots, JSRuntime *rt, int slot)
{
    JSStackFrame *frame = rh_frame_of(slots);
    int argument_count = rh_bytecode_of(frame)->arg_count;
    bool is_argument = slot < argument_count;
    return RH_QUIETLY(rt, get_var_ref(rh_realm_of(slots), frame,
                                      is_argument ? slot : slot - argument_count, is_argument));
}

/* As get_var_ref, but it throws nothing. `index` is the slot's place among the frame's cells. */
static force_inline JSVarRef *rh_open_cell(JSValue *slots, JSRuntime *rt, uint32_t slot,
                                           uint32_t index)
{
    JSStackFrame *frame = rh_frame_of(slots);
    if (unlikely(index == RH_NO_CELL || frame->cur_gc_obj))
        return rh_open_unusual_cell(slots, rt, (int)slot);
    JSVarRef *cell = frame->var_refs[index];
    if (cell) {
        JS_REF_COUNT(cell)++;
        return cell;
    }
    cell = rh_take_block(rt, sizeof(*cell));
    if (unlikely(!cell))
        return NULL;
    JS_REF_COUNT(cell) = 1;
    cell->is_detached = cell->is_lexical = cell->is_const = cell->is_coro = false;
    cell->var_ref_idx = (uint16_t)index;
    cell->stack_frame = frame;
    cell->pvalue = &slots[slot];
    return frame->var_refs[index] = cell;
}

static JSVarRef *rh_helper_open_cell(JSValue *slots, JSRuntime *rt, uint32_t slot, uint32_t index)
{
    return rh_open_cell(slots, rt, slot, index);
}

static void rh_helper_close_cell(JSValue *slots, JSRuntime *rt, uint32_t index)
{
    JSVarRef **place = &rh_frame_of(slots)->var_refs[index];
    JSVarRef *cell = *place;
    *place = NULL;
    rh_close_cell(rt, cell);
}

/* The host keeps it after the captures. */
static JSAtom rh_first_name_of(const rh_closure_plan *plan)
{
    return (JSAtom)plan->captures[plan->capture_count];
}

/* Returns undefined if there is no memory even to start. */
static JSValue rh_new_closure(const rh_closure_plan *plan, JSValue *slots)
{
    JSObject *closure = rh_new_blank_closure(plan);
    if (!closure)
        return JS_UNDEFINED;
    JSFunctionBytecode *b = closure->u.func.function_bytecode;
    JSRuntime *rt = b->realm->rt;
    JSVarRef *const *inherited = JS_VALUE_GET_OBJ(rh_frame_of(slots)->cur_func)->u.func.var_refs;
    const uint16_t *cell_of_slot = rh_unit_of(slots)->function.cell_of_slot;
    JSVarRef **cells = closure->u.func.var_refs;
    closure->prop[1].u.value = JS_AtomToString(b->realm, rh_first_name_of(plan));
    RH_CLOSURE_MADE(b);
    for (uint32_t i = 0, count = plan->capture_count; i < count; i++) {
        int32_t capture = plan->captures[i];
        if (capture < 0) {
            cells[i] = inherited[~capture];
            JS_REF_COUNT(cells[i])++;
            continue;
        }
        cells[i] = rh_open_cell(slots, rt, (uint32_t)capture, cell_of_slot[capture]);
        if (unlikely(!cells[i])) {
            JSValue thrown = JS_ThrowOutOfMemory(b->realm);
            rh_release(rt, rh_object_value(closure));
            return thrown;
        }
    }
    return rh_object_value(closure);
}
