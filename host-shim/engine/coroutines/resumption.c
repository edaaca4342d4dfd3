/* Resumes a coroutine straight in its code. The frame moves from its home on the heap to the
 * machine stack, and rh_suspend moves it back. Anything unusual goes through rh_resume_coroutine.
 */

typedef struct rh_resumed {
    JSAsyncFunctionState *coroutine;
    const rh_resume_point *point;
    rh_unit *unit;
} rh_resumed;

static force_inline size_t rh_size_of_home(const JSFunctionBytecode *b, int argc)
{
    int count = max_int(b->arg_count, argc) + b->var_count + b->stack_size;
    return sizeof(JSValue) * (size_t)max_int(count, 1) + sizeof(JSVarRef *) * b->var_ref_count;
}

/* As async_func_init, with the memory for the slots given. */
static force_inline void rh_start_home(JSAsyncFunctionState *coroutine, JSValue *slots,
                                       JSValueConst callee, JSValueConst receiver, int argc,
                                       JSValueConst *argv)
{
    const JSFunctionBytecode *b = JS_VALUE_GET_OBJ(callee)->u.func.function_bytecode;
    JSStackFrame *frame = &coroutine->frame;
    int argument_count = max_int(b->arg_count, argc);
    coroutine->this_val = js_dup(receiver);
    coroutine->argc = argc;
    coroutine->throw_flag = false;
    frame->cur_func = js_dup(callee);
    frame->cur_pc = b->byte_code_buf;
    frame->arg_buf = slots;
    frame->var_buf = slots + argument_count;
    frame->cur_sp = frame->var_buf + b->var_count;
    frame->var_refs = (JSVarRef **)(frame->cur_sp + b->stack_size);
    frame->var_ref_count = b->var_ref_count;
    frame->arg_count = (uint16_t)argument_count;
    frame->is_strict_mode = b->is_strict_mode;
    frame->is_constructor = frame->must_leave = frame->has_context = false;
    for (int i = 0; i < b->var_ref_count; i++)
        ((JSVarRef *volatile *)frame->var_refs)[i] =
            NULL; /* or the loop becomes a call of memset */
    rh_retain_values(slots, (const JSValue *)argv, (uint32_t)argc);
    for (JSValue *slot = slots + argc, *end = frame->cur_sp; slot < end; slot++)
        rh_copy_value(slot, &JS_UNDEFINED);
}

static const rh_destination *rh_start_resumed(void *memory, void *argument)
{
    JSValue *slots = memory;
    const rh_resumed *resumed = argument;
    const rh_resume_point *point = resumed->point;
    rh_unit *unit = resumed->unit;
    const JSFunctionBytecode *b = unit->bytecode;
    rh_jit *jit = unit->jit;
    JSAsyncFunctionState *coroutine = resumed->coroutine;
    JSStackFrame *home = &coroutine->frame;
    rh_record *record = rh_record_of(slots);
    JSStackFrame *frame = &record->state.frame;
    assert(home->cur_sp == home->var_buf + b->var_count + point->depth);

    record->state.this_val = coroutine->this_val;
    record->state.argc = coroutine->argc;
    record->new_target = NULL;
    record->argv = vc(home->arg_buf);
    record->home = home;
    frame->prev_frame = jit->rt->current_stack_frame;
    frame->cur_func = home->cur_func;
    frame->cur_pc = NULL;
    frame->arg_count = 0;
    frame->is_strict_mode = home->is_strict_mode;
    frame->is_constructor = frame->must_leave = frame->has_context = false;
    frame->cur_gc_obj = home->cur_gc_obj;
    rh_point_at_slots_of(slots, b);
    home->cur_sp = NULL; /* tells the collector that it is running */
    rh_move_frame(frame, home, b, point->depth);
    jit->rt->current_stack_frame = frame;

    jit->destination.address = point->target.address;
    jit->destination.stack = (char *)slots - point->target.stack_size;
    jit->destination.function = &unit->function;
    return &jit->destination;
}

/* Counts the resumption as a call. Says no whenever tiering may have something to decide. */
static no_inline bool rh_may_resume_in_baseline(rh_unit *unit, rh_resume_point *point)
{
    enum {
        EAGER_ASKS = 4,
        LATER_WAIT = 200,
    };
    rh_code *code = unit->baseline;
    if (!point->pc || !code || !code->has_run ||
        rh_is_stressed(unit->jit, RH_STRESS_EAGER | RH_STRESS_OSR) ||
        (unit->function.budget -= RH_CALL_COST) < 0)
        return false;
    if (unit->is_hot && !point->wait--) {
        point->times_asked += point->times_asked < EAGER_ASKS;
        point->wait =
            rh_least_wait(&unit->function) + (point->times_asked < EAGER_ASKS ? 0 : LATER_WAIT);
        return false;
    }
    if (!point->code)
        rh_resume_in(code, point);
    return point->code;
}

/* Also for a frame that was given more arguments than it declares. */
static no_inline JSValue rh_resume_with_cells(JSAsyncFunctionState *coroutine,
                                              const rh_resume_point *point, rh_unit *unit)
{
    return rh_run_frame(unit, rh_start_resumed, &(rh_resumed){coroutine, point, unit});
}

static force_inline JSValue rh_resume(JSContext *ctx, JSAsyncFunctionState *coroutine)
{
    JSRuntime *rt = ctx->rt;
    RH_RUN_POSTPONED_FINALIZERS(rt);
    rh_look_for_order(rt);
    const JSFunctionBytecode *b = rh_bytecode_of(&coroutine->frame);
    rh_unit *unit = b->jit.unit;
    if (unlikely(!unit || !unit->resume_points || coroutine->throw_flag))
        return stock_async_func_resume(ctx, coroutine);
    rh_resume_point *point = rh_find_resume_point(unit, coroutine->frame.cur_pc);
    if ((!point->is_optimized && !rh_may_resume_in_baseline(unit, point)) ||
        unlikely(js_check_stack_overflow(rt, point->target.frame_size + point->target.stack_size)))
        return stock_async_func_resume(ctx, coroutine);
    if ((unit->function.flags & RH_FUNCTION_USES_CELLS) || coroutine->argc > b->arg_count)
        return rh_resume_with_cells(coroutine, point, unit);
    JSValue kind = rh_to_engine(unit->jit->stubs.resume(rt, coroutine, &point->target));
    RH_RUN_POSTPONED_FINALIZERS(rt);
    return kind;
}

static JSValue async_func_resume(JSContext *ctx, JSAsyncFunctionState *coroutine)
{
    if (*coroutine->frame.cur_pc == OP_initial_yield && !coroutine->throw_flag) {
        coroutine->frame.cur_pc++;
        return JS_UNDEFINED;
    }
    return rh_resume(ctx, coroutine);
}
