/* The ways into the JIT: a call from the engine, a call to a function that has no code, a coroutine
 * that resumes, and a branch in the interpreter. */

static JSValue rh_enter_interpreter(JSObject *callee, JSValue this_value, JSObject *new_target,
                                    uint32_t argc, JSValueConst *argv)
{
    JSContext *realm = callee->u.func.function_bytecode->realm;
    return js_interpret(rh_calling_realm(realm, realm->rt->current_stack_frame),
                        rh_object_value(callee), this_value,
                        new_target ? rh_object_value(new_target) : JS_UNDEFINED, (int)argc, argv,
                        JS_CALL_FLAG_COPY_ARGV | (new_target ? JS_CALL_FLAG_CONSTRUCTOR : 0));
}

static inline bool rh_count_call(JSFunctionBytecode *b)
{
    b->jit.countdown -= b->jit.call_cost;
    return b->jit.countdown <= 0;
}

static JSValue rh_enter_cold(JSObject *callee, JSValue this_value, JSObject *new_target,
                             uint32_t argc, JSValueConst *argv)
{
    JSFunctionBytecode *b = callee->u.func.function_bytecode;
    /* The way from compiled code to the interpreter costs more than a small function does. */
    if (b->jit.rounds && b->jit.call_cost > RH_CALL_COST_WHEN_LEFT)
        b->jit.countdown -= 2 * b->jit.call_cost;
    if (rh_count_call(b) && rh_unit_to_run(callee))
        return rh_enter_unit(callee, this_value, new_target, argc, argv);
    return rh_enter_interpreter(callee, this_value, new_target, argc, argv);
}

static bool rh_has_room_for(const rh_unit *unit)
{
    return !js_check_stack_overflow(unit->jit->rt, unit->function.frame_bytes + sizeof(rh_record));
}

static inline JSValue rh_run_frame(const rh_unit *unit, rh_frame_starter *start, void *argument)
{
    rh_jit *jit = unit->jit;
    rh_value result = jit->stubs.run_frame(jit->rt, unit->function.frame_bytes, start, argument);
    RH_RUN_POSTPONED_FINALIZERS(jit->rt);
    return rh_to_engine(result);
}

static const rh_destination *rh_start_call(void *frame, void *argument)
{
    JSValue *slots = frame;
    const rh_invocation *call = argument;
    JSValueConst *argv = (JSValueConst *)call->argv;
    rh_link_frame(slots, call);
    rh_function *function = &rh_unit_of(slots)->function;
    for (uint32_t i = 0; i < function->variable_count; i++) {
        slots[i] = i < call->argc && i < function->argument_count ? argv[i] : JS_UNDEFINED;
        if (function->slot_flags[i] & RH_SLOT_OWNED)
            js_dup(slots[i]);
    }
    function->budget -= RH_CALL_COST;
    return rh_drive(slots, 0, function->budget < 0 ? RH_START_POLLING : RH_START_SEEKING);
}

typedef JSValue rh_entry_function(JSObject *callee, JSValue this_value, JSObject *new_target,
                                  uint32_t argc, JSValueConst *argv);

static no_inline JSValue rh_call_in_driver(JSObject *callee, JSValue this_value,
                                           JSObject *new_target, uint32_t argc, JSValueConst *argv)
{
    rh_unit *unit = callee->u.func.function_bytecode->jit.unit;
    rh_invocation call = {callee, rh_from_engine(this_value), new_target, argc, argv};
    return rh_run_frame(unit, rh_start_call, &call);
}

static no_inline JSValue rh_call_entry(JSObject *callee, JSValue this_value, JSObject *new_target,
                                       uint32_t argc, JSValueConst *argv)
{
    JSFunctionBytecode *b = callee->u.func.function_bytecode;
    rh_invocation call = {callee, rh_from_engine(this_value), new_target, argc, argv};
    return rh_invoke(b->realm->rt, b->jit.entry, &call);
}

/* The driver's frames are larger than the interpreter's, so a recursion that waited there for its
 * threshold would overflow early. */
static void rh_hurry_deep_recursion(rh_unit *unit)
{
    JSRuntime *rt = unit->jit->rt;
    bool has_feedback = unit->granted - unit->function.budget >= 4 * RH_CALL_COST;
    if (!unit->baseline && !unit->is_hot && has_feedback && !unit->call_gate.compilations &&
        js_check_stack_overflow(rt, rt->stack_size / 8 * 7) &&
        rh_has_default_threshold(unit->jit, RH_ROLE_OPTIMIZING))
        rh_start_heating(unit, 0);
}

