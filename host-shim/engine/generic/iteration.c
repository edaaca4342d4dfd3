/* Generic forms of the iteration protocol. */

static rh_step rh_generic_for_of_start(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSObject *source = rh_object_or_null(sp[-1]);
    if (source && rh_has_holey_shape(rh_realm_of(slots), source))
        instruction->seen |= RH_SEEN_HOLEY;
    else if (!source || source->shape != rh_realm_of(slots)->array_shape)
        instruction->seen |= RH_SEEN_SLOW;
    return rh_opcode_for_of_start(slots, sp, instruction);
}

/* NULL unless the record is one for the values of a plain array. */
static JSArrayIteratorData *rh_array_iteration(const JSValue *record)
{
    JSObject *iterator = rh_object_or_null(record[0]);
    JSObject *next = rh_object_or_null(record[1]);
    if (!iterator || !next || iterator->class_id != JS_CLASS_ARRAY_ITERATOR ||
        next->class_id != JS_CLASS_C_FUNCTION ||
        next->u.cfunc.c_function.iterator_next != js_array_iterator_next)
        return NULL;
    JSArrayIteratorData *state = iterator->u.array_iterator_data;
    JSObject *array = rh_object_or_null(state->obj);
    return array && array->class_id == JS_CLASS_ARRAY && state->kind == JS_ITERATOR_KIND_VALUE
               ? state
               : NULL;
}

/* The engine drops an iterator that is done or has failed, so that it is not closed. */
static inline void rh_drop_iterator(JSValue *slots, JSValue *record)
{
    rh_replace(rh_realm_of(slots)->rt, &record[0], &JS_UNDEFINED);
}

static force_inline rh_step rh_end_step(JSValue *slots, JSValue *sp,
                                        const rh_instruction *instruction, JSValue value, bool done)
{
    if (unlikely(done || JS_IsException(value)))
        rh_drop_iterator(slots, sp - instruction->pops);
    if (unlikely(JS_IsException(value)))
        return rh_fail_at(slots, sp);
    sp[0] = value;
    sp[1] = js_bool(done);
    return RH_STEP_NEXT;
}

/* Takes over the result of `next`, and gives its value, or undefined if it is done. */
static force_inline JSValue rh_open_result(JSContext *ctx, JSValue result, bool *done)
{
    const JSProperty *plain = rh_plain_result(ctx, result);
    JSValue value = JS_UNDEFINED;
    if (plain) {
        *done = rh_truth(plain[1].u.value);
        if (!*done)
            rh_copy_value(&value, &plain[0].u.value);
        js_dup(value);
    } else if (JS_IsObject(result)) {
        JSValue flag = JS_GetProperty(ctx, result, JS_ATOM_done);
        *done = !JS_IsException(flag) && JS_ToBoolFree(ctx, flag);
        if (!*done)
            value = JS_IsException(flag) ? flag : JS_GetProperty(ctx, result, JS_ATOM_value);
    } else {
        *done = false;
        value = JS_IsException(result) ? result
                                       : JS_ThrowTypeError(ctx, "iterator must return an object");
    }
    rh_release(ctx->rt, result);
    return value;
}

static rh_step rh_finish_step(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    bool done;
    JSValue result;
    rh_copy_value(&result, &sp[-1]);
    JSValue value = rh_open_result(rh_realm_of(slots), result, &done);
    return rh_end_step(slots, sp - 1, instruction, value, done);
}

static force_inline bool rh_is_builtin_next(const JSObject *next)
{
    return next && next->class_id == JS_CLASS_C_FUNCTION &&
           next->u.cfunc.cproto == JS_CFUNC_iterator_next;
}

static no_inline rh_step rh_end_builtin_step(JSValue *slots, JSValue *sp,
                                             rh_instruction *instruction, JSValue value, int done)
{
    if (JS_IsException(value))
        return rh_end_step(slots, sp, instruction, value, false);
    if (done == RH_IS_RESULT_OBJECT) {
        sp[0] = value;
        return rh_finish_step(slots, sp + 1, instruction);
    }
    rh_release(rh_realm_of(slots)->rt, value);
    return rh_end_step(slots, sp, instruction, JS_UNDEFINED, true);
}

/* With what a built-in `next` has given. */
static force_inline rh_step rh_take_builtin_step(JSValue *slots, JSValue *sp,
                                                 rh_instruction *instruction, JSValue value,
                                                 int done)
{
    if (unlikely(JS_IsException(value) || done))
        return rh_end_builtin_step(slots, sp, instruction, value, done);
    sp[0] = value;
    sp[1] = JS_FALSE;
    return RH_STEP_NEXT;
}

