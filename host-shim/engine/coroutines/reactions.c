/* What waits for a promise. A reaction is one record for both outcomes, and is already the job that
 * will run it, so settling the promise only moves it to the runtime's queue. A promise keeps its
 * reactions in the first of the engine's two lists. */

/* The arguments of a reaction's job. Each kind has these, and then its own. */
enum {
    RH_SETTLED_VALUE,
    RH_IS_REJECTED,
    RH_FIRST_OWN_ARGUMENT,
};

/* Those of a reaction that `then` makes. */
enum {
    RH_ON_FULFILLED = RH_FIRST_OWN_ARGUMENT,
    RH_ON_REJECTED,
    RH_DERIVED, /* a promise that only this reaction settles; or the two functions, or undefined */
    RH_REJECT_FUNCTION,
    RH_MOST_REACTION_ARGUMENTS,
};

static force_inline JSPromiseData *rh_promise_state(JSValueConst promise)
{
    return JS_VALUE_GET_OBJ(promise)->u.promise_data;
}

/* Returns NULL, and throws nothing, if there is no memory. The caller fills in its own arguments.
 */
static force_inline JSJobEntry *rh_try_new_reaction(JSRuntime *rt, JSJobFunc *job, int count)
{
    JSJobEntry *reaction = rh_take_block(rt, sizeof(*reaction) + count * sizeof(JSValue));
    if (unlikely(!reaction))
        return NULL;
    reaction->job_func = job;
    reaction->argc = count;
    reaction->argv[RH_SETTLED_VALUE] = JS_UNDEFINED;
    reaction->argv[RH_IS_REJECTED] = JS_FALSE;
    return reaction;
}

static force_inline JSJobEntry *rh_new_reaction(JSContext *ctx, JSJobFunc *job, int count)
{
    JSJobEntry *reaction = rh_try_new_reaction(ctx->rt, job, count);
    if (unlikely(!reaction))
        JS_ThrowOutOfMemory(ctx);
    return reaction;
}

static force_inline void rh_free_job(JSRuntime *rt, JSJobEntry *job, int argc)
{
    for (int i = 0; i < argc; i++)
        rh_release(rt, job->argv[i]);
    rh_give_back_block(rt, job);
}

/* Takes over the value. */
static force_inline void rh_queue_reaction(JSContext *ctx, JSJobEntry *reaction, JSValue value,
                                           bool is_rejected)
{
    reaction->ctx = ctx;
    reaction->argv[RH_SETTLED_VALUE] = value;
    reaction->argv[RH_IS_REJECTED] = js_bool(is_rejected);
    list_add_tail(&reaction->link, &ctx->rt->job_list);
}

static force_inline JSValue rh_run_handler(JSContext *ctx, int argc, JSValueConst *argv);

/* Takes the handler for the other outcome, which is of no more use. NULL if there is none. */
static force_inline JSObject *rh_take_unused_handler(JSJobEntry *reaction, bool is_rejected)
{
    if (reaction->job_func != rh_run_handler)
        return NULL;
    JSValue *place = &reaction->argv[is_rejected ? RH_ON_FULFILLED : RH_ON_REJECTED];
    JSObject *handler = rh_object_or_null(*place);
    *place = JS_UNDEFINED;
    return handler;
}

static force_inline void rh_add_reaction(JSContext *ctx, JSValueConst promise, JSJobEntry *reaction)
{
    JSPromiseData *state = rh_promise_state(promise);
    bool is_rejected = state->promise_state == JS_PROMISE_REJECTED;
    if (state->promise_state == JS_PROMISE_PENDING) {
        list_add_tail(&reaction->link, &state->promise_reactions[0]);
    } else {
        if (is_rejected)
            call_promise_rejection_tracker(ctx, promise, true);
        rh_queue_reaction(ctx, reaction, js_dup(state->promise_result), is_rejected);
        JSObject *unused = rh_take_unused_handler(reaction, is_rejected);
        if (unused)
            rh_release(ctx->rt, rh_object_value(unused));
    }
    state->is_handled = true;
}

