/* Resumes a coroutine straight in its code. The frame moves from its home on the heap to the
 * machine stack, and rh_suspend moves it back. Anything unusual goes through rh_resume_coroutine.
 */

typedef struct rh_resumed {
    JSAsyncFunctionState *coroutine;
    const rh_resume_point *point;
    rh_unit *unit;
} rh_resumed;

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
    const JSValue *top = home->cur_sp;
    home->cur_sp = NULL; /* tells the collector that it is running */
    if (likely(home->arg_count == b->arg_count && !b->var_ref_count))
        rh_copy_values(slots, home->arg_buf, (size_t)(top - home->arg_buf));
    else
        rh_move_frame(frame, home, b, point->depth);
    jit->rt->current_stack_frame = frame;

    jit->destination.address = point->address;
    jit->destination.stack = (char *)record - point->private_bytes;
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

static force_inline JSValue rh_resume(JSContext *ctx, JSAsyncFunctionState *coroutine)
{
    JSRuntime *rt = ctx->rt;
    RH_RUN_POSTPONED_FINALIZERS(rt);
    rh_look_for_order(rt);
    rh_unit *unit = rh_bytecode_of(&coroutine->frame)->jit.unit;
    if (unlikely(!unit || !unit->resume_points || coroutine->throw_flag))
        return stock_async_func_resume(ctx, coroutine);
    rh_resume_point *point = rh_find_resume_point(unit, coroutine->frame.cur_pc);
    if ((!point->is_optimized && !rh_may_resume_in_baseline(unit, point)) ||
        unlikely(js_check_stack_overflow(rt, unit->function.frame_bytes + sizeof(rh_record) +
                                                 point->private_bytes)))
        return stock_async_func_resume(ctx, coroutine);
    return rh_run_frame(unit, rh_start_resumed, &(rh_resumed){coroutine, point, unit});
}

static JSValue async_func_resume(JSContext *ctx, JSAsyncFunctionState *coroutine)
{
    if (*coroutine->frame.cur_pc == OP_initial_yield && !coroutine->throw_flag) {
        coroutine->frame.cur_pc++;
        return JS_UNDEFINED;
    }
    return rh_resume(ctx, coroutine);
}
