/* Frames of compiled code: finding things in them, and moving one from and to the interpreter. */

static inline rh_record *rh_record_of(JSValue *slots)
{
    return (rh_record *)slots - 1;
}

static inline JSStackFrame *rh_frame_of(JSValue *slots)
{
    return &rh_record_of(slots)->state.frame;
}

static inline JSValue *rh_slots_of(JSStackFrame *frame)
{
    return (JSValue *)(container_of(frame, rh_record, state.frame) + 1);
}

static inline JSFunctionBytecode *rh_bytecode_of(const JSStackFrame *frame)
{
    return JS_VALUE_GET_OBJ(frame->cur_func)->u.func.function_bytecode;
}

/* For a compiled frame. Its cur_sp is of no use until a generic form has failed, so until then it
 * can name the closure of an inlined call. */
static inline JSContext *rh_realm_of_frame(const JSStackFrame *frame)
{
    const JSObject *context = unlikely(frame->has_context) ? (JSObject *)frame->cur_sp
                                                           : JS_VALUE_GET_OBJ(frame->cur_func);
    return context->u.func.function_bytecode->realm;
}

static inline JSContext *rh_realm_of(JSValue *slots)
{
    return rh_realm_of_frame(rh_frame_of(slots));
}

static JSContext *rh_realm_of_function(const rh_function *function)
{
    return (JSContext *)function->realm;
}

static inline rh_unit *rh_unit_of(JSValue *slots)
{
    return rh_bytecode_of(rh_frame_of(slots))->jit.unit;
}

static bool rh_runs_script(const JSStackFrame *frame)
{
    JSObject *function = rh_object_or_null(frame->cur_func);
    return function && js_class_has_bytecode(function->class_id);
}

/* Compiled code stores a negative number where the interpreter stores its pc. */
enum {
    RH_POSITION_BITS = 22,
    RH_SERIAL_COUNT = 1 << (31 - RH_POSITION_BITS),
};

_Static_assert(RH_MOST_POSITIONS == 1 << RH_POSITION_BITS, "a serial has all the positions");

static int32_t rh_first_position(uint32_t serial)
{
    return INT32_MIN + (int32_t)(serial << RH_POSITION_BITS);
}

static uint32_t rh_position_index(const JSStackFrame *frame)
{
    return (uintptr_t)frame->cur_pc & (RH_MOST_POSITIONS - 1);
}

/* NULL unless compiled code is running the frame. */
static rh_code *rh_code_of(const JSStackFrame *frame)
{
    if (!rh_runs_script(frame) || (intptr_t)frame->cur_pc >= 0)
        return NULL;
    uint32_t serial = ((uintptr_t)frame->cur_pc >> RH_POSITION_BITS) & (RH_SERIAL_COUNT - 1);
    rh_code *code = rh_bytecode_of(frame)->jit.unit->codes;
    for (; code->serial != serial; code = code->next)
        assert(code->next && "code outlives the frames that run it");
    return code;
}

/* What the interpreter's pc is while it is in this instruction. */
static uint8_t *rh_pc_after(const rh_instruction *instruction)
{
    uint8_t *pc = (uint8_t *)instruction->host_data;
    return pc + short_opcode_info(*pc).size;
}

/* The realm from which a function of realm `own` was called, with `caller` the frame beneath. */
static JSContext *rh_calling_realm(JSContext *own, JSStackFrame *caller)
{
    const rh_cross_realm_call *crossing = own->rt->jit.state->cross_realm_calls;
    if (crossing && crossing->caller_frame == caller)
        return crossing->caller;
    if (!caller || !rh_runs_script(caller))
        return own;
    return (intptr_t)caller->cur_pc < 0 ? rh_realm_of_frame(caller) : rh_bytecode_of(caller)->realm;
}

/* Fills in what the engine reads of a frame with cells. */
static force_inline void rh_point_at_slots_of(JSValue *slots, const JSFunctionBytecode *b)
{
    JSStackFrame *frame = rh_frame_of(slots);
    frame->arg_buf = slots;
    frame->var_buf = slots + b->arg_count;
    frame->var_refs = (JSVarRef **)(frame->var_buf + b->var_count + b->stack_size);
    frame->var_ref_count = b->var_ref_count;
}

static void rh_point_at_slots(JSValue *slots)
{
    rh_point_at_slots_of(slots, rh_bytecode_of(rh_frame_of(slots)));
}

static void rh_open_cells(JSValue *slots)
{
    JSStackFrame *frame = rh_frame_of(slots);
    rh_point_at_slots(slots);
    frame->cur_gc_obj = NULL;
    for (int i = 0; i < frame->var_ref_count; i++)
        frame->var_refs[i] = NULL;
}

/* The slot holds a closed cell, which is to be the slot's open one. */
static void rh_reopen_cell(JSValue *slots, uint32_t slot)
{
    JSStackFrame *frame = rh_frame_of(slots);
    JSVarRef *cell = JS_VALUE_GET_PTR(slots[slot]);
    slots[slot] = cell->value;
    cell->is_detached = false;
    cell->is_coro = frame->cur_gc_obj != NULL;
    cell->pvalue = &slots[slot];
    cell->var_ref_idx = rh_unit_of(slots)->function.cell_of_slot[slot];
    cell->stack_frame = frame;
    frame->var_refs[cell->var_ref_idx] = cell;
    if (cell->is_coro)
        JS_REF_COUNT(frame->cur_gc_obj)++;
    else
        remove_gc_object(&cell->header);
    free_var_ref(rh_realm_of(slots)->rt, cell);
}