static void fulfill_or_reject_promise(JSContext *ctx, JSValueConst promise, JSValueConst value,
                                      bool is_rejected)
{
    JSRuntime *rt = ctx->rt;
    JSPromiseData *state = JS_GetOpaque(promise, JS_CLASS_PROMISE);
    if (!state || state->promise_state != JS_PROMISE_PENDING)
        return;
    state->promise_result = js_dup(value);
    state->promise_state = is_rejected ? JS_PROMISE_REJECTED : JS_PROMISE_FULFILLED;
    if (is_rejected)
        call_promise_rejection_tracker(ctx, promise, false);
    else if (unlikely(rt->promise_hook))
        rt->promise_hook(ctx, JS_PROMISE_HOOK_RESOLVE, promise, JS_UNDEFINED,
                         rt->promise_hook_opaque);
    /* The death of a handler can queue a job, which must come after all of these. So those that
     * would die wait in a list, with their last count. */
    struct list_head dying = LIST_HEAD_INIT(dying);
    struct list_head *link;
    struct list_head *next;
    list_for_each_safe (link, next, &state->promise_reactions[0]) {
        JSJobEntry *reaction = list_entry(link, JSJobEntry, link);
        rh_queue_reaction(ctx, reaction, js_dup(value), is_rejected);
        JSObject *unused = rh_take_unused_handler(reaction, is_rejected);
        if (unused && JS_REF_COUNT(unused) > 1)
            JS_REF_COUNT(unused)--;
        else if (unused)
            rh_move_object(&dying, &unused->header);
    }
    init_list_head(&state->promise_reactions[0]);
    while (!list_empty(&dying)) {
        JSGCObjectHeader *header = list_entry(dying.next, JSGCObjectHeader, link);
        rh_move_object(&rt->gc_obj_list, header);
        rh_release(rt, rh_object_value((JSObject *)header));
    }
}

static no_inline void rh_reject_with_exception(JSContext *ctx, JSValueConst promise)
{
    JSValue error = JS_GetException(ctx);
    fulfill_or_reject_promise(ctx, promise, error, true);
    rh_release(ctx->rt, error);
}

/* As fulfill_or_reject_promise, in line for a promise that at most one reaction waits for. */
static force_inline void rh_fulfill(JSContext *ctx, JSValueConst promise, JSValueConst value)
{
    JSPromiseData *state = rh_promise_state(promise);
    struct list_head *reactions = &state->promise_reactions[0];
    struct list_head *first = reactions->next;
    if (unlikely(state->promise_state != JS_PROMISE_PENDING || first != reactions->prev ||
                 ctx->rt->promise_hook)) {
        fulfill_or_reject_promise(ctx, promise, value, false);
        return;
    }
    state->promise_result = js_dup(value);
    state->promise_state = JS_PROMISE_FULFILLED;
    if (first == reactions)
        return;
    JSJobEntry *reaction = list_entry(first, JSJobEntry, link);
    init_list_head(reactions);
    rh_queue_reaction(ctx, reaction, js_dup(value), false);
    JSObject *unused = rh_take_unused_handler(reaction, false);
    if (unused)
        rh_release(ctx->rt, rh_object_value(unused));
}

/* What a promise's resolving function does with an object, which may be a thenable. */
static no_inline void rh_resolve_with_object(JSContext *ctx, JSValueConst promise,
                                             JSValueConst resolution)
{
    JSObject *object = JS_VALUE_GET_OBJ(resolution);
    if (object->class_id != JS_CLASS_PROMISE && rh_is_no_thenable(ctx, object)) {
        rh_fulfill(ctx, promise, resolution);
        return;
    }
    JSValue then = object == JS_VALUE_GET_OBJ(promise)
                       ? JS_ThrowTypeError(ctx, "promise self resolution")
                       : JS_GetProperty(ctx, resolution, JS_ATOM_then);
    if (JS_IsException(then)) {
        rh_reject_with_exception(ctx, promise);
    } else if (JS_IsObject(then) && JS_IsFunction(ctx, then)) {
        JSValueConst arguments[] = {promise, resolution, then};
        JS_EnqueueJob(ctx, js_promise_resolve_thenable_job, countof(arguments), arguments);
        rh_release(ctx->rt, then);
    } else {
        rh_release(ctx->rt, then);
        fulfill_or_reject_promise(ctx, promise, resolution, false);
    }
}

/* As one of the promise's resolving functions would, for a promise that has none. */
static force_inline void rh_settle(JSContext *ctx, JSValueConst promise, JSValueConst value,
                                   bool rejects)
{
    if (rejects)
        fulfill_or_reject_promise(ctx, promise, value, true);
    else if (JS_IsObject(value))
        rh_resolve_with_object(ctx, promise, value);
    else
        rh_fulfill(ctx, promise, value);
}

