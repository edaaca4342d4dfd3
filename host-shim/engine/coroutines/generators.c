/* Calls generator functions, and steps generators. */

/* A generator that waits in a `yield*` for another is not resumed until the other is done. Its pc
 * is meanwhile that after the loop's call of `next`. The engine knows nothing of this state. */
enum {
    RH_GENERATOR_DELEGATES = JS_GENERATOR_STATE_COMPLETED + 1,
};

/* Takes over what a `yield*` yields. If nothing else can see that result, its value will do. */
static force_inline JSValue rh_pass_result_on(JSContext *ctx, JSValue result, int *done)
{
    JSObject *object = rh_object_or_null(result);
    bool is_hidden = object && rh_may_be_spare_result(ctx, object) &&
                     !JS_VALUE_GET_BOOL(object->prop[1].u.value);
    *done = is_hidden ? false : RH_IS_RESULT_OBJECT;
    return is_hidden ? rh_keep_spare_result(ctx, object) : result;
}

static no_inline JSValue rh_end_generator(JSRuntime *rt, JSGeneratorData *generator, rh_stop stop)
{
    JSValue value = stop == RH_STOP_THROW ? JS_EXCEPTION : rh_take_operand(&generator->func_state);
    rh_empty_home(rt, &generator->func_state);
    generator->state = JS_GENERATOR_STATE_COMPLETED;
    return value;
}

static force_inline rh_stop rh_resume_generator(JSContext *ctx, JSGeneratorData *generator)
{
    generator->state = JS_GENERATOR_STATE_EXECUTING;
    rh_stop stop = rh_resume(ctx, &generator->func_state);
    generator->state = JS_GENERATOR_STATE_SUSPENDED_YIELD;
    return stop;
}

/* What `next` gives for a generator that has just stopped. */
static force_inline JSValue rh_outcome_of_step(JSContext *ctx, JSGeneratorData *generator,
                                               rh_stop stop, int *done)
{
    if (likely(stop == RH_STOP_YIELD)) {
        *done = false;
        return rh_take_operand(&generator->func_state);
    }
    if (stop == RH_STOP_YIELD_STAR) {
        generator->state = JS_GENERATOR_STATE_SUSPENDED_YIELD_STAR;
        return rh_pass_result_on(ctx, rh_take_operand(&generator->func_state), done);
    }
    *done = true;
    return rh_end_generator(ctx->rt, generator, stop);
}

static force_inline JSValue rh_run_generator(JSContext *ctx, JSGeneratorData *generator, int *done)
{
    return rh_outcome_of_step(ctx, generator, rh_resume_generator(ctx, generator), done);
}

/* The operands of a `yield*`, from the top of the stack. */
enum {
    RH_DELEGATE = -4,
    RH_DELEGATES_NEXT = -3,
    RH_DELEGATED_VALUE = -1,
};

enum {
    /* From after the call of `next`: a check, a load of `done`, a short branch and the yield. */
    RH_DELEGATION_LOOP_LENGTH = 1 + 1 + sizeof(JSAtom) + 2 + 1,
};

/* For a generator that has stopped in a `yield*`. Fails unless that is over another generator, and
 * its loop is as the engine's compiler makes it. */
static force_inline bool rh_try_to_delegate(const JSContext *ctx, JSGeneratorData *generator)
{
    static const uint8_t start[] = {OP_iterator_next, OP_check_object, OP_get_field2};
    JSStackFrame *frame = &generator->func_state.frame;
    uint8_t *pc = frame->cur_pc;
    if (pc - rh_bytecode_of(frame)->byte_code_buf <= RH_DELEGATION_LOOP_LENGTH ||
        pc[-3] != OP_if_true8 ||
        memcmp(pc - RH_DELEGATION_LOOP_LENGTH - 1, start, sizeof(start)) != 0 ||
        !JS_GetOpaque(frame->cur_sp[RH_DELEGATE], JS_CLASS_GENERATOR) ||
        !rh_is_generator_next(ctx, rh_object_or_null(frame->cur_sp[RH_DELEGATES_NEXT])))
        return false;
    frame->cur_pc -= RH_DELEGATION_LOOP_LENGTH;
    generator->state = (JSGeneratorStateEnum)RH_GENERATOR_DELEGATES;
    return true;
}

