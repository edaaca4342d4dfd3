/* Where compiled code enters the functions that start a coroutine. Each runs in its caller's realm,
 * and polls, since code that is entered by resuming does not. */

static force_inline JSContext *rh_realm_of_caller(const JSObject *callee)
{
    return rh_running_realm(callee->u.func.function_bytecode->realm->rt);
}

static JSValue rh_enter_generator_function(JSObject *callee, JSValue this_value,
                                           JSObject *new_target, uint32_t argc, JSValueConst *argv)
{
    (void)new_target;
    JSContext *caller = rh_realm_of_caller(callee);
    if (js_poll_interrupts(caller))
        return JS_EXCEPTION;
    return rh_new_generator(caller, callee, this_value, (int)argc, argv);
}

static JSValue rh_enter_async_function(JSObject *callee, JSValue this_value, JSObject *new_target,
                                       uint32_t argc, JSValueConst *argv)
{
    (void)new_target;
    JSContext *caller = rh_realm_of_caller(callee);
    if (js_poll_interrupts(caller))
        return JS_EXCEPTION;
    return rh_call_async_lending(caller, callee, this_value, argc, argv);
}

static JSValue rh_enter_async_generator_function(JSObject *callee, JSValue this_value,
                                                 JSObject *new_target, uint32_t argc,
                                                 JSValueConst *argv)
{
    (void)new_target;
    JSContext *caller = rh_realm_of_caller(callee);
    if (js_poll_interrupts(caller))
        return JS_EXCEPTION;
    return js_async_generator_function_call(caller, rh_object_value(callee), this_value, (int)argc,
                                            argv, 0);
}

static void *const *rh_coroutine_entry_cell(const JSObject *callee)
{
    static void *const generator_function = rh_enter_generator_function;
    static void *const async_function = rh_enter_async_function;
    static void *const async_generator_function = rh_enter_async_generator_function;
    static void *const then = rh_enter_then;
    switch (callee->class_id) {
    case JS_CLASS_GENERATOR_FUNCTION:
        return &generator_function;
    case JS_CLASS_ASYNC_FUNCTION:
        return &async_function;
    case JS_CLASS_ASYNC_GENERATOR_FUNCTION:
        return &async_generator_function;
    default:
        return rh_is_c_function(callee, (JSCFunctionType){.generic = js_promise_then}) ? &then
                                                                                       : NULL;
    }
}
