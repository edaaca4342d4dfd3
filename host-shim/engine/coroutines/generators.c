/* A generator's `next`. While one waits in a `yield*` for another, the host steps the other itself,
 * and only resumes the first once the other is done. */

static force_inline JSValue rh_run_generator(JSContext *ctx, JSGeneratorData *generator, int *done)
{
    generator->state = JS_GENERATOR_STATE_EXECUTING;
    JSValue kind = rh_resume(ctx, &generator->func_state);
    generator->state = JS_GENERATOR_STATE_SUSPENDED_YIELD;
    JSValue value = kind;
    if (likely(!JS_IsException(kind))) {
        JSValue *top = generator->func_state.frame.cur_sp - 1;
        rh_copy_value(&value, top);
        *top = JS_UNDEFINED;
    }
    if (JS_VALUE_GET_TAG(kind) != JS_TAG_INT) {
        *done = true;
        free_generator_stack(ctx, generator);
    } else if (JS_VALUE_GET_INT(kind) == FUNC_RET_YIELD_STAR) {
        generator->state = JS_GENERATOR_STATE_SUSPENDED_YIELD_STAR;
        *done = RH_IS_RESULT_OBJECT;
    } else {
        *done = false;
    }
    return value;
}

/* The operands of a `yield*`, from the top of the stack. */
enum {
    RH_DELEGATE = -4,
    RH_DELEGATES_NEXT = -3,
    RH_DELEGATED_VALUE = -1,
};

/* Where the loop of a `yield*` goes on after its call of `next`, given where it has stopped. NULL
 * unless the loop is as the engine's compiler makes it. */
static force_inline uint8_t *rh_pc_after_delegation(const JSStackFrame *frame)
{
    static const uint8_t start[] = {OP_iterator_next, OP_check_object, OP_get_field2};
    enum {
        LENGTH = sizeof(start) + sizeof(JSAtom) + 3, /* with the branch and the yield */
    };
    uint8_t *pc = frame->cur_pc;
    bool is_usual = pc - rh_bytecode_of(frame)->byte_code_buf >= LENGTH && pc[-3] == OP_if_true8 &&
                    !memcmp(pc - LENGTH, start, sizeof(start));
    return is_usual ? pc - LENGTH + 1 : NULL;
}

/* Whether reading `done` from it runs no script, and gives false. */
static force_inline bool rh_is_plainly_unfinished(const JSContext *ctx, JSValueConst result)
{
    const JSProperty *properties = rh_plain_result(ctx, result);
    return properties && JS_VALUE_GET_TAG(properties[1].u.value) == JS_TAG_BOOL &&
           !JS_VALUE_GET_BOOL(properties[1].u.value);
}

/* Resumes the delegator with what its call of `next` would have given. */
static no_inline JSValue rh_end_delegation(JSContext *ctx, JSGeneratorData *generator,
                                           JSValue result, int *done)
{
    generator->func_state.throw_flag = JS_IsException(result);
    if (!JS_IsException(result))
        generator->func_state.frame.cur_sp[RH_DELEGATED_VALUE] = result;
    return rh_run_generator(ctx, generator, done);
}

/* Stack traces show the delegator and the call of `next` as if it had run that far. */
static no_inline JSValue rh_step_delegate(JSContext *ctx, JSValueConst receiver, JSValueConst *argv,
                                          int *done)
{
    JSRuntime *rt = ctx->rt;
    JSGeneratorData *generator = JS_VALUE_GET_OBJ(receiver)->u.generator_data;
    JSStackFrame *frame = &generator->func_state.frame;
    uint8_t *suspended_at = frame->cur_pc;
    uint8_t *after_call = rh_pc_after_delegation(frame);
    JSObject *next = after_call ? rh_object_or_null(frame->cur_sp[RH_DELEGATES_NEXT]) : NULL;
    if (!rh_is_c_function(next, (JSCFunctionType){.iterator_next = js_generator_next}) ||
        next->u.cfunc.magic != GEN_MAGIC_NEXT || next->u.cfunc.realm != ctx ||
        js_check_stack_overflow(rt, 0))
        return stock_js_generator_next(ctx, receiver, 1, argv, done, GEN_MAGIC_NEXT);

    generator->state = JS_GENERATOR_STATE_EXECUTING;
    frame->cur_pc = after_call;
    frame->prev_frame = rt->current_stack_frame;
    JSStackFrame call;
    rh_start_native_frame(rt, &call, next, 1, argv);
    call.prev_frame = frame;
    int inner_done;
    JSValue result =
        js_generator_next(ctx, frame->cur_sp[RH_DELEGATE], 1, argv, &inner_done, GEN_MAGIC_NEXT);
    if (inner_done == true && !JS_IsException(result))
        result = js_create_iterator_result(ctx, result, true);
    rt->current_stack_frame = frame->prev_frame;
    if (inner_done == true || (inner_done && !rh_is_plainly_unfinished(ctx, result)))
        return rh_end_delegation(ctx, generator, result, done);
    frame->cur_pc = suspended_at;
    generator->state = JS_GENERATOR_STATE_SUSPENDED_YIELD_STAR;
    *done = inner_done;
    return result;
}