/* Whether its `next` in this realm comes to the same for the generator that it waits for. */
static force_inline bool rh_delegates(const JSContext *ctx, JSGeneratorData *generator)
{
    if (likely((int)generator->state == RH_GENERATOR_DELEGATES)) {
        JSValueConst next = generator->func_state.frame.cur_sp[RH_DELEGATES_NEXT];
        return JS_VALUE_GET_OBJ(next)->u.cfunc.realm == ctx;
    }
    return generator->state == JS_GENERATOR_STATE_SUSPENDED_YIELD_STAR &&
           rh_try_to_delegate(ctx, generator);
}

static no_inline JSValue rh_leave_step_to_engine(JSContext *ctx, JSValueConst receiver,
                                                 JSValueConst *argv, int *done, int magic)
{
    JSGeneratorData *generator = JS_GetOpaque(receiver, JS_CLASS_GENERATOR);
    if (generator && (int)generator->state == RH_GENERATOR_DELEGATES) {
        generator->func_state.frame.cur_pc += RH_DELEGATION_LOOP_LENGTH;
        generator->state = JS_GENERATOR_STATE_SUSPENDED_YIELD_STAR;
    }
    return stock_js_generator_next(ctx, receiver, 1, argv, done, magic);
}

/* What a delegator's call of `next` gives, from what the built-in `next` has. The loop of a
 * `yield*` only reads a result that is done, so one object serves for all that have no value. */
static force_inline JSValue rh_result_for_delegator(JSContext *ctx, JSValue value, int done)
{
    if (JS_IsException(value) || done == RH_IS_RESULT_OBJECT)
        return value;
    if (!done || !JS_IsUndefined(value))
        return rh_new_result(ctx, value, done);
    JSObject **shared = &ctx->jit.spares[RH_SPARE_LAST_RESULT];
    if (unlikely(!*shared)) {
        JSValue result = js_create_iterator_result(ctx, JS_UNDEFINED, true);
        /* A finalizer may have made one meanwhile. */
        if (JS_IsException(result) || *shared)
            return result;
        *shared = JS_VALUE_GET_OBJ(result);
    }
    return js_dup(rh_object_value(*shared));
}

/* Whether reading `done` from it runs no script, and gives false. */
static force_inline bool rh_is_plainly_unfinished(const JSContext *ctx, JSValueConst result)
{
    const JSProperty *properties = rh_plain_result(ctx, result);
    return properties && JS_VALUE_GET_TAG(properties[1].u.value) == JS_TAG_BOOL &&
           !JS_VALUE_GET_BOOL(properties[1].u.value);
}

/* For a delegate that has given something other than a bare value. The frame of the delegator's
 * call of `next` is on top. */
static no_inline JSValue rh_return_to_delegator(JSContext *ctx, JSGeneratorData *generator,
                                                JSValue value, int *done)
{
    JSAsyncFunctionState *coroutine = &generator->func_state;
    JSValue result = rh_result_for_delegator(ctx, value, *done);
    ctx->rt->current_stack_frame = coroutine->frame.prev_frame;
    if (*done == RH_IS_RESULT_OBJECT && rh_is_plainly_unfinished(ctx, result)) {
        generator->state = (JSGeneratorStateEnum)RH_GENERATOR_DELEGATES;
        return result;
    }
    coroutine->throw_flag = JS_IsException(result);
    if (!JS_IsException(result))
        coroutine->frame.cur_sp[RH_DELEGATED_VALUE] = result;
    return rh_run_generator(ctx, generator, done);
}

/* Goes down a chain of delegators in a loop, and steps the generator at its end. Each counts as
 * running meanwhile, and stack traces show it and its call of `next`. */
