/* Calls from compiled code that cannot go straight to compiled code, and the caches that learn
 * which ones can. */

static JSContext *rh_running_realm(JSRuntime *rt)
{
    return rh_realm_of_frame(rt->current_stack_frame);
}

static no_inline JSValue rh_call_native_slowly(JSObject *callee, JSValue this_value, uint32_t argc,
                                               JSValueConst *argv)
{
    JSContext *caller = rh_running_realm(callee->u.cfunc.realm->rt);
    return js_call_c_function(caller, rh_object_value(callee), this_value, (int)argc, argv, 0);
}

/* Puts the frame of a C function on top. */
static force_inline void rh_start_native_frame(JSRuntime *rt, JSStackFrame *frame, JSObject *callee,
                                               uint32_t argc, JSValueConst *argv)
{
    frame->prev_frame = rt->current_stack_frame;
    frame->cur_func = rh_object_value(callee);
    frame->arg_buf = (JSValue *)argv;
    frame->arg_count = (uint16_t)argc;
    frame->is_strict_mode = false;
    frame->is_constructor = false;
    rt->current_stack_frame = frame;
}

static no_inline JSValue rh_call_unusual_native(JSObject *callee, JSValue this_value, uint32_t argc,
                                                JSValueConst *argv)
{
    enum {
        MOST_PADDED = 2,
        DIRECT_CONVENTIONS = 1 << JS_CFUNC_generic | 1 << JS_CFUNC_generic_magic |
                             1 << JS_CFUNC_iterator_next | 1 << JS_CFUNC_getter |
                             1 << JS_CFUNC_getter_magic | 1 << JS_CFUNC_constructor_or_func,
    };
    JSContext *ctx = callee->u.cfunc.realm;
    JSRuntime *rt = ctx->rt;
    uint8_t convention = callee->u.cfunc.cproto;
    JSValueConst padded[MOST_PADDED];
    uint32_t length = callee->u.cfunc.length;
    if ((argc < length && length > MOST_PADDED) || !(DIRECT_CONVENTIONS >> convention & 1) ||
        js_check_stack_overflow(rt, 0))
        return rh_call_native_slowly(callee, this_value, argc, argv);

    RH_RUN_POSTPONED_FINALIZERS(rt);
    /* C functions read as many arguments as they declare. */
    if (argc < length) {
        padded[0] = argc ? argv[0] : JS_UNDEFINED;
        padded[1] = JS_UNDEFINED;
        argv = padded;
    }
    JSStackFrame frame;
    rh_start_native_frame(rt, &frame, callee, argc, argv);
    JSCFunctionType function = callee->u.cfunc.c_function;
    int magic = callee->u.cfunc.magic;
    JSValue result;
    if (convention == JS_CFUNC_generic || convention == JS_CFUNC_constructor_or_func) {
        /* A constructor takes new.target in its place. */
        result = function.generic(ctx, convention == JS_CFUNC_generic ? this_value : JS_UNDEFINED,
                                  (int)argc, argv);
    } else if (convention == JS_CFUNC_generic_magic) {
        result = function.generic_magic(ctx, this_value, (int)argc, argv, magic);
    } else if (convention == JS_CFUNC_iterator_next) {
        int done;
        result = function.iterator_next(ctx, this_value, (int)argc, argv, &done, magic);
        if (!JS_IsException(result) && done != RH_IS_RESULT_OBJECT)
            result = js_create_iterator_result(ctx, result, done);
    } else {
        result = convention == JS_CFUNC_getter ? function.getter(ctx, this_value)
                                               : function.getter_magic(ctx, this_value, magic);
    }
    rt->current_stack_frame = frame.prev_frame;
    return result;
}

_Static_assert(JS_CFUNC_generic == 0 && JS_CFUNC_generic_magic == 1, "the usual two come first");