static JSValue js_promise_resolve_function_call(JSContext *ctx, JSValueConst function,
                                                JSValueConst receiver, int argc, JSValueConst *argv,
                                                int flags)
{
    (void)receiver, (void)flags;
    const JSObject *callee = JS_VALUE_GET_OBJ(function);
    JSPromiseFunctionData *state = callee->u.promise_function_data;
    if (state && !state->presolved->already_resolved) {
        state->presolved->already_resolved = true;
        rh_settle(ctx, state->promise, rh_argument(argc, argv, 0),
                  callee->class_id == JS_CLASS_PROMISE_REJECT_FUNCTION);
    }
    return JS_UNDEFINED;
}

static force_inline JSValue rh_run_handler(JSContext *ctx, int argc, JSValueConst *argv)
{
    bool is_rejected = JS_VALUE_GET_BOOL(argv[RH_IS_REJECTED]);
    JSValueConst handler = argv[is_rejected ? RH_ON_REJECTED : RH_ON_FULFILLED];
    JSValueConst *value = &argv[RH_SETTLED_VALUE];
    JSValue result = !JS_IsUndefined(handler) ? rh_call_lending(ctx, handler, 1, value)
                     : is_rejected            ? JS_Throw(ctx, js_dup(*value))
                                              : js_dup(*value);
    is_rejected = JS_IsException(result);
    if (is_rejected) {
        if (JS_IsUncatchableError(ctx->rt->current_exception))
            return JS_EXCEPTION;
        result = JS_GetException(ctx);
    }
    JSValue outcome = JS_UNDEFINED;
    if (argc < RH_MOST_REACTION_ARGUMENTS) {
        rh_settle(ctx, argv[RH_DERIVED], result, is_rejected);
    } else {
        JSValueConst function = argv[is_rejected ? RH_REJECT_FUNCTION : RH_DERIVED];
        if (!JS_IsUndefined(function))
            outcome = JS_Call(ctx, function, JS_UNDEFINED, 1, vc(&result));
    }
    rh_release(ctx->rt, result);
    return outcome;
}

/* `targets` is the derived promise alone, or its two functions. Throws if it returns false. */
static force_inline bool rh_add_handlers(JSContext *ctx, JSValueConst promise,
                                         JSValueConst *handlers, JSValueConst *targets,
                                         int target_count)
{
    JSJobEntry *reaction = rh_new_reaction(ctx, rh_run_handler, RH_DERIVED + target_count);
    if (!reaction)
        return false;
    for (int i = 0; i < 2; i++) {
        bool is_function = JS_IsObject(handlers[i]) && JS_IsFunction(ctx, handlers[i]);
        reaction->argv[RH_ON_FULFILLED + i] = is_function ? js_dup(handlers[i]) : JS_UNDEFINED;
    }
    for (int i = 0; i < target_count; i++)
        reaction->argv[RH_DERIVED + i] = js_dup(targets[i]);
    rh_add_reaction(ctx, promise, reaction);
    return true;
}

static int perform_promise_then(JSContext *ctx, JSValueConst promise, JSValueConst *handlers,
                                JSValueConst *resolving_functions)
{
    return rh_add_handlers(ctx, promise, handlers, resolving_functions, 2) ? 0 : -1;
}

static void js_promise_finalizer(JSRuntime *rt, JSValueConst promise)
{
    JSPromiseData *state = rh_promise_state(promise);
    if (!state)
        return;
    struct list_head *link;
    struct list_head *next;
    list_for_each_safe (link, next, &state->promise_reactions[0]) {
        JSJobEntry *reaction = list_entry(link, JSJobEntry, link);
        for (int i = RH_FIRST_OWN_ARGUMENT; i < reaction->argc; i++)
            rh_release(rt, reaction->argv[i]);
        rh_give_back_block(rt, reaction);
    }
    rh_release(rt, state->promise_result);
    rh_give_back_block(rt, state);
}

static void js_promise_mark(JSRuntime *rt, JSValueConst promise, JS_MarkFunc *mark)
{
    JSPromiseData *state = rh_promise_state(promise);
    if (!state)
        return;
    struct list_head *link;
    list_for_each (link, &state->promise_reactions[0]) {
        const JSJobEntry *reaction = list_entry(link, JSJobEntry, link);
        for (int i = RH_FIRST_OWN_ARGUMENT; i < reaction->argc; i++) {
            if (JS_VALUE_GET_TAG(reaction->argv[i]) == RH_TAG_ASYNC_FUNCTION)
                mark(rt, JS_VALUE_GET_PTR(reaction->argv[i]));
            else
                JS_MarkValue(rt, reaction->argv[i], mark);
        }
    }
    JS_MarkValue(rt, state->promise_result, mark);
}
