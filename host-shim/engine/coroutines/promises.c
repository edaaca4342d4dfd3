/* Makes promises. One gets resolving functions only if script can see them. */

/* Returns NULL, and throws nothing, if there is no memory. */
static force_inline JSObject *rh_allocate_promise(JSContext *ctx)
{
    JSShape *shape = rh_shape_of_class(ctx, JS_CLASS_PROMISE);
    JSObject *promise =
        shape ? rh_allocate_with_state(ctx->rt, shape, JS_CLASS_PROMISE, sizeof(JSPromiseData))
              : NULL;
    if (unlikely(!promise))
        return NULL;
    JSPromiseData *state = promise->u.promise_data;
    state->promise_state = JS_PROMISE_PENDING;
    state->is_handled = false;
    state->promise_result = JS_UNDEFINED;
    init_list_head(&state->promise_reactions[0]);
    return promise;
}

/* Likewise. */
static force_inline JSObject *rh_new_silent_promise(JSContext *ctx)
{
    const JSObject *spare = ctx->jit.spares[RH_SPARE_PROMISE];
    if (spare && rh_has_class_prototype(ctx, spare, JS_CLASS_PROMISE))
        return rh_take_spare(ctx, RH_SPARE_PROMISE);
    return rh_allocate_promise(ctx);
}

/* The engine makes it if there is a hook to tell, or something unusual to report. */
static no_inline JSValue rh_new_promise_in_engine(JSContext *ctx)
{
    JSValue functions[2];
    JSValue promise = stock_js_promise_new(ctx, JS_UNDEFINED, functions);
    if (!JS_IsException(promise)) {
        rh_release(ctx->rt, functions[0]);
        rh_release(ctx->rt, functions[1]);
    }
    return promise;
}

/* One of the realm's own, for its maker to settle once with rh_settle. */
static force_inline JSValue rh_new_promise(JSContext *ctx)
{
    JSObject *promise = likely(!ctx->rt->promise_hook) ? rh_new_silent_promise(ctx) : NULL;
    return likely(promise) ? rh_object_value(promise) : rh_new_promise_in_engine(ctx);
}

static int js_create_resolving_functions(JSContext *ctx, JSValue *functions, JSValueConst promise)
{
    JSRuntime *rt = ctx->rt;
    JSPromiseFunctionDataResolved *shared = rh_take_block(rt, sizeof(*shared));
    if (!shared)
        return stock_js_create_resolving_functions(ctx, functions, promise);
    *shared = (JSPromiseFunctionDataResolved){.ref_count = 1};
    int count = 0;
    for (; count < 2; count++) {
        JSObject *function = rh_new_nameless_function(
            ctx, JS_CLASS_PROMISE_RESOLVE_FUNCTION + count, 1, sizeof(JSPromiseFunctionData));
        if (!function)
            break;
        shared->ref_count++;
        *function->u.promise_function_data = (JSPromiseFunctionData){js_dup(promise), shared};
        functions[count] = rh_object_value(function);
    }
    js_promise_resolve_function_free_resolved(rt, shared);
    if (count == 2)
        return 0;
    if (count)
        rh_release(rt, functions[0]);
    return stock_js_create_resolving_functions(ctx, functions, promise);
}

static force_inline bool rh_is_promise_constructor(const JSContext *ctx, const JSObject *object)
{
    return object && object == rh_object_or_null(ctx->promise_ctor);
}

static JSValue js_promise_new(JSContext *ctx, JSValueConst new_target, JSValue *functions)
{
    JSObject *constructor = rh_object_or_null(new_target);
    bool is_own =
        JS_IsUndefined(new_target) || (rh_is_promise_constructor(ctx, constructor) &&
                                       rh_plain_prototype_of(constructor) ==
                                           rh_object_or_null(ctx->class_proto[JS_CLASS_PROMISE]));
    JSObject *promise = is_own && !ctx->rt->promise_hook ? rh_new_silent_promise(ctx) : NULL;
    if (!promise)
        return stock_js_promise_new(ctx, new_target, functions);
    if (js_create_resolving_functions(ctx, functions, rh_object_value(promise)) == 0)
        return rh_object_value(promise);
    rh_release(ctx->rt, rh_object_value(promise));
    return JS_EXCEPTION;
}

static no_inline void rh_reject_through(JSContext *ctx, JSValueConst reject)
{
    JSValue error = JS_GetException(ctx);
    js_promise_resolve_function_call(ctx, reject, JS_UNDEFINED, 1, vc(&error), 0);
    rh_release(ctx->rt, error);
}