/* The entry of every C function. Never constructs. */
static JSValue rh_call_native(JSObject *callee, JSValue this_value, JSObject *new_target,
                              uint32_t argc, JSValueConst *argv)
{
    (void)new_target;
    JSContext *ctx = callee->u.cfunc.realm;
    JSRuntime *rt = ctx->rt;
    JSStackFrame frame;
    if (unlikely(callee->u.cfunc.cproto > JS_CFUNC_generic_magic || argc < callee->u.cfunc.length ||
                 rt->jit.postponed.is_due || js_check_stack_overflow(rt, 0)))
        return rh_call_unusual_native(callee, this_value, argc, argv);
    rh_start_native_frame(rt, &frame, callee, argc, argv);
    JSCFunctionType function = callee->u.cfunc.c_function;
    JSValue result =
        callee->u.cfunc.cproto == JS_CFUNC_generic
            ? function.generic(ctx, this_value, (int)argc, argv)
            : function.generic_magic(ctx, this_value, (int)argc, argv, callee->u.cfunc.magic);
    rt->current_stack_frame = frame.prev_frame;
    return result;
}

static void *const rh_native_entry = rh_call_native;

/* NULL unless the target is a plain function. */
static JSContext *rh_realm_of_bound(const JSObject *bound)
{
    const JSObject *target = JS_VALUE_GET_OBJ(bound->u.bound_function->func_obj);
    if (target->class_id == JS_CLASS_BYTECODE_FUNCTION)
        return target->u.func.function_bytecode->realm;
    return target->class_id == JS_CLASS_C_FUNCTION ? target->u.cfunc.realm : NULL;
}

static JSValue rh_call_bound(JSObject *callee, JSValue this_value, JSObject *new_target,
                             uint32_t argc, JSValueConst *argv)
{
    (void)new_target;
    const JSBoundFunction *bound = callee->u.bound_function;
    JSRuntime *rt = rh_realm_of_bound(callee)->rt;
    JSObject *target = JS_VALUE_GET_OBJ(bound->func_obj);
    void *entry = target->class_id == JS_CLASS_BYTECODE_FUNCTION
                      ? target->u.func.function_bytecode->jit.entry
                      : NULL;
    if (bound->argc || !entry)
        return js_call_bound_function(rh_running_realm(rt), rh_object_value(callee), this_value,
                                      (int)argc, argv, 0);
    return rh_to_engine(rt->jit.state->stubs.invoke(
        rt, entry, &(rh_invocation){target, rh_from_engine(bound->this_val), NULL, argc, argv}));
}

static void *const rh_bound_entry = rh_call_bound;

static void *const *rh_entry_cell_of_other(JSRuntime *rt, JSObject *callee)
{
    if (callee->class_id == JS_CLASS_BOUND_FUNCTION)
        return rh_realm_of_bound(callee) ? &rh_bound_entry : NULL;
    void *const *own = rh_coroutine_entry_cell(callee);
    if (own)
        return own;
    return callee->class_id == JS_CLASS_C_FUNCTION ? &rh_native_entry
                                                   : rh_foreign_entry_cell(rt, callee);
}

/* NULL for a function that only the engine can call. */
static inline void *const *rh_entry_cell(JSRuntime *rt, JSObject *callee)
{
    if (callee->class_id != JS_CLASS_BYTECODE_FUNCTION)
        return rh_entry_cell_of_other(rt, callee);
    rh_bytecode_fields *fields = &callee->u.func.function_bytecode->jit;
    if (!fields->entry)
        fields->entry = rh_enter_cold;
    return &fields->entry;
}

/* The one reference that the cache holds, or undefined. */
static JSValue rh_cached_callee(const rh_callee_cache *cache)
{
    if (cache->code)
        return JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, cache->code);
    return cache->shared.target ? JS_MKPTR(JS_TAG_OBJECT, cache->shared.target) : JS_UNDEFINED;
}

static void rh_forget_callee(JSRuntime *rt, rh_callee_cache *cache, rh_call_state state)
{
    JSValue held = rh_cached_callee(cache);
    *cache = (rh_callee_cache){.shared.state = state};
    rh_release(rt, held);
}