/* The usual generator has no parameters to compute, and so runs nothing until its first `next`. */
static JSValue js_call_generator_function(JSContext *ctx, JSValueConst callee,
                                          JSValueConst receiver, int argc, JSValueConst *argv,
                                          int flags)
{
    JSObject *function = JS_VALUE_GET_OBJ(callee);
    JSObject *prototype = rh_plain_prototype_of(function);
    JSShape *shape =
        prototype && *function->u.func.function_bytecode->byte_code_buf == OP_initial_yield
            ? rh_find_empty_shape(ctx, prototype, JS_CLASS_GENERATOR)
            : NULL;
    JSObject *object =
        shape ? rh_allocate_with_state(ctx->rt, shape, JS_CLASS_GENERATOR, sizeof(JSGeneratorData))
              : NULL;
    if (!object)
        return stock_js_call_generator_function(ctx, callee, receiver, argc, argv, flags);
    JSGeneratorData *generator = object->u.generator_data;
    JSAsyncFunctionState *coroutine = &generator->func_state;
    generator->state = JS_GENERATOR_STATE_COMPLETED; /* until it has a frame */
    JSValue *slots =
        rh_take_block(ctx->rt, rh_size_of_home(function->u.func.function_bytecode, argc));
    if (!slots) {
        rh_release(ctx->rt, rh_object_value(object));
        return JS_ThrowOutOfMemory(ctx);
    }
    rh_start_home(coroutine, slots, callee, receiver, argc, argv);
    generator->state = JS_GENERATOR_STATE_SUSPENDED_START;
    coroutine->frame.cur_pc++;
    coroutine->frame.cur_gc_obj = &object->header;
    return rh_object_value(object);
}

static force_inline JSValue rh_generator_next(JSContext *ctx, JSValueConst receiver, int argc,
                                              JSValueConst *argv, int *done, int magic)
{
    JSGeneratorData *generator = JS_GetOpaque(receiver, JS_CLASS_GENERATOR);
    if (unlikely(!generator || magic != GEN_MAGIC_NEXT ||
                 generator->state >= JS_GENERATOR_STATE_EXECUTING))
        return stock_js_generator_next(ctx, receiver, argc, argv, done, magic);
    if (generator->state == JS_GENERATOR_STATE_SUSPENDED_YIELD_STAR)
        return rh_step_delegate(ctx, receiver, argv, done);
    if (generator->state == JS_GENERATOR_STATE_SUSPENDED_YIELD) {
        JSValue *top = generator->func_state.frame.cur_sp++;
        rh_copy_value(&top[-1], (const JSValue *)argv);
        js_dup(top[-1]);
        top[0] = js_int32(GEN_MAGIC_NEXT);
    }
    generator->func_state.throw_flag = false;
    return rh_run_generator(ctx, generator, done);
}

static JSValue js_generator_next(JSContext *ctx, JSValueConst receiver, int argc,
                                 JSValueConst *argv, int *done, int magic)
{
    return rh_generator_next(ctx, receiver, argc, argv, done, magic);
}

static no_inline rh_step rh_step_generator(JSValue *slots, JSValue *sp, rh_instruction *instruction,
                                           JSObject *generator)
{
    int done = false;
    JSValue value = rh_generator_next(rh_realm_of(slots), rh_object_value(generator), 0,
                                      (JSValue *)&rh_absent, &done, GEN_MAGIC_NEXT);
    return rh_take_builtin_step(slots, sp, instruction, value, done);
}

_Static_assert(JS_GENERATOR_STATE_EXECUTING == 3 && JS_GENERATOR_STATE_COMPLETED == 4,
               "the three states of a suspended generator come first");
