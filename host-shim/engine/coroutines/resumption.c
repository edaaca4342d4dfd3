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

/* As async_func_init, with the memory for the slots given. It borrows the callee and `this`. */
static force_inline void rh_lay_out_home(JSAsyncFunctionState *coroutine, JSValue *slots,
                                         JSObject *callee, JSValueConst receiver, int argc,
                                         JSValueConst *argv)
{
    const JSFunctionBytecode *b = callee->u.func.function_bytecode;
    JSStackFrame *frame = &coroutine->frame;
    int argument_count = max_int(b->arg_count, argc);
    coroutine->this_val = receiver;
    coroutine->argc = argc;
    coroutine->throw_flag = false;
    frame->cur_func = rh_object_value(callee);
    frame->cur_pc = b->byte_code_buf;
    frame->arg_buf = slots;
    frame->var_buf = slots + argument_count;
    frame->cur_sp = frame->var_buf + b->var_count;
    frame->var_refs = (JSVarRef **)(frame->cur_sp + b->stack_size);
    frame->var_ref_count = b->var_ref_count;
    frame->arg_count = (uint16_t)argument_count;
    frame->is_strict_mode = b->is_strict_mode;
    frame->is_constructor = frame->must_leave = frame->has_context = false;
    rh_retain_values(slots, (const JSValue *)argv, (uint32_t)argc);
    for (JSValue *slot = slots + argc, *end = frame->cur_sp; slot < end; slot++)
        rh_copy_value(slot, &JS_UNDEFINED);
}

static force_inline void rh_start_home(JSAsyncFunctionState *coroutine, JSValue *slots,
                                       JSObject *callee, JSValueConst receiver, int argc,
                                       JSValueConst *argv)
{
    JS_REF_COUNT(callee)++;
    rh_lay_out_home(coroutine, slots, callee, js_dup(receiver), argc, argv);
    JSVarRef *volatile *cells =
        coroutine->frame.var_refs; /* or the loop becomes a call of memset */
    for (int i = 0; i < coroutine->frame.var_ref_count; i++)
        cells[i] = NULL;
}

static force_inline void rh_release_slots(JSRuntime *rt, const JSStackFrame *home)
{
    for (const JSValue *slot = home->arg_buf, *end = home->cur_sp; slot < end; slot++)
        rh_release(rt, *slot);
}

/* As async_func_free. */
static force_inline void rh_empty_home(JSRuntime *rt, JSAsyncFunctionState *coroutine)
{
    if (coroutine->frame.var_ref_count)
        close_var_refs(rt, &coroutine->frame);
    rh_release_slots(rt, &coroutine->frame);
    rh_give_back_block(rt, coroutine->frame.arg_buf);
    rh_release(rt, rh_object_value(JS_VALUE_GET_OBJ(coroutine->frame.cur_func)));
    rh_release(rt, coroutine->this_val);
}