static JSFunctionBytecode *rh_code_of_closure(const JSObject *object)
{
    return object->class_id == JS_CLASS_BYTECODE_FUNCTION ? object->u.func.function_bytecode : NULL;
}

/* The closure that a bound function calls with no arguments added, or NULL. */
static force_inline JSObject *rh_plain_target_of(const JSObject *function)
{
    if (!function || function->class_id != JS_CLASS_BOUND_FUNCTION ||
        function->u.bound_function->argc)
        return NULL;
    JSObject *target = JS_VALUE_GET_OBJ(function->u.bound_function->func_obj);
    return rh_code_of_closure(target) ? target : NULL;
}

/* For a second bound function. Returns false unless all that the cache has met share their code. */
static bool rh_learn_bound_target(JSRuntime *rt, rh_callee_cache *cache, JSObject *target)
{
    JSFunctionBytecode *code = rh_code_of_closure(target);
    uint32_t state = cache->shared.state;
    if (state == RH_CALLS_BOUND_FUNCTION)
        return code == cache->code;
    JSObject *known = (JSObject *)cache->shared.target;
    if (state != RH_CALLS_BOUND_OBJECT)
        known = rh_plain_target_of(known);
    if (!known || cache->shared.forwarder || rh_code_of_closure(known) != code)
        return false;
    if (known != target) {
        JS_REF_COUNT(code)++;
        rh_forget_callee(rt, cache, RH_CALLS_BOUND_FUNCTION);
        cache->code = code;
    } else if (state != RH_CALLS_BOUND_OBJECT) {
        JS_REF_COUNT(target)++;
        rh_forget_callee(rt, cache, RH_CALLS_BOUND_OBJECT);
        cache->shared.target = (rh_object *)target;
        cache->shared.entry_cell = rh_entry_cell(rt, target);
    }
    return true;
}

static no_inline void rh_learn_callee(JSRuntime *rt, rh_callee_cache *cache, JSObject *callee)
{
    JSObject *bound_target = rh_plain_target_of(callee);
    if (bound_target && rh_learn_bound_target(rt, cache, bound_target))
        return;
    JSFunctionBytecode *code = callee ? rh_code_of_closure(callee) : NULL;
    JSObject *known = (JSObject *)cache->shared.target;
    uint32_t forwarder = cache->shared.forwarder;
    if (callee && cache->shared.state == RH_CALLS_NOTHING && rh_entry_cell(rt, callee)) {
        JS_REF_COUNT(callee)++;
        cache->shared = (rh_call_cache){(rh_object *)callee, rh_entry_cell(rt, callee),
                                        RH_CALLS_ONE_OBJECT, forwarder};
    } else if (code && known && code == rh_code_of_closure(known)) {
        JS_REF_COUNT(code)++;
        rh_forget_callee(rt, cache, RH_CALLS_ONE_FUNCTION);
        cache->shared.forwarder = forwarder;
        cache->code = code;
    } else if (!code || code != cache->code) {
        rh_forget_callee(rt, cache, RH_CALLS_MANY);
    }
}

static inline void rh_note_callee(JSRuntime *rt, rh_call_cache *cache, JSObject *callee)
{
    if (cache->state != RH_CALLS_MANY && (!callee || (rh_object *)callee != cache->target))
        rh_learn_callee(rt, (rh_callee_cache *)cache, callee);
}

static rh_forwarder rh_forwarder_of(const JSObject *callee)
{
    if (!callee || callee->class_id != JS_CLASS_C_FUNCTION)
        return RH_FORWARDER_NONE;
    if (callee->u.cfunc.c_function.generic == js_function_call)
        return RH_FORWARDER_CALL;
    bool applies =
        callee->u.cfunc.c_function.generic_magic == js_function_apply && !callee->u.cfunc.magic;
    return applies ? RH_FORWARDER_APPLY : RH_FORWARDER_NONE;
}

