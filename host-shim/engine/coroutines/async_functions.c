/* Calls and resumes async functions. One holds its promise where the engine would keep the first of
 * its resolving functions, and the reaction that it waits in holds it. */

/* Rejects the promise of a function that has thrown, unless the error cannot be caught. */
static no_inline bool rh_fail_async_function(JSContext *ctx, JSValueConst promise)
{
    if (JS_IsUncatchableError(ctx->rt->current_exception))
        return false;
    rh_reject_with_exception(ctx, promise);
    return true;
}

/* Settles the promise of a function that has ended. Returns false if an error that cannot be caught
 * has ended it. */
static force_inline bool rh_conclude(JSContext *ctx, JSAsyncFunctionState *coroutine, rh_stop stop,
                                     JSValueConst promise)
{
    if (unlikely(stop != RH_STOP_RETURN))
        return rh_fail_async_function(ctx, promise);
    JSValue value = rh_take_operand(coroutine);
    rh_settle(ctx, promise, value, false);
    rh_release(ctx->rt, value);
    return true;
}

/* The same, and then as js_async_function_terminate. */
static no_inline bool rh_end_async_function(JSContext *ctx, JSAsyncFunctionData *function,
                                            rh_stop stop)
{
    JSRuntime *rt = ctx->rt;
    bool is_settled = rh_conclude(ctx, &function->func_state, stop, function->resolving_funcs[0]);
    rh_empty_home(rt, &function->func_state);
    function->is_active = false;
    return is_settled;
}

/* As js_async_function_free. */
static force_inline void rh_release_async_function(JSRuntime *rt, JSAsyncFunctionData *function)
{
    if (JS_REF_COUNT(function) > 1 || function->is_active) {
        js_async_function_free(rt, function);
        return;
    }
    JSValue promise = function->resolving_funcs[0];
    rh_unlink(&function->header);
    rh_give_back_block(rt, function);
    rh_release(rt, promise);
}

static force_inline void rh_deliver_awaited(JSContext *ctx, JSAsyncFunctionState *coroutine,
                                            JSValueConst *argv)
{
    coroutine->throw_flag = JS_VALUE_GET_BOOL(argv[RH_IS_REJECTED]);
    if (unlikely(coroutine->throw_flag))
        JS_Throw(ctx, js_dup(argv[RH_SETTLED_VALUE]));
    else
        rh_retain_values(coroutine->frame.cur_sp - 1, (const JSValue *)&argv[RH_SETTLED_VALUE], 1);
}

/* What a `for await` is given is of no more use once its body has run. */
static force_inline void rh_release_awaited(JSContext *ctx, JSValue value)
{
    JSObject *object = rh_object_or_null(value);
    rh_release(ctx->rt, object && rh_may_be_spare_result(ctx, object)
                            ? rh_keep_spare_result(ctx, object)
                            : value);
}

/* Unlike any other job, it takes over its entry, in which the function waits again. */
static force_inline JSValue rh_continue_async_function(JSContext *ctx, int argc, JSValueConst *argv)
{
    JSRuntime *rt = ctx->rt;
    JSJobEntry *job = container_of((void *)argv, JSJobEntry, argv);
    JSAsyncFunctionData *function = JS_VALUE_GET_PTR(argv[RH_FIRST_OWN_ARGUMENT]);
    if (unlikely(js_poll_interrupts(ctx))) {
        rh_free_job(rt, job, argc);
        return JS_EXCEPTION;
    }
    rh_deliver_awaited(ctx, &function->func_state, argv);
    rh_stop stop = rh_resume(ctx, &function->func_state);
    JSValue awaited;
    rh_copy_value(&awaited, &job->argv[RH_SETTLED_VALUE]);
    job->argv[RH_SETTLED_VALUE] = JS_UNDEFINED;
    if (likely(stop == RH_STOP_AWAIT) &&
        likely(rh_wait_for(ctx, rh_take_operand(&function->func_state), job))) {
        rh_release_awaited(ctx, awaited);
        return JS_UNDEFINED;
    }
    bool is_settled = rh_end_async_function(ctx, function, stop);
    rh_release_awaited(ctx, awaited);
    rh_release_async_function(rt, function);
    rh_give_back_block(rt, job);
    return is_settled ? JS_UNDEFINED : JS_EXCEPTION;
}

/* Its slots are a part of its block, and the caller fills in their home. Throws if it fails. */
static force_inline JSAsyncFunctionData *rh_new_async_function(JSContext *ctx, JSValueConst promise,
                                                               size_t size, JSValue **slots)
{
    size_t start = sizeof(JSAsyncFunctionData) + sizeof(JSMallocBlockHeader);
    JSAsyncFunctionData *function = rh_take_block(ctx->rt, start + size);
    if (unlikely(!function)) {
        JS_ThrowOutOfMemory(ctx);
        return NULL;
    }
    *slots = (JSValue *)((char *)function + start);
    rh_start_part(*slots, size, 0);
    JS_REF_COUNT(function) = 1;
    add_gc_object(ctx->rt, &function->header, JS_GC_OBJ_TYPE_ASYNC_FUNCTION);
    function->resolving_funcs[0] = js_dup(promise);
    function->resolving_funcs[1] = JS_UNDEFINED;
    function->is_active = true;
    function->func_state.frame.cur_gc_obj = &function->header;
    return function;
}

/* Takes over a function that has stopped for the first time, and a reference to its promise. Gives
 * what its call does. */
