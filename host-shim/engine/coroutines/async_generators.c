/* The requests and the awaits of async generators, with no resolving functions. */

static JSValue js_async_generator_next(JSContext *ctx, JSValueConst receiver, int argc,
                                       JSValueConst *argv, int magic)
{
    JSAsyncGeneratorData *generator = JS_GetOpaque(receiver, JS_CLASS_ASYNC_GENERATOR);
    if (!generator)
        return stock_js_async_generator_next(ctx, receiver, argc, argv, magic);
    JSValue promise = rh_new_promise(ctx);
    if (JS_IsException(promise))
        return promise;
    JSAsyncGeneratorRequest *request = rh_take_block(ctx->rt, sizeof(*request));
    if (!request) {
        rh_release(ctx->rt, promise);
        return JS_ThrowOutOfMemory(ctx);
    }
    request->completion_type = magic;
    request->result = js_dup(argv[0]);
    request->promise = js_dup(promise);
    request->resolving_funcs[0] = request->resolving_funcs[1] = JS_UNDEFINED;
    list_add_tail(&request->link, &generator->queue);
    if (generator->state != JS_ASYNC_GENERATOR_STATE_EXECUTING)
        js_async_generator_resume_next(ctx, generator);
    return promise;
}

static void js_async_generator_resolve_or_reject(JSContext *ctx, JSAsyncGeneratorData *generator,
                                                 JSValueConst result, int rejects)
{
    JSAsyncGeneratorRequest *request =
        list_entry(generator->queue.next, JSAsyncGeneratorRequest, link);
    list_del(&request->link);
    rh_settle(ctx, request->promise, result, rejects);
    rh_release(ctx->rt, request->result);
    rh_release_promise(ctx, JS_VALUE_GET_OBJ(request->promise));
    rh_give_back_block(ctx->rt, request);
}

static void js_async_generator_resolve(JSContext *ctx, JSAsyncGeneratorData *generator,
                                       JSValueConst value, bool done)
{
    JSValue result = rh_new_result(ctx, js_dup(value), done);
    js_async_generator_resolve_or_reject(ctx, generator, result, false);
    rh_release(ctx->rt, result);
}

static JSValue rh_do_nothing(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                             int magic, JSValueConst *data)
{
    (void)ctx, (void)receiver, (void)argc, (void)argv, (void)magic, (void)data;
    return JS_UNDEFINED;
}

/* The engine resumes it from a nameless C function, which stack traces show. One function of the
 * realm's stands in for all of those. */
static JSValue rh_continue_async_generator(JSContext *ctx, int argc, JSValueConst *argv)
{
    (void)argc;
    JSAsyncGeneratorData *generator =
        JS_VALUE_GET_OBJ(argv[RH_FIRST_OWN_ARGUMENT])->u.async_generator_data;
    if (generator->state != JS_ASYNC_GENERATOR_STATE_EXECUTING)
        return JS_UNDEFINED;
    if (js_poll_interrupts(ctx))
        return JS_EXCEPTION;
    if (unlikely(!JS_IsObject(ctx->jit.resumer))) {
        JSValue resumer = JS_NewCFunctionData(ctx, rh_do_nothing, 1, 0, 0, NULL);
        if (JS_IsException(resumer))
            return resumer;
        ctx->jit.resumer = resumer;
    }
    JSStackFrame frame;
    rh_start_native_frame(ctx->rt, &frame, JS_VALUE_GET_OBJ(ctx->jit.resumer), 1, argv);
    rh_deliver_awaited(ctx, &generator->func_state, argv);
    js_async_generator_resume_next(ctx, generator);
    ctx->rt->current_stack_frame = frame.prev_frame;
    return JS_UNDEFINED;
}

/* Error.prepareStackTrace is given the functions on the stack, so it gets the engine's own. */
static int js_async_generator_await(JSContext *ctx, JSAsyncGeneratorData *generator, JSValue value)
{
    if (JS_IsObject(ctx->error_prepare_stack))
        return stock_js_async_generator_await(ctx, generator, value);
    return rh_await(ctx, js_dup(value), rh_continue_async_generator,
                    rh_object_value(generator->generator))
               ? 0
               : -1;
}