/* Kept apart so that its frame is gone by the time the function runs. */
static no_inline rh_entry_function *rh_choose_entry(JSObject *callee)
{
    JSFunctionBytecode *b = callee->u.func.function_bytecode;
    /* Linking a module calls its body, which is a coroutine, as if it were not. */
    if (b->func_kind != JS_FUNC_NORMAL || !rh_has_room_for(b->jit.unit) || !rh_unit_to_run(callee))
        return rh_enter_interpreter;
    rh_hurry_deep_recursion(b->jit.unit);
    rh_code *code = rh_code_for_call(b->jit.unit, callee);
    if (!code)
        return rh_is_hopeless(b->jit.unit) ? rh_enter_interpreter : rh_call_in_driver;
    rh_note_entered(code);
    return rh_call_entry;
}

static JSValue rh_enter_unit(JSObject *callee, JSValue this_value, JSObject *new_target,
                             uint32_t argc, JSValueConst *argv)
{
    return rh_choose_entry(callee)(callee, this_value, new_target, argc, argv);
}

typedef struct rh_adoption {
    const rh_interpreter_state *state;
    uint32_t index;
    rh_start start;
} rh_adoption;

/* Moves a frame that the engine made into a compiled one, which takes its place in the chain. */
static const rh_destination *rh_start_adopted(void *frame, void *argument)
{
    JSValue *slots = frame;
    const rh_adoption *adoption = argument;
    const rh_interpreter_state *state = adoption->state;
    JSStackFrame *old = state->frame;
    const rh_function *function = &rh_bytecode_of(old)->jit.unit->function;
    size_t depth = (size_t)(state->sp - old->var_buf) - rh_bytecode_of(old)->var_count;
    rh_invocation call = {JS_VALUE_GET_OBJ(old->cur_func), rh_from_engine(state->this_value),
                          rh_object_or_null(state->new_target), (uint32_t)state->argc, state->argv};
    state->caller->rt->current_stack_frame = old->prev_frame;
    rh_link_frame(slots, &call);
    JSStackFrame *adopted = rh_frame_of(slots);
    adopted->cur_gc_obj = old->cur_gc_obj;
    rh_move_frame(adopted, old, rh_bytecode_of(old), depth);
    rh_record_of(slots)->home = old;
    /* The interpreter goes on owning the arguments of an ordinary call. */
    for (uint32_t i = 0; i < function->argument_count; i++) {
        if (!(function->flags & RH_FUNCTION_COROUTINE) && (function->slot_flags[i] & RH_SLOT_OWNED))
            js_dup(slots[i]);
    }
    adopted->cur_pc = (uint8_t *)state->pc;
    adopted->cur_sp = rh_operands_of(slots) + depth;
    return rh_drive(slots, adoption->index, adoption->start);
}

static inline void rh_begin_cross_realm_call(rh_jit *jit, rh_cross_realm_call *call,
                                             JSContext *caller, JSStackFrame *caller_frame)
{
    *call = (rh_cross_realm_call){jit->cross_realm_calls, caller_frame, caller};
    jit->cross_realm_calls = call;
}

static bool rh_adopt(rh_unit *unit, const rh_interpreter_state *state, rh_start start,
                     JSValue *result)
{
    rh_adoption adoption = {state, rh_index_of_pc(unit, state->pc), start};
    if (!rh_has_room_for(unit) ||
        (adoption.index == RH_NO_INSTRUCTION && start != RH_START_THROWING))
        return false;
    rh_cross_realm_call call;
    rh_begin_cross_realm_call(unit->jit, &call, state->caller, state->frame->prev_frame);
    *result = rh_run_frame(unit, rh_start_adopted, &adoption);
    unit->jit->cross_realm_calls = call.outer;
    return true;
}

static no_inline bool rh_take_over(const rh_interpreter_state *state, JSValue *result)
{
    enum {
        RETRY_AFTER = 1000,
    };
    JSFunctionBytecode *b = rh_bytecode_of(state->frame);
    bool constructs = JS_IsObject(state->new_target);
    rh_unit *unit = rh_unit_to_run(JS_VALUE_GET_OBJ(state->frame->cur_func));
    if (!unit)
        return false;
    rh_loan *loan = unit->jit->loans;
    if (loan && loan->frame == state->frame) {
        *result = JS_UNDEFINED;
        if (rh_recall_loan(unit, loan, state->pc))
            return true;
    } else if (constructs == state->frame->is_constructor &&
               (constructs || JS_IsUndefined(state->new_target)) &&
               rh_adopt(unit, state, RH_START_SEEKING, result)) {
        return true;
    }
    b->jit.countdown = RETRY_AFTER;
    return false;
}