/* Of `f.call()` and `f.apply()`, it is `f` that is worth knowing. */
static inline void rh_note_call(JSRuntime *rt, rh_call_cache *cache, const rh_invocation *call)
{
    if (cache->state == RH_CALLS_MANY)
        return;
    rh_forwarder forwarder = rh_forwarder_of(call->callee);
    if (cache->state == RH_CALLS_NOTHING)
        cache->forwarder = forwarder;
    if (cache->forwarder != forwarder)
        rh_forget_callee(rt, (rh_callee_cache *)cache, RH_CALLS_MANY);
    rh_note_callee(rt, cache,
                   forwarder ? rh_object_or_null(rh_to_engine(call->this_value)) : call->callee);
}

static inline JSValue rh_invoke(JSRuntime *rt, const void *entry, const rh_invocation *call)
{
    JSValue result = rh_to_engine(rt->jit.state->stubs.invoke(rt, entry, call));
    RH_RUN_POSTPONED_FINALIZERS(rt);
    return result;
}

/* How many of its arguments a function can reach. */
static inline uint32_t rh_count_reachable(const JSFunctionBytecode *b, uint32_t argc)
{
    bool reaches_all = !b->jit.unit || (b->jit.unit->function.flags & RH_FUNCTION_USES_ARGUMENTS);
    return reaches_all ? argc : min_uint32(argc, b->arg_count);
}

static force_inline JSValue rh_invoke_holding(JSRuntime *rt, const void *entry, rh_invocation *call,
                                              JSValue *held, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        rh_copy_value(&held[i], (const JSValue *)call->argv + i);
        js_dup(held[i]);
    }
    call->argv = held;
    call->argc = count;
    JS_REF_COUNT(call->callee)++;
    js_dup(rh_to_engine(call->this_value));
    JSValue result = rh_invoke(rt, entry, call);
    for (uint32_t i = 0; i < count; i++)
        rh_release(rt, held[i]);
    rh_release(rt, rh_to_engine(call->this_value));
    rh_release(rt, rh_object_value(call->callee));
    return result;
}

static no_inline JSValue rh_invoke_holding_many(JSContext *caller, const void *entry,
                                                rh_invocation *call, uint32_t count)
{
    if (js_check_stack_overflow(caller->rt, count * sizeof(JSValue)))
        return JS_ThrowStackOverflow(caller);
    return rh_invoke_holding(caller->rt, entry, call, alloca(count * sizeof(JSValue)), count);
}

/* Compiled code borrows all that it is given, where the interpreter takes references of its own. A
 * caller in C may rely on that, and let go of a value or overwrite `argv` during the call. */
static force_inline JSValue rh_invoke_from_c(JSContext *caller, const JSFunctionBytecode *b,
                                             rh_invocation *call)
{
    JSValue held[2];
    uint32_t count = rh_count_reachable(b, call->argc);
    if (unlikely(count > countof(held) || js_check_stack_overflow(caller->rt, 0)))
        return rh_invoke_holding_many(caller, b->jit.entry, call, count);
    return rh_invoke_holding(caller->rt, b->jit.entry, call, held, count);
}

static no_inline rh_value rh_learn_and_call(JSRuntime *rt, rh_call_cache *cache,
                                            const rh_invocation *call)
{
    JSObject *callee = call->callee;
    rh_note_call(rt, cache, call);
    void *const *entry = callee ? rh_entry_cell(rt, callee) : NULL;
    if (entry == &rh_bound_entry)
        return rh_from_engine(rh_call_bound(callee, rh_to_engine(call->this_value), NULL,
                                            call->argc, (JSValueConst *)call->argv));
    if (entry)
        return rt->jit.state->stubs.invoke(rt, *entry, call);
    return rh_from_engine(
        JS_Call(rh_running_realm(rt), callee ? rh_object_value(callee) : JS_UNDEFINED,
                rh_to_engine(call->this_value), (int)call->argc, (JSValueConst *)call->argv));
}