static no_inline JSValue rh_step_delegate(JSContext *ctx, JSValueConst receiver, JSValueConst *argv,
                                          int *done)
{
    enum {
        MOST_AT_ONCE = 8,
    };
    JSRuntime *rt = ctx->rt;
    JSObject *object = JS_VALUE_GET_OBJ(receiver);
    if (js_check_stack_overflow(rt, 0) || !rh_delegates(ctx, object->u.generator_data))
        return rh_leave_step_to_engine(ctx, receiver, argv, done, GEN_MAGIC_NEXT);
    JSStackFrame calls[MOST_AT_ONCE];
    JSStackFrame *const caller = rt->current_stack_frame;
    JSStackFrame *top = caller;
    JSStackFrame *call = calls;
    do {
        JSGeneratorData *generator = object->u.generator_data;
        JSStackFrame *frame = &generator->func_state.frame;
        const JSValue *operands = frame->cur_sp;
        generator->state = JS_GENERATOR_STATE_EXECUTING;
        frame->prev_frame = top;
        call->prev_frame = frame;
        call->cur_func = operands[RH_DELEGATES_NEXT];
        call->is_strict_mode = call->is_constructor = false;
        top = call++;
        object = JS_VALUE_GET_OBJ(operands[RH_DELEGATE]);
    } while (call < calls + MOST_AT_ONCE && rh_delegates(ctx, object->u.generator_data));
    /* The sampler may follow the chain at any moment. */
    atomic_signal_fence(memory_order_release);
    rt->current_stack_frame = top;
    JSValue value = js_generator_next(ctx, rh_object_value(object), 1, argv, done, GEN_MAGIC_NEXT);
    while (call > calls) {
        call--;
        JSGeneratorData *generator =
            container_of(call->prev_frame, JSGeneratorData, func_state.frame);
        if (likely(!*done)) {
            generator->state = (JSGeneratorStateEnum)RH_GENERATOR_DELEGATES;
        } else {
            rt->current_stack_frame = call;
            value = rh_return_to_delegator(ctx, generator, value, done);
        }
    }
    rt->current_stack_frame = caller;
    return value;
}

/* The usual generator has no parameters to compute, and so runs nothing until its first `next`. */
static force_inline JSValue rh_new_generator(JSContext *ctx, JSObject *function,
                                             JSValueConst receiver, int argc, JSValueConst *argv)
{
    JSObject *prototype = rh_plain_prototype_of(function);
    JSShape *shape =
        prototype && *function->u.func.function_bytecode->byte_code_buf == OP_initial_yield
            ? rh_find_empty_shape(ctx, prototype, JS_CLASS_GENERATOR)
            : NULL;
    JSObject *object =
        shape ? rh_allocate_with_state(ctx->rt, shape, JS_CLASS_GENERATOR, sizeof(JSGeneratorData))
              : NULL;
    if (!object)
        return stock_js_call_generator_function(ctx, rh_object_value(function), receiver, argc,
                                                argv, 0);
    JSGeneratorData *generator = object->u.generator_data;
    JSAsyncFunctionState *coroutine = &generator->func_state;
    generator->state = JS_GENERATOR_STATE_COMPLETED; /* until it has a frame */
    JSValue *slots =
        rh_take_block(ctx->rt, rh_size_of_home(function->u.func.function_bytecode, argc));
    if (!slots) {
        rh_release(ctx->rt, rh_object_value(object));
        return JS_ThrowOutOfMemory(ctx);
    }
    rh_start_home(coroutine, slots, function, receiver, argc, argv);
    generator->state = JS_GENERATOR_STATE_SUSPENDED_START;
    coroutine->frame.cur_pc++;
    coroutine->frame.cur_gc_obj = &object->header;
    return rh_object_value(object);
}

static JSValue js_call_generator_function(JSContext *ctx, JSValueConst callee,
                                          JSValueConst receiver, int argc, JSValueConst *argv,
                                          int flags)
{
    (void)flags;
    return rh_new_generator(ctx, JS_VALUE_GET_OBJ(callee), receiver, argc, argv);
}

static force_inline JSValue rh_generator_next(JSContext *ctx, JSValueConst receiver,
                                              JSValueConst *argv, int *done)
{
    JSGeneratorData *generator = JS_GetOpaque(receiver, JS_CLASS_GENERATOR);
    if (unlikely(!generator))
        return rh_leave_step_to_engine(ctx, receiver, argv, done, GEN_MAGIC_NEXT);
    if (generator->state > JS_GENERATOR_STATE_SUSPENDED_YIELD)
        return rh_step_delegate(ctx, receiver, argv, done);
    if (generator->state == JS_GENERATOR_STATE_SUSPENDED_YIELD) {
        JSValue *top = generator->func_state.frame.cur_sp++;
        rh_copy_value(&top[-1], (const JSValue *)argv);
        js_dup(argv[0]);
        top[0] = js_int32(GEN_MAGIC_NEXT);
    }
    generator->func_state.throw_flag = false;
    return rh_run_generator(ctx, generator, done);
}