static no_inline JSValue rh_resume_coroutine(JSContext *caller, JSAsyncFunctionState *coroutine)
{
    JSStackFrame *frame = &coroutine->frame;
    rh_unit *unit = rh_unit_to_run(JS_VALUE_GET_OBJ(frame->cur_func));
    rh_interpreter_state state = {
        frame,        frame->cur_pc,   frame->cur_sp,      coroutine->this_val,
        JS_UNDEFINED, coroutine->argc, vc(frame->arg_buf), caller};
    if (unit) {
        JSValue result;
        frame->prev_frame = caller->rt->current_stack_frame;
        frame->cur_sp = NULL; /* tells the collector that it is running */
        if (rh_adopt(unit, &state,
                     coroutine->throw_flag ? RH_START_THROWING : RH_START_FROM_OUTSIDE, &result))
            return result;
        frame->cur_sp = state.sp;
    }
    return js_interpret(caller, JS_MKPTR(JS_TAG_INT, coroutine), state.this_value, JS_UNDEFINED,
                        state.argc, state.argv, JS_CALL_FLAG_GENERATOR);
}

static no_inline JSValue rh_call_from_other_realm(JSContext *caller, rh_invocation *call)
{
    rh_jit *jit = caller->rt->jit.state;
    JSObject *callee = call->callee;
    rh_cross_realm_call crossing;
    rh_begin_cross_realm_call(jit, &crossing, caller, jit->rt->current_stack_frame);
    JSValue result = rh_invoke_from_c(caller, callee->u.func.function_bytecode, call);
    jit->cross_realm_calls = crossing.outer;
    return result;
}

static no_inline JSValue rh_call_warm(JSContext *caller, JSValueConst function,
                                      JSValueConst this_value, JSValueConst new_target, int argc,
                                      JSValueConst *argv, int flags)
{
    JSRuntime *rt = caller->rt;
    JSObject *callee = JS_VALUE_GET_OBJ(function);
    JSFunctionBytecode *b = callee->u.func.function_bytecode;
    /* From C, the flag and new.target can disagree, which a compiled frame cannot express. */
    bool is_usual =
        flags & JS_CALL_FLAG_CONSTRUCTOR ? JS_IsObject(new_target) : JS_IsUndefined(new_target);
    b->jit.countdown = 0;
    bool has_entry = b->jit.entry && b->jit.entry != (void *)rh_enter_cold;
    if ((!has_entry && !rh_unit_to_run(callee)) || !is_usual)
        return js_interpret(caller, function, this_value, new_target, argc, argv, flags);
    /* Code that calls nothing does not poll, and a builtin may call it for ever. */
    if (js_poll_interrupts(caller))
        return JS_EXCEPTION;
    rh_invocation call = {callee, rh_from_engine(this_value), rh_object_or_null(new_target),
                          (uint32_t)argc, argv};
    if (unlikely(caller != b->realm))
        return rh_call_from_other_realm(caller, &call);
    if (flags & JS_CALL_FLAG_COPY_ARGV)
        return rh_invoke_from_c(caller, b, &call);
    return rh_invoke(rt, b->jit.entry, &call);
}

/* Stands where the interpreter stood, so that a call into compiled code does not carry the
 * interpreter's large C frame. */
static JSValue JS_CallInternal(JSContext *caller, JSValueConst function, JSValueConst this_value,
                               JSValueConst new_target, int argc, JSValueConst *argv, int flags)
{
    RH_RUN_POSTPONED_FINALIZERS(caller->rt);
    rh_look_for_order(caller->rt);
    if (likely(JS_VALUE_GET_TAG(function) == JS_TAG_OBJECT)) {
        JSFunctionBytecode *b = rh_code_of_closure(JS_VALUE_GET_OBJ(function));
        if (b && rh_count_call(b))
            return rh_call_warm(caller, function, this_value, new_target, argc, argv, flags);
    } else if (flags & JS_CALL_FLAG_GENERATOR) {
        JSAsyncFunctionState *coroutine = JS_VALUE_GET_PTR(function);
        if (rh_count_call(rh_bytecode_of(&coroutine->frame)))
            return rh_resume_coroutine(caller, coroutine);
    }
    return js_interpret(caller, function, this_value, new_target, argc, argv, flags);
}