/* An executor that settles the promise at once seldom keeps its functions. */
static JSValue js_promise_constructor(JSContext *ctx, JSValueConst new_target, int argc,
                                      JSValueConst *argv)
{
    const JSObject *executor = rh_object_or_null(argv[0]);
    bool is_usual =
        executor && rh_code_of_closure(executor) && !ctx->rt->promise_hook &&
        rh_is_promise_constructor(ctx, rh_object_or_null(new_target)) &&
        rh_trusts(ctx, RH_TRUST_PROMISES, rh_object_or_null(ctx->class_proto[JS_CLASS_PROMISE]));
    JSObject *promise = is_usual ? rh_new_silent_promise(ctx) : NULL;
    if (!promise)
        return stock_js_promise_constructor(ctx, new_target, argc, argv);
    JSValue functions[2];
    if (!rh_take_spare_resolvers(ctx, functions, promise) &&
        js_create_resolving_functions(ctx, functions, rh_object_value(promise))) {
        rh_release(ctx->rt, rh_object_value(promise));
        return JS_EXCEPTION;
    }
    JSValue result = rh_call_lending(ctx, argv[0], 2, vc(functions));
    if (JS_IsException(result))
        rh_reject_through(ctx, functions[1]);
    rh_release(ctx->rt, result);
    rh_release_resolvers(ctx, functions);
    return rh_object_value(promise);
}

/* Whether `then` would derive one of the realm's own promises from it, with nobody watching. */
static force_inline bool rh_derives_plainly(JSContext *ctx, JSValueConst promise)
{
    return JS_GetOpaque(promise, JS_CLASS_PROMISE) && !ctx->rt->promise_hook &&
           (rh_is_trusted_promise(ctx, JS_VALUE_GET_OBJ(promise)) ||
            rh_is_promise_constructor(ctx, rh_plain_species_of(JS_VALUE_GET_OBJ(promise))));
}

static JSValue js_promise_then(JSContext *ctx, JSValueConst promise, int argc, JSValueConst *argv)
{
    if (!rh_derives_plainly(ctx, promise))
        return stock_js_promise_then(ctx, promise, argc, argv);
    JSValue derived = rh_new_promise(ctx);
    if (JS_IsException(derived) || rh_add_handlers(ctx, promise, argv, vc(&derived), 1))
        return derived;
    rh_release(ctx->rt, derived);
    return JS_EXCEPTION;
}

static force_inline bool rh_is_closure_or_undefined(JSValueConst value)
{
    const JSObject *object = rh_object_or_null(value);
    return object ? js_class_has_bytecode(object->class_id) : JS_IsUndefined(value);
}

/* Needs no frame unless it has something to throw, or a hook or the tracker to tell. */
static JSValue rh_enter_then(JSObject *callee, JSValue this_value, JSObject *new_target,
                             uint32_t argc, JSValueConst *argv)
{
    JSContext *ctx = callee->u.cfunc.realm;
    JSRuntime *rt = ctx->rt;
    const JSObject *promise = rh_object_or_null(this_value);
    if (!promise || !argc || rt->promise_hook || !rh_is_closure_or_undefined(argv[0]) ||
        (argc > 1 && !rh_is_closure_or_undefined(argv[1])) || !rh_is_trusted_promise(ctx, promise))
        return rh_call_native(callee, this_value, new_target, argc, argv);
    JSObject *derived = rh_new_silent_promise(ctx);
    JSPromiseData *state = promise->u.promise_data;
    JSJobEntry *reaction = derived && state->promise_state != JS_PROMISE_REJECTED
                               ? rh_try_new_reaction(rt, rh_run_handler, RH_DERIVED + 1)
                               : NULL;
    if (unlikely(!reaction)) {
        if (derived)
            rh_release(rt, rh_object_value(derived));
        return rh_call_native(callee, this_value, new_target, argc, argv);
    }
    bool is_pending = state->promise_state == JS_PROMISE_PENDING;
    rh_retain_values(&reaction->argv[RH_ON_FULFILLED], (const JSValue *)argv, 1);
    reaction->argv[RH_ON_REJECTED] = is_pending && argc > 1 ? js_dup(argv[1]) : JS_UNDEFINED;
    reaction->argv[RH_DERIVED] = js_dup(rh_object_value(derived));
    state->is_handled = true;
    if (is_pending)
        list_add_tail(&reaction->link, &state->promise_reactions[0]);
    else
        rh_queue_reaction(ctx, reaction, js_dup(state->promise_result), false);
    return rh_object_value(derived);
}

/* Whether Promise.resolve gives it back as it is, and runs no script to find that out. */
static force_inline bool rh_is_own_promise(JSContext *ctx, JSValueConst value)
{
    if (!JS_GetOpaque(value, JS_CLASS_PROMISE))
        return false;
    JSObject *promise = JS_VALUE_GET_OBJ(value);
    JSObject *first = promise->shape->prop_count ? promise : promise->shape->proto;
    return rh_is_promise_constructor(ctx, rh_find_object_property(first, JS_ATOM_constructor));
}