static rh_step rh_step_iterator(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    JSValue *record = sp - instruction->pops;
    JSValue iterator;
    rh_copy_value(&iterator, &record[0]);
    JSObject *next = rh_object_or_null(record[1]);
    instruction->seen |= RH_SEEN_SLOW | rh_kind_of_step(rh_object_or_null(iterator), next);
    rh_note_callee(ctx->rt, rh_instruction_data(instruction),
                   next && rh_code_of_closure(next) ? next : NULL);
    if (rh_is_builtin_next(next)) {
        int done = false;
        JSValue value = next->u.cfunc.c_function.iterator_next(
            ctx, iterator, 0, (JSValue *)&rh_absent, &done, next->u.cfunc.magic);
        return rh_take_builtin_step(slots, sp, instruction, value, done);
    }
    sp[0] = JS_Call(ctx, record[1], iterator, 0, NULL);
    return rh_finish_step(slots, sp + 1, instruction);
}

/* The value for a step that is not within an array's count. NULL at the end, and if only the engine
 * can tell. */
static const JSValue *rh_step_beyond_count(JSContext *ctx, rh_instruction *instruction,
                                           const JSObject *array, const JSArrayIteratorData *state)
{
    JSValue length = array ? array->prop[0].u.value : JS_UNDEFINED;
    bool has_int_length = JS_VALUE_GET_TAG(length) == JS_TAG_INT;
    if (!array || (has_int_length && state->idx >= (uint32_t)JS_VALUE_GET_INT(length))) {
        instruction->seen |= RH_SEEN_OUT_OF_BOUNDS;
        return NULL;
    }
    if (!has_int_length || !rh_has_empty_holes(ctx, array)) {
        instruction->seen |= RH_SEEN_SLOW;
        return NULL;
    }
    instruction->seen |= RH_SEEN_HOLEY;
    const JSValue *element = rh_is_holey(array) ? rh_find_among_holes(array, state->idx) : NULL;
    return element ? element : &rh_absent;
}

static no_inline rh_step rh_step_with_feedback(JSValue *slots, JSValue *sp,
                                               rh_instruction *instruction)
{
    const JSValue *record = sp - instruction->pops;
    JSArrayIteratorData *state = rh_array_iteration(record);
    if (!state && !JS_IsUndefined(record[0]))
        return rh_step_iterator(slots, sp, instruction);
    JSObject *array = state ? JS_VALUE_GET_OBJ(state->obj) : NULL;
    const JSValue *element =
        array && state->idx < array->u.array.count
            ? &array->u.array.u.values[state->idx]
            : rh_step_beyond_count(rh_realm_of(slots), instruction, array, state);
    if (!element)
        return rh_opcode_for_of_next(slots, sp, instruction);
    state->idx++;
    rh_copy_value(&sp[0], element);
    js_dup(sp[0]);
    sp[1] = JS_FALSE;
    return RH_STEP_NEXT;
}

/* A site that has met one built-in `next` has nothing to learn from a generator. */
static rh_step rh_generic_for_of_next(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    const JSValue *record = sp - instruction->pops;
    JSObject *iterator = rh_object_or_null(record[0]);
    const JSObject *next = rh_object_or_null(record[1]);
    const rh_call_cache *cache = rh_instruction_data(instruction);
    if (iterator && iterator->class_id == JS_CLASS_GENERATOR && cache->state == RH_CALLS_MANY &&
        next && next->class_id == JS_CLASS_C_FUNCTION &&
        next->u.cfunc.c_function.iterator_next == js_generator_next &&
        next->u.cfunc.magic == GEN_MAGIC_NEXT)
        return rh_step_generator(slots, sp, instruction, false);
    return rh_step_with_feedback(slots, sp, instruction);
}

/* The call of `next` in a `yield*`: iterator, next, marker, value. */
static rh_step rh_generic_iterator_next(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSObject *next = rh_object_or_null(sp[-3]);
    if (!rh_is_builtin_next(next))
        return rh_opcode_iterator_next(slots, sp, instruction);
    /* Only in an async generator, which awaits the result, can script see that. */
    if (next->u.cfunc.c_function.iterator_next == js_generator_next &&
        next->u.cfunc.magic == GEN_MAGIC_NEXT &&
        ((const uint8_t *)instruction->host_data)[1] == OP_check_object &&
        !js_check_stack_overflow(next->u.cfunc.realm->rt, 0))
        return rh_step_generator(slots, sp, instruction, true);
    JSValue result = rh_call_native(next, sp[-4], NULL, 1, vc(sp - 1));
    if (JS_IsException(result))
        return rh_fail_at(slots, sp);
    rh_replace(next->u.cfunc.realm->rt, &sp[-1], &result);
    return RH_STEP_NEXT;
}

/* In a `for await`. */
static rh_step rh_generic_value_and_done(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSContext *ctx = rh_realm_of(slots);
    const JSProperty *plain = rh_plain_result(ctx, sp[-1]);
    if (!plain || rh_truth(plain[1].u.value))
        return rh_opcode_iterator_get_value_done(slots, sp, instruction);
    JSValue value = js_dup(plain[0].u.value);
    rh_replace(ctx->rt, &sp[-1], &value);
    sp[0] = JS_FALSE;
    return RH_STEP_NEXT;
}
