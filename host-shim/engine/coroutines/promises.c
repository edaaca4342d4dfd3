/* Makes promises. One gets resolving functions only if script can see them. */

/* Returns NULL, and throws nothing, if there is no memory. */
static force_inline JSObject *rh_new_silent_promise(JSContext *ctx)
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

/* Whether `then` would derive one of the realm's own promises from it, with nobody watching. */
static force_inline bool rh_derives_plainly(JSContext *ctx, JSValueConst promise)
{
    return JS_GetOpaque(promise, JS_CLASS_PROMISE) && !ctx->rt->promise_hook &&
           rh_is_promise_constructor(ctx, rh_plain_species_of(JS_VALUE_GET_OBJ(promise)));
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

/* Has `job` run for the waiter once the value is settled. Throws if it returns false. */
static force_inline bool rh_await(JSContext *ctx, JSValueConst value, JSJobFunc *job,
                                  JSValueConst waiter)
{
    JSObject *object = rh_object_or_null(value);
    bool is_settled =
        !ctx->rt->promise_hook && (!object || (object->class_id != JS_CLASS_PROMISE &&
                                               rh_lacks_property(object, JS_ATOM_then)));
    JSValue promise = is_settled ? JS_UNDEFINED
                      : rh_is_own_promise(ctx, value)
                          ? js_dup(value)
                          : js_promise_resolve(ctx, ctx->promise_ctor, 1, &value, false);
    JSJobEntry *reaction =
        JS_IsException(promise) ? NULL : rh_new_reaction(ctx, job, RH_FIRST_OWN_ARGUMENT + 1);
    if (reaction) {
        reaction->argv[RH_FIRST_OWN_ARGUMENT] = js_dup(waiter);
        if (is_settled)
            rh_queue_reaction(ctx, reaction, value, false);
        else
            rh_add_reaction(ctx, promise, reaction);
    }
    rh_release(ctx->rt, promise);
    return reaction;
}

/* Promise.all and its kin count in an array that script never sees. */
static int remainingElementsCount_add(JSContext *ctx, JSValueConst counter, int addend)
{
    const JSObject *array = rh_whole_array(counter);
    JSValue *count = array && array->u.array.count ? array->u.array.u.values : NULL;
    if (!count || JS_VALUE_GET_TAG(*count) != JS_TAG_INT)
        return stock_remainingElementsCount_add(ctx, counter, addend);
    *count = js_int32(JS_VALUE_GET_INT(*count) + addend);
    return JS_VALUE_GET_INT(*count) == 0;
}
