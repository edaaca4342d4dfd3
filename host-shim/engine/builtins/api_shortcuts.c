/* The usual cases of the calls and stores that C code makes through the engine's API. */

static force_inline bool rh_has_entry_for(const JSContext *ctx, const JSFunctionBytecode *b)
{
    return b->jit.countdown <= 0 && b->jit.entry && b->jit.entry != (void *)rh_enter_cold &&
           b->realm == ctx;
}

/* As JS_Call with no receiver, for a caller that keeps the function and the arguments as they are.
 */
static force_inline JSValue rh_call_lending(JSContext *ctx, JSValueConst function, int argc,
                                            JSValueConst *argv)
{
    JSObject *callee = rh_object_or_null(function);
    const JSFunctionBytecode *b = callee ? rh_code_of_closure(callee) : NULL;
    if (!b || !rh_has_entry_for(ctx, b))
        return JS_Call(ctx, function, JS_UNDEFINED, argc, argv);
    rh_invocation call = {callee, rh_from_engine(JS_UNDEFINED), NULL, (uint32_t)argc, argv};
    return js_poll_interrupts(ctx) ? JS_EXCEPTION : rh_invoke(ctx->rt, b->jit.entry, &call);
}

static force_inline bool rh_call_directly(JSValue *result, JSContext *ctx, JSValueConst function,
                                          JSValueConst receiver, int argc, JSValueConst *argv)
{
    JSObject *callee = rh_object_or_null(function);
    if (!callee)
        return false;
    const JSFunctionBytecode *b = rh_code_of_closure(callee);
    if (!b) {
        JSClassCall *call = ctx->rt->class_array[callee->class_id].call;
        if (!call)
            return false;
        RH_RUN_POSTPONED_FINALIZERS(ctx->rt);
        *result = js_poll_interrupts(ctx)
                      ? JS_EXCEPTION
                      : call(ctx, function, receiver, argc, argv, JS_CALL_FLAG_COPY_ARGV);
        return true;
    }
    if (!rh_has_entry_for(ctx, b))
        return false;
    rh_invocation call = {callee, rh_from_engine(receiver), NULL, (uint32_t)argc, argv};
    *result = js_poll_interrupts(ctx) ? JS_EXCEPTION : rh_invoke_from_c(ctx, b, &call);
    return true;
}

/* Takes over the value if it succeeds. */
static inline bool rh_assign_own(JSContext *ctx, JSValueConst receiver, JSAtom name, JSValue value)
{
    JSObject *object = rh_object_or_null(receiver);
    if (object && __JS_AtomIsTaggedInt(name) &&
        rh_assign_among_holes(ctx, object, __JS_AtomToUInt32(name), value))
        return true;
    return object && rh_try_replace_own(ctx->rt, object, name, &value);
}

/* Whether defining the property just gives a flat array its next element. */
static inline bool rh_is_append(JSValueConst receiver, JSAtom name, int flags)
{
    const JSObject *array = rh_object_or_null(receiver);
    return (flags & ~JS_PROP_THROW) == JS_PROP_C_W_E && array &&
           array->class_id == JS_CLASS_ARRAY && array->fast_array && array->extensible &&
           name == __JS_AtomFromUInt32(array->u.array.count);
}