/* What a coroutine that has just stopped yields, awaits or returns. */
static force_inline JSValue rh_take_operand(JSAsyncFunctionState *coroutine)
{
    JSValue value;
    JSValue *top = coroutine->frame.cur_sp - 1;
    rh_copy_value(&value, top);
    *top = JS_UNDEFINED;
    return value;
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

static force_inline bool rh_has_room_to_resume(JSRuntime *rt, const rh_resume_point *point)
{
    return !js_check_stack_overflow(rt, point->target.frame_size + point->target.stack_size);
}

static force_inline bool rh_suits_stub(const JSAsyncFunctionState *coroutine, const rh_unit *unit)
{
    return !(unit->function.flags & RH_FUNCTION_USES_CELLS) &&
           (uint32_t)coroutine->argc <= unit->function.argument_count;
}

static no_inline JSValue rh_resume_with_care(JSContext *ctx, JSAsyncFunctionState *coroutine)
{
    JSRuntime *rt = ctx->rt;
    RH_RUN_POSTPONED_FINALIZERS(rt);
    rh_look_for_order(rt);
    rh_unit *unit = rh_bytecode_of(&coroutine->frame)->jit.unit;
    if (!unit || !unit->resume_points || coroutine->throw_flag)
        return stock_async_func_resume(ctx, coroutine);
    rh_resume_point *point = rh_find_resume_point(unit, coroutine->frame.cur_pc);
    if ((!point->is_optimized && !rh_may_resume_in_baseline(unit, point)) ||
        !rh_has_room_to_resume(rt, point))
        return stock_async_func_resume(ctx, coroutine);
    if (!rh_suits_stub(coroutine, unit))
        return rh_resume_with_cells(coroutine, point, unit);
    JSValue kind = rh_to_engine(unit->jit->stubs.resume(rt, coroutine, &point->target));
    RH_RUN_POSTPONED_FINALIZERS(rt);
    return kind;
}

/* NULL unless the stub can resume it. Finding a point takes a long chain of loads, which the whole
 * frame then waits for, so the latest is remembered. */
static force_inline const rh_resume_point *rh_point_for_stub(JSRuntime *rt,
                                                             const JSAsyncFunctionState *coroutine)
{
    const rh_resume_point *last = rt->jit.last_resumed;
    if (last && last->pc == coroutine->frame.cur_pc &&
        (size_t)coroutine->argc * sizeof(JSValue) <= last->target.arguments_size)
        return last;
    const rh_unit *unit = rh_bytecode_of(&coroutine->frame)->jit.unit;
    if (unlikely(!unit || !unit->resume_points || !rh_suits_stub(coroutine, unit)))
        return NULL;
    return rt->jit.last_resumed = rh_find_resume_point(unit, coroutine->frame.cur_pc);
}

/* Only optimized code with nothing else to attend to is entered in line. */
static force_inline JSValue rh_resume_for_engine(JSContext *ctx, JSAsyncFunctionState *coroutine)
{
    JSRuntime *rt = ctx->rt;
    const rh_resume_point *point = rh_point_for_stub(rt, coroutine);
    if (unlikely(!point || coroutine->throw_flag || !point->is_optimized ||
                 !rh_has_room_to_resume(rt, point) || rt->jit.postponed.is_due ||
                 atomic_load_explicit(&rt->jit.has_order, memory_order_relaxed)))
        return rh_resume_with_care(ctx, coroutine);
    JSValue kind = rh_to_engine(rt->jit.state->stubs.resume(rt, coroutine, &point->target));
    RH_RUN_POSTPONED_FINALIZERS(rt);
    return kind;
}

/* Why a coroutine has stopped. The engine says so with an int, or else with the tag alone. */
typedef enum rh_stop {
    RH_STOP_AWAIT = FUNC_RET_AWAIT,
    RH_STOP_YIELD = FUNC_RET_YIELD,
    RH_STOP_YIELD_STAR = FUNC_RET_YIELD_STAR,
    RH_STOP_RETURN = JS_TAG_UNDEFINED,
    RH_STOP_THROW = JS_TAG_EXCEPTION,
} rh_stop;

_Static_assert(RH_STOP_YIELD_STAR < RH_STOP_RETURN && RH_STOP_RETURN < RH_STOP_THROW,
               "the reasons differ");

static force_inline rh_stop rh_resume(JSContext *ctx, JSAsyncFunctionState *coroutine)
{
    JSValue kind = rh_resume_for_engine(ctx, coroutine);
    int tag = JS_VALUE_GET_TAG(kind);
    return (rh_stop)(tag == JS_TAG_INT ? JS_VALUE_GET_INT(kind) : tag);
}

static JSValue async_func_resume(JSContext *ctx, JSAsyncFunctionState *coroutine)
{
    if (*coroutine->frame.cur_pc == OP_initial_yield && !coroutine->throw_flag) {
        coroutine->frame.cur_pc++;
        return JS_UNDEFINED;
    }
    return rh_resume_for_engine(ctx, coroutine);
}