/* As close_var_ref. */
static force_inline void rh_close_cell(JSRuntime *rt, JSVarRef *cell)
{
    if (unlikely(cell->is_coro || cell->is_detached)) {
        close_var_ref(rt, cell);
        return;
    }
    rh_copy_value(&cell->value, cell->pvalue);
    js_dup(cell->value);
    cell->pvalue = &cell->value;
    cell->is_detached = true;
    add_gc_object(rt, &cell->header, JS_GC_OBJ_TYPE_VAR_REF);
}

static void rh_close_cells(JSValue *slots)
{
    const JSStackFrame *frame = rh_frame_of(slots);
    JSRuntime *rt = rh_realm_of(slots)->rt;
    for (int i = 0; i < frame->var_ref_count; i++) {
        if (frame->var_refs[i])
            rh_close_cell(rt, frame->var_refs[i]);
    }
}

/* Fills in the record of a new activation and links it. */
static void rh_link_frame(JSValue *slots, const rh_invocation *call)
{
    JSObject *callee = call->callee;
    JSFunctionBytecode *b = callee->u.func.function_bytecode;
    JSRuntime *rt = b->realm->rt;
    *rh_record_of(slots) = (rh_record){
        .state = {.this_val = rh_to_engine(call->this_value),
                  .argc = (int)call->argc,
                  .frame = {.prev_frame = rt->current_stack_frame,
                            .cur_func = rh_object_value(callee),
                            .is_strict_mode = b->is_strict_mode,
                            .is_constructor = call->new_target != NULL}},
        .new_target = call->new_target,
        .argv = (JSValueConst *)call->argv,
    };
    rh_open_cells(slots);
    rt->current_stack_frame = rh_frame_of(slots);
}

static no_inline void rh_move_cells(JSStackFrame *to, JSStackFrame *from,
                                    const JSFunctionBytecode *b)
{
    for (size_t i = 0; i < b->var_ref_count; i++) {
        JSVarRef *cell = from->var_refs[i];
        to->var_refs[i] = cell;
        from->var_refs[i] = NULL;
        if (!cell)
            continue;
        bool is_local =
            cell->pvalue >= from->var_buf && cell->pvalue < from->var_buf + b->var_count;
        cell->pvalue = is_local ? to->var_buf + (cell->pvalue - from->var_buf)
                                : to->arg_buf + (cell->pvalue - from->arg_buf);
        cell->stack_frame = to;
    }
}

static force_inline void rh_copy_values(JSValue *to, const JSValue *from, size_t count)
{
    for (const JSValue *end = from + count; from < end; from++, to++)
        rh_copy_value(to, from);
}

/* Moves the arguments, the locals, `depth` operands and the open cells, counting nothing. */
static force_inline void rh_move_frame(JSStackFrame *to, JSStackFrame *from,
                                       const JSFunctionBytecode *b, size_t depth)
{
    assert(depth <= b->stack_size && "the operands fit the frame");
    rh_copy_values(to->arg_buf, from->arg_buf, b->arg_count);
    rh_copy_values(to->var_buf, from->var_buf, b->var_count + depth);
    if (b->var_ref_count)
        rh_move_cells(to, from, b);
}

static JSValue *rh_operands_of(JSValue *slots)
{
    return slots + rh_unit_of(slots)->function.variable_count;
}

/* Stops a coroutine's frame, as the interpreter would leave it. It stays in the chain. */
static force_inline void rh_store_at_home(JSValue *slots, size_t depth, uint8_t *pc)
{
    JSStackFrame *frame = rh_frame_of(slots);
    JSStackFrame *home = rh_record_of(slots)->home;
    const JSFunctionBytecode *b = rh_bytecode_of(frame);
    home->cur_pc = pc;
    home->cur_sp = home->var_buf + b->var_count + depth;
    rh_move_frame(home, frame, b, depth);
}

static void rh_send_frame_home(JSValue *slots, JSValue *sp, uint8_t *pc)
{
    rh_store_at_home(slots, (size_t)(sp - rh_operands_of(slots)), pc);
    rh_realm_of(slots)->rt->current_stack_frame = rh_frame_of(slots)->prev_frame;
}

enum {
    RH_SUSPENDS_SILENTLY = -1, /* at the start of a generator, and at the end of any coroutine */
};

/* What the interpreter returns at an RH_OP_SUSPEND. */
static inline JSValue rh_suspension_kind(const rh_instruction *instruction)
{
    return instruction->a == RH_SUSPENDS_SILENTLY ? JS_UNDEFINED : js_int32(instruction->a);
}

static JSValue rh_suspend(JSValue *slots, const rh_instruction *instruction)
{
    assert(rh_pc_after(instruction) == (uint8_t *)instruction->host_data + 1);
    rh_store_at_home(slots, instruction->depth, (uint8_t *)instruction->host_data + 1);
    return rh_suspension_kind(instruction);
}

static void rh_tear_down_frame(JSValue *slots, const JSValue *sp)
{
    JSRuntime *rt = rh_realm_of(slots)->rt;
    const rh_function *function = &rh_unit_of(slots)->function;
    assert(rt->current_stack_frame == rh_frame_of(slots) && "only the top frame ends");
    if (function->cell_count)
        rh_close_cells(slots);
    for (uint32_t i = 0; slots + i < sp; i++) {
        if (i >= function->argument_count || (function->slot_flags[i] & RH_SLOT_OWNED))
            rh_release(rt, slots[i]);
    }
    rt->current_stack_frame = rh_frame_of(slots)->prev_frame;
}

/* Ends a generic form that has failed with the operands up to `sp` still in place. */
static inline rh_step rh_fail_at(JSValue *slots, JSValue *sp)
{
    rh_frame_of(slots)->has_context = false;
    rh_frame_of(slots)->cur_sp = sp;
    return RH_STEP_FAILED;
}
