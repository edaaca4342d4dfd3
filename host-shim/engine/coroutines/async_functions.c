/* Calls and resumes async functions. One holds its promise where the engine would keep the first of
 * its resolving functions, and the reaction that it waits in holds it. */

static JSValue rh_continue_async_function(JSContext *ctx, int argc, JSValueConst *argv);

/* As js_async_function_terminate. The frame's slots are a part of the function's block. */
static force_inline void rh_end_async_function(JSRuntime *rt, JSAsyncFunctionData *function)
{
    JSAsyncFunctionState *coroutine = &function->func_state;
    if (coroutine->frame.var_ref_count)
        close_var_refs(rt, &coroutine->frame);
    for (const JSValue *slot = coroutine->frame.arg_buf; slot < coroutine->frame.cur_sp; slot++)
        rh_release(rt, *slot);
    rh_release(rt, coroutine->frame.cur_func);
    rh_release(rt, coroutine->this_val);
    function->is_active = false;
}

/* Returns false if an error that cannot be caught has ended it. */
static force_inline bool rh_run_async_function(JSContext *ctx, JSAsyncFunctionData *function)
{
    JSRuntime *rt = ctx->rt;
    JSValue kind = rh_resume(ctx, &function->func_state);
    bool has_failed = JS_IsException(kind);
    if (likely(!has_failed)) {
        JSValue value;
        JSValue *top = function->func_state.frame.cur_sp - 1;
        rh_copy_value(&value, top);
        *top = JS_UNDEFINED;
        if (JS_IsUndefined(kind))
            rh_settle(ctx, function->resolving_funcs[0], value, false);
        else
            has_failed = !rh_await(ctx, value, rh_continue_async_function,
                                   JS_MKPTR(RH_TAG_ASYNC_FUNCTION, function));
        rh_release(rt, value);
        if (!has_failed && !JS_IsUndefined(kind))
            return true;
    }
    bool is_catchable = !has_failed || !JS_IsUncatchableError(rt->current_exception);
    if (has_failed && is_catchable) {
        JSValue error = JS_GetException(ctx);
        rh_settle(ctx, function->resolving_funcs[0], error, true);
        rh_release(rt, error);
    }
    rh_end_async_function(rt, function);
    return is_catchable;
}

static force_inline void rh_deliver_awaited(JSContext *ctx, JSAsyncFunctionState *coroutine,
                                            JSValueConst *argv)
{
    coroutine->throw_flag = JS_VALUE_GET_BOOL(argv[RH_IS_REJECTED]);
    if (coroutine->throw_flag)
        JS_Throw(ctx, js_dup(argv[RH_SETTLED_VALUE]));
    else
        coroutine->frame.cur_sp[-1] = js_dup(argv[RH_SETTLED_VALUE]);
}

static JSValue rh_continue_async_function(JSContext *ctx, int argc, JSValueConst *argv)
{
    (void)argc;
    JSAsyncFunctionData *function = JS_VALUE_GET_PTR(argv[RH_FIRST_OWN_ARGUMENT]);
    if (js_poll_interrupts(ctx))
        return JS_EXCEPTION;
    rh_deliver_awaited(ctx, &function->func_state, argv);
    return rh_run_async_function(ctx, function) ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue js_async_function_call(JSContext *ctx, JSValueConst callee, JSValueConst receiver,
                                      int argc, JSValueConst *argv, int flags)
{
    (void)flags;
    JSRuntime *rt = ctx->rt;
    JSValue promise = rh_new_promise(ctx);
    if (JS_IsException(promise))
        return promise;
    /* The frame is a part of the function's block. */
    size_t start = sizeof(JSAsyncFunctionData) + sizeof(JSMallocBlockHeader);
    size_t size = rh_size_of_home(JS_VALUE_GET_OBJ(callee)->u.func.function_bytecode, argc);
    JSAsyncFunctionData *function = rh_take_block(rt, start + size);
    if (!function) {
        rh_release(rt, promise);
        return JS_ThrowOutOfMemory(ctx);
    }
    JSValue *slots = (JSValue *)((char *)function + start);
    rh_start_part(slots, size, 0);
    JS_REF_COUNT(function) = 1;
    add_gc_object(rt, &function->header, JS_GC_OBJ_TYPE_ASYNC_FUNCTION);
    function->resolving_funcs[0] = js_dup(promise);
    function->resolving_funcs[1] = JS_UNDEFINED;
    function->is_active = true;
    rh_start_home(&function->func_state, slots, callee, receiver, argc, argv);
    function->func_state.frame.cur_gc_obj = &function->header;
    bool has_run = rh_run_async_function(ctx, function);
    if (JS_REF_COUNT(function) > 1 || function->is_active) {
        js_async_function_free(rt, function);
    } else {
        JS_REF_COUNT(JS_VALUE_GET_OBJ(promise))--;
        rh_unlink(&function->header);
        rh_give_back_block(rt, function);
    }
    if (has_run)
        return promise;
    rh_release(rt, promise);
    return JS_EXCEPTION;
}