/* A resolving function has no entry, since a cache that held one would keep its promise alive. */
static rh_value rh_call_through_cache(void *runtime, rh_call_cache *cache,
                                      const rh_invocation *call)
{
    JSRuntime *rt = runtime;
    JSObject *callee = call->callee;
    if (!callee || cache->state != RH_CALLS_MANY || rt->jit.postponed.is_due ||
        (callee->class_id != JS_CLASS_PROMISE_RESOLVE_FUNCTION &&
         callee->class_id != JS_CLASS_PROMISE_REJECT_FUNCTION))
        return rh_learn_and_call(rt, cache, call);
    return rh_from_engine(js_promise_resolve_function_call(
        rh_running_realm(rt), rh_object_value(callee), JS_UNDEFINED, (int)call->argc,
        (JSValueConst *)call->argv, 0));
}

/* The prototype for what `new` makes, if finding it takes no script. */
static inline JSObject *rh_plain_prototype_of(JSObject *constructor)
{
    enum {
        USUAL_INDEX = 2, /* after the length and the name */
    };
    JSProperty *property = &constructor->prop[USUAL_INDEX];
    JSShapeProperty *entry = &get_shape_prop(constructor->shape)[USUAL_INDEX];
    if (constructor->shape->prop_count <= USUAL_INDEX || entry->atom != JS_ATOM_prototype)
        entry = find_own_property(&property, constructor, JS_ATOM_prototype);
    return entry && !(entry->flags & JS_PROP_TMASK) ? rh_object_or_null(property->u.value) : NULL;
}

static JSObject *rh_try_new_instance(JSRuntime *rt, JSObject *new_target)
{
    JSFunctionBytecode *code = rh_code_of_closure(new_target);
    JSObject *prototype = code ? rh_plain_prototype_of(new_target) : NULL;
    JSShape *shape = prototype ? find_hashed_shape_proto(rt, prototype) : NULL;
    return shape ? rh_new_object(rt, shape, code->jit.instance_room) : NULL;
}

/* One function may make objects of several sizes. Among small ones, spare room costs less than
 * growing. */
static inline void rh_note_instance_size(JSFunctionBytecode *code, int size)
{
    enum {
        SMALL = 4,
    };
    int room = max_int(size, min_int(code->jit.instance_room, SMALL));
    code->jit.instance_room = (uint8_t)min_int(room, RH_LARGEST_ROOM);
}

/* Whether it is a C constructor that can be given the arguments as they are. */
static force_inline bool rh_constructs_natively(JSRuntime *rt, const rh_invocation *call)
{
    enum {
        CONVENTIONS = 1 << JS_CFUNC_constructor | 1 << JS_CFUNC_constructor_magic |
                      1 << JS_CFUNC_constructor_or_func | 1 << JS_CFUNC_constructor_or_func_magic,
    };
    const JSObject *callee = call->callee;
    return callee && callee->class_id == JS_CLASS_C_FUNCTION && callee->is_constructor &&
           (CONVENTIONS >> callee->u.cfunc.cproto & 1) && call->new_target &&
           call->argc >= callee->u.cfunc.length && !rt->jit.postponed.is_due &&
           !js_check_stack_overflow(rt, 0);
}

static no_inline JSValue rh_construct_native(JSRuntime *rt, const rh_invocation *call)
{
    JSObject *callee = call->callee;
    JSContext *ctx = callee->u.cfunc.realm;
    JSCFunctionType function = callee->u.cfunc.c_function;
    JSValueConst new_target = rh_object_value(call->new_target);
    JSValueConst *argv = (JSValueConst *)call->argv;
    JSStackFrame frame;
    rh_start_native_frame(rt, &frame, callee, call->argc, argv);
    frame.is_constructor = true;
    bool has_magic = callee->u.cfunc.cproto == JS_CFUNC_constructor_magic ||
                     callee->u.cfunc.cproto == JS_CFUNC_constructor_or_func_magic;
    JSValue result = has_magic ? function.generic_magic(ctx, new_target, (int)call->argc, argv,
                                                        callee->u.cfunc.magic)
                               : function.generic(ctx, new_target, (int)call->argc, argv);
    rt->current_stack_frame = frame.prev_frame;
    return result;
}