static JSValue js_generator_next(JSContext *ctx, JSValueConst receiver, int argc,
                                 JSValueConst *argv, int *done, int magic)
{
    (void)argc;
    if (magic != GEN_MAGIC_NEXT)
        return rh_leave_step_to_engine(ctx, receiver, argv, done, magic);
    return rh_generator_next(ctx, receiver, argv, done);
}

static no_inline rh_step rh_step_other_generator(JSValue *slots, JSValue *sp,
                                                 rh_instruction *instruction, JSObject *object)
{
    int done;
    JSValue value = js_generator_next(rh_realm_of(slots), rh_object_value(object), 0,
                                      (JSValue *)&rh_absent, &done, GEN_MAGIC_NEXT);
    return rh_take_builtin_step(slots, sp, instruction, value, done);
}

static no_inline rh_step rh_end_generator_step(JSValue *slots, JSValue *sp,
                                               rh_instruction *instruction,
                                               JSGeneratorData *generator, rh_stop stop)
{
    int done;
    JSValue value = rh_outcome_of_step(rh_realm_of(slots), generator, stop, &done);
    return rh_take_builtin_step(slots, sp, instruction, value, done);
}

static no_inline rh_step rh_step_to_next_yield(JSValue *slots, JSValue *sp,
                                               rh_instruction *instruction, JSObject *object)
{
    JSGeneratorData *generator = object->u.generator_data;
    if (unlikely(!generator || generator->state != JS_GENERATOR_STATE_SUSPENDED_YIELD))
        return rh_step_other_generator(slots, sp, instruction, object);
    /* The `yield` gives the undefined that its operand was replaced with. */
    *generator->func_state.frame.cur_sp++ = js_int32(GEN_MAGIC_NEXT);
    generator->func_state.throw_flag = false;
    rh_stop stop = rh_resume_generator(rh_realm_of(slots), generator);
    if (unlikely(stop != RH_STOP_YIELD))
        return rh_end_generator_step(slots, sp, instruction, generator, stop);
    sp[0] = rh_take_operand(&generator->func_state);
    sp[1] = JS_FALSE;
    return RH_STEP_NEXT;
}

/* The call of a generator's `next` in the loop of a `yield*`. */
static no_inline rh_step rh_start_delegation(JSValue *slots, JSValue *sp)
{
    JSObject *next = JS_VALUE_GET_OBJ(sp[RH_DELEGATES_NEXT]);
    JSContext *ctx = next->u.cfunc.realm;
    JSRuntime *rt = ctx->rt;
    JSStackFrame frame;
    rh_start_native_frame(rt, &frame, next, 1, vc(&sp[RH_DELEGATED_VALUE]));
    int done;
    JSValue value = rh_generator_next(ctx, sp[RH_DELEGATE], vc(&sp[RH_DELEGATED_VALUE]), &done);
    JSValue result = rh_result_for_delegator(ctx, value, done);
    rt->current_stack_frame = frame.prev_frame;
    if (JS_IsException(result))
        return rh_fail_at(slots, sp);
    rh_replace(rt, &sp[RH_DELEGATED_VALUE], &result);
    return RH_STEP_NEXT;
}

static force_inline rh_step rh_step_generator(JSValue *slots, JSValue *sp,
                                              rh_instruction *instruction, bool delegates)
{
    if (delegates)
        return rh_start_delegation(slots, sp);
    return rh_step_to_next_yield(slots, sp, instruction, JS_VALUE_GET_OBJ(sp[-instruction->pops]));
}

/* A generator is its own iterator. */
static int js_for_of_start(JSContext *ctx, JSValue *sp, bool is_async)
{
    const JSObject *source = rh_object_or_null(sp[-1]);
    JSObject *next = source && source->class_id == JS_CLASS_GENERATOR && !is_async
                         ? rh_trusted_next_of(ctx, source)
                         : NULL;
    if (!next)
        return stock_js_for_of_start(ctx, sp, is_async);
    sp[0] = js_dup(rh_object_value(next));
    return 0;
}

_Static_assert(JS_GENERATOR_STATE_SUSPENDED_START == 0 && JS_GENERATOR_STATE_SUSPENDED_YIELD == 1,
               "the two states in which `next` resumes a generator come first");