static JSValue js_promise_resolve(JSContext *ctx, JSValueConst constructor, int argc,
                                  JSValueConst *argv, int rejects)
{
    if (!rh_is_promise_constructor(ctx, rh_object_or_null(constructor)))
        return stock_js_promise_resolve(ctx, constructor, argc, argv, rejects);
    if (!rejects && JS_IsPromise(argv[0]))
        return rh_is_own_promise(ctx, argv[0])
                   ? js_dup(argv[0])
                   : stock_js_promise_resolve(ctx, constructor, argc, argv, rejects);
    JSValue promise = rh_new_promise(ctx);
    if (!JS_IsException(promise))
        rh_settle(ctx, promise, argv[0], rejects);
    return promise;
}

static JSValue rh_pass_outcome_on(JSContext *ctx, int argc, JSValueConst *argv)
{
    (void)argc;
    rh_settle(ctx, argv[RH_FIRST_OWN_ARGUMENT], argv[RH_SETTLED_VALUE],
              JS_VALUE_GET_BOOL(argv[RH_IS_REJECTED]));
    return JS_UNDEFINED;
}

/* A promise that follows another needs no functions for it, and nobody sees what `then` derives. */
static JSValue js_promise_resolve_thenable_job(JSContext *ctx, int argc, JSValueConst *argv)
{
    enum {
        FOLLOWER,
        LEADER,
        THEN,
    };
    const JSObject *then = rh_object_or_null(argv[THEN]);
    /* A tracker that hears of a rejection being handled could look at the stack. */
    if (!rh_is_c_function(then, (JSCFunctionType){.generic = js_promise_then}) ||
        then->u.cfunc.realm != ctx || !rh_derives_plainly(ctx, argv[LEADER]) ||
        rh_promise_state(argv[LEADER])->promise_state == JS_PROMISE_REJECTED)
        return stock_js_promise_resolve_thenable_job(ctx, argc, argv);
    JSJobEntry *reaction = rh_new_reaction(ctx, rh_pass_outcome_on, RH_FIRST_OWN_ARGUMENT + 1);
    if (!reaction)
        return JS_EXCEPTION;
    reaction->argv[RH_FIRST_OWN_ARGUMENT] = js_dup(argv[FOLLOWER]);
    rh_add_reaction(ctx, argv[LEADER], reaction);
    return JS_UNDEFINED;
}

/* The value may be of any type while there is a hook. */
static no_inline bool rh_wait_for_other(JSContext *ctx, JSValue value, JSJobEntry *reaction)
{
    JSRuntime *rt = ctx->rt;
    JSObject *object = rh_object_or_null(value);
    if (!rt->promise_hook && object->class_id != JS_CLASS_PROMISE &&
        rh_is_no_thenable(ctx, object)) {
        rh_queue_reaction(ctx, reaction, value, false);
        return true;
    }
    JSValue promise = js_promise_resolve(ctx, ctx->promise_ctor, 1, vc(&value), false);
    if (!JS_IsException(promise))
        rh_add_reaction(ctx, promise, reaction);
    rh_release(rt, promise);
    rh_release(rt, value);
    return !JS_IsException(promise);
}

/* As `await`: has the reaction run once the value, which this takes over, is settled. It takes over
 * the reaction too, unless it throws and returns false. A promise that dies pending frees that. */
static force_inline bool rh_wait_for(JSContext *ctx, JSValue value, JSJobEntry *reaction)
{
    JSObject *object = rh_object_or_null(value);
    if (unlikely(ctx->rt->promise_hook) || (object && !rh_is_trusted_promise(ctx, object)))
        return rh_wait_for_other(ctx, value, reaction);
    if (!object) {
        rh_queue_reaction(ctx, reaction, value, false);
    } else if (object->u.promise_data->promise_state == JS_PROMISE_FULFILLED &&
               rh_may_be_spare_promise(ctx, object)) {
        rh_queue_reaction(ctx, reaction, rh_keep_spare_promise(ctx, object), false);
    } else {
        rh_add_reaction(ctx, value, reaction);
        rh_release(ctx->rt, rh_object_value(object));
    }
    return true;
}

/* Has `job` run for the waiter, which the caller holds, once the value is settled. Takes over the
 * value. Throws if it returns false. */
static force_inline bool rh_await(JSContext *ctx, JSValue value, JSJobFunc *job,
                                  JSValueConst waiter)
{
    JSJobEntry *reaction = rh_new_reaction(ctx, job, RH_FIRST_OWN_ARGUMENT + 1);
    if (unlikely(!reaction)) {
        rh_release(ctx->rt, value);
        return false;
    }
    reaction->argv[RH_FIRST_OWN_ARGUMENT] = js_dup(waiter);
    if (likely(rh_wait_for(ctx, value, reaction)))
        return true;
    rh_free_job(ctx->rt, reaction, RH_FIRST_OWN_ARGUMENT + 1);
    return false;
}