static rh_value rh_construct_through_cache(void *runtime, rh_call_cache *cache,
                                           const rh_invocation *call)
{
    JSRuntime *rt = runtime;
    JSObject *callee = call->callee;
    JSObject *new_target = call->new_target;
    rh_note_callee(rt, cache, callee);
    if (rh_constructs_natively(rt, call))
        return rh_from_engine(rh_construct_native(rt, call));
    JSFunctionBytecode *code = callee && callee->is_constructor ? rh_code_of_closure(callee) : NULL;
    if (code && new_target && code->is_derived_class_constructor) {
        rh_value result = rt->jit.state->stubs.invoke(rt, *rh_entry_cell(rt, callee), call);
        const JSObject *made = rh_object_or_null(rh_to_engine(result));
        if (made && callee == new_target)
            rh_note_instance_size(code, made->shape->prop_size);
        return result;
    }

    JSObject *instance = code && new_target ? rh_try_new_instance(rt, new_target) : NULL;
    if (!instance)
        return rh_from_engine(JS_CallConstructor2(
            rh_running_realm(rt), callee ? rh_object_value(callee) : JS_UNDEFINED,
            new_target ? rh_object_value(new_target) : JS_UNDEFINED, (int)call->argc,
            (JSValueConst *)call->argv));

    rh_invocation initialize = {callee, rh_from_engine(rh_object_value(instance)), new_target,
                                call->argc, call->argv};
    JSValue result = rh_invoke(rt, *rh_entry_cell(rt, callee), &initialize);
    if (unlikely(JS_IsObject(result) || JS_IsException(result))) {
        rh_release(rt, rh_object_value(instance));
        return rh_from_engine(result);
    }
    rh_release(rt, result);
    /* A derived class has yet to add its own. */
    JSFunctionBytecode *target_code = new_target->u.func.function_bytecode;
    if (callee == new_target || instance->shape->prop_size > target_code->jit.instance_room)
        rh_note_instance_size(target_code, instance->shape->prop_size);
    return initialize.this_value;
}

static rh_step rh_generic_call(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSRuntime *rt = rh_realm_of(slots)->rt;
    JSValue *operands = sp - instruction->pops;
    bool is_method = instruction->opcode == RH_OP_CALL_METHOD;
    bool constructs = instruction->opcode == RH_OP_CONSTRUCT;
    rh_invocation call = {
        .callee = rh_object_or_null(operands[is_method]),
        .this_value = rh_from_engine(is_method ? operands[0] : JS_UNDEFINED),
        .new_target = constructs ? rh_object_or_null(operands[1]) : NULL,
        .argc = (uint32_t)instruction->a,
        .argv = sp - instruction->a,
    };
    rh_call_handler *handler = constructs ? rh_construct_through_cache : rh_call_through_cache;
    JSValue result = rh_to_engine(handler(rt, rh_instruction_data(instruction), &call));
    if (JS_IsException(result))
        return rh_fail_at(slots, sp);
    for (JSValue *operand = operands; operand < sp; operand++)
        rh_release(rt, *operand);
    operands[0] = result;
    return RH_STEP_NEXT;
}

/* For the constructor of a derived class that has written none. */
static rh_step rh_generic_construct_super(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSRuntime *rt = rh_realm_of(slots)->rt;
    const rh_record *record = rh_record_of(slots);
    JSObject *parent = JS_VALUE_GET_OBJ(record->state.frame.cur_func)->shape->proto;
    if (!record->new_target || !parent)
        return rh_opcode_init_ctor(slots, sp, instruction);
    rh_invocation call = {parent, rh_from_engine(JS_UNDEFINED), record->new_target,
                          (uint32_t)record->state.argc, record->argv};
    JS_REF_COUNT(parent)++;
    sp[0] = rh_to_engine(rh_construct_through_cache(rt, rh_instruction_data(instruction), &call));
    rh_release(rt, rh_object_value(parent));
    return JS_IsException(sp[0]) ? rh_fail_at(slots, sp) : RH_STEP_NEXT;
}