static force_inline JSValue rh_return_from_async_call(JSContext *ctx, JSAsyncFunctionData *function,
                                                      rh_stop stop)
{
    JSRuntime *rt = ctx->rt;
    JSValue promise = function->resolving_funcs[0];
    rh_unit *unit = rh_bytecode_of(&function->func_state.frame)->jit.unit;
    if (unit)
        unit->has_lately_awaited = stop == RH_STOP_AWAIT;
    bool is_waiting = stop == RH_STOP_AWAIT && rh_await(ctx, rh_take_operand(&function->func_state),
                                                        rh_continue_async_function,
                                                        JS_MKPTR(RH_TAG_ASYNC_FUNCTION, function));
    bool has_promise = is_waiting || rh_end_async_function(ctx, function, stop);
    rh_release_async_function(rt, function);
    if (likely(has_promise))
        return promise;
    rh_release(rt, promise);
    return JS_EXCEPTION;
}

static no_inline JSValue rh_call_async_on_heap(JSContext *ctx, JSObject *callee,
                                               JSValueConst receiver, int argc, JSValueConst *argv)
{
    JSValue promise = rh_new_promise(ctx);
    if (JS_IsException(promise))
        return promise;
    JSValue *slots;
    JSAsyncFunctionData *function = rh_new_async_function(
        ctx, promise, rh_size_of_home(callee->u.func.function_bytecode, argc), &slots);
    if (!function) {
        rh_release(ctx->rt, promise);
        return JS_EXCEPTION;
    }
    rh_start_home(&function->func_state, slots, callee, receiver, argc, argv);
    return rh_return_from_async_call(ctx, function, rh_resume(ctx, &function->func_state));
}

static JSValue js_async_function_call(JSContext *ctx, JSValueConst callee, JSValueConst receiver,
                                      int argc, JSValueConst *argv, int flags)
{
    (void)flags;
    return rh_call_async_on_heap(ctx, JS_VALUE_GET_OBJ(callee), receiver, argc, argv);
}

/* Moves a home from the stack to the heap. Returns NULL, having thrown and moved nothing, if there
 * is no memory. */
static JSAsyncFunctionData *rh_move_home_to_heap(JSContext *ctx, const JSAsyncFunctionState *from,
                                                 JSValueConst promise)
{
    const JSStackFrame *old = &from->frame;
    JSValue *slots;
    JSAsyncFunctionData *function = rh_new_async_function(
        ctx, promise, rh_size_of_home(rh_bytecode_of(old), from->argc), &slots);
    if (!function)
        return NULL;
    JSStackFrame *frame = &function->func_state.frame;
    function->func_state = *from;
    js_dup(from->this_val);
    js_dup(old->cur_func);
    frame->cur_gc_obj = &function->header;
    frame->arg_buf = slots;
    frame->var_buf = slots + (old->var_buf - old->arg_buf);
    frame->cur_sp = slots + (old->cur_sp - old->arg_buf);
    frame->var_refs = (JSVarRef **)(slots + ((JSValue *)old->var_refs - old->arg_buf));
    rh_copy_values(slots, old->arg_buf, (size_t)(old->cur_sp - old->arg_buf));
    return function;
}

/* For a call whose home is on the stack, and that has awaited or thrown. Takes over the promise. */
static no_inline JSValue rh_leave_stack(JSContext *ctx, JSAsyncFunctionState *coroutine,
                                        rh_stop stop, JSValue promise)
{
    JSAsyncFunctionData *function =
        stop == RH_STOP_AWAIT ? rh_move_home_to_heap(ctx, coroutine, promise) : NULL;
    if (function)
        return rh_return_from_async_call(ctx, function, stop);
    bool is_rejected = rh_fail_async_function(ctx, promise);
    rh_release_slots(ctx->rt, &coroutine->frame);
    if (is_rejected)
        return promise;
    rh_release(ctx->rt, promise);
    return JS_EXCEPTION;
}

enum {
    RH_MOST_SLOTS_ON_STACK = 16,
};

/* Only a cell would refer to the home, so that of a function without any can wait on the stack
 * until it first awaits. */
static no_inline JSValue rh_call_async_on_stack(JSContext *ctx, JSObject *callee,
                                                JSValueConst receiver, int argc, JSValueConst *argv)
{
    JSAsyncFunctionState coroutine;
    JSValue slots[RH_MOST_SLOTS_ON_STACK];
    rh_lay_out_home(&coroutine, slots, callee, receiver, argc, argv);
    coroutine.frame.cur_gc_obj = NULL;
    JSValue promise = rh_new_promise(ctx);
    if (JS_IsException(promise)) {
        rh_release_slots(ctx->rt, &coroutine.frame);
        return promise;
    }
    rh_stop stop = rh_resume(ctx, &coroutine);
    if (unlikely(stop != RH_STOP_RETURN))
        return rh_leave_stack(ctx, &coroutine, stop, promise);
    rh_conclude(ctx, &coroutine, stop, promise);
    rh_release_slots(ctx->rt, &coroutine.frame);
    return rh_object_value(JS_VALUE_GET_OBJ(promise));
}

/* For a caller that holds the callee and `this` until the call returns. */
static force_inline JSValue rh_call_async_lending(JSContext *ctx, JSObject *callee,
                                                  JSValueConst receiver, uint32_t argc,
                                                  JSValueConst *argv)
{
    const JSFunctionBytecode *b = callee->u.func.function_bytecode;
    const rh_unit *unit = b->jit.unit;
    if (!unit || unit->has_lately_awaited || b->var_ref_count || argc > b->arg_count ||
        unit->function.frame_bytes > RH_MOST_SLOTS_ON_STACK * sizeof(JSValue))
        return rh_call_async_on_heap(ctx, callee, receiver, (int)argc, argv);
    return rh_call_async_on_stack(ctx, callee, receiver, (int)argc, argv);
}
