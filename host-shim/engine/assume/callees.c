/* Answers a tier's questions about functions: what they are, and which builtin. */

/* Whether map and filter make a plain array. */
static bool rh_assume_plain_species(rh_compilation *compilation, JSContext *ctx)
{
    JSObject *prototype = ctx->array_shape->proto;
    JSObject *constructor = rh_assume_property(compilation, prototype, JS_ATOM_constructor);
    if (!constructor || constructor != rh_object_or_null(ctx->array_ctor) ||
        !rh_is_plain_data(find_own_property1(prototype, JS_ATOM_constructor)))
        return false;
    const JSObject *getter = rh_assume_property(compilation, constructor, JS_ATOM_Symbol_species);
    return getter && rh_is_accessor(find_own_property1(constructor, JS_ATOM_Symbol_species)) &&
           getter->class_id == JS_CLASS_C_FUNCTION &&
           getter->u.cfunc.c_function.getter == js_get_this;
}

static void rh_describe_native(rh_compilation *compilation, JSContext *ctx, JSObject *function,
                               rh_callee *callee)
{
    rh_known_builtin known = rh_identify_builtin(ctx, function);
    callee->builtin = known.builtin;
    callee->element_kind = known.element_kind;
    callee->shortcut = known.shortcut;
    callee->shortcut_types = known.shortcut_types;
    callee->receiver_types = known.receiver_types;
    callee->math = (void *)function->u.cfunc.c_function.f_f;
    bool makes_array = callee->builtin == RH_BUILTIN_MAP || callee->builtin == RH_BUILTIN_FILTER;
    if (known.model != RH_NO_MODEL && (!makes_array || rh_assume_plain_species(compilation, ctx)))
        callee->model = (rh_object *)rh_model_of(ctx, function, known.model);
}

static void rh_describe_bound(const JSBoundFunction *bound, rh_callee *callee)
{
    callee->builtin = RH_BUILTIN_BOUND;
    callee->bound_target = rh_from_engine(bound->func_obj);
    callee->bound_this = rh_from_engine(bound->this_val);
    callee->bound_arguments = (const rh_value *)bound->argv;
    callee->bound_count = (uint32_t)bound->argc;
}

static void rh_describe_foreign(const rh_ffi_signature *signature, rh_callee *callee)
{
    callee->builtin = RH_BUILTIN_FOREIGN;
    callee->foreign = (rh_foreign){signature->address, signature->open_callbacks, signature->result,
                                   signature->argument_count, signature->arguments};
}

static void rh_describe_code(JSFunctionBytecode *code, rh_callee *callee)
{
    if (!code->jit.entry)
        code->jit.entry = rh_enter_cold;
    callee->code = code;
    callee->entry_cell = &code->jit.entry;
    callee->is_derived_constructor = code->is_derived_class_constructor;
    callee->function = code->jit.unit ? &code->jit.unit->function : NULL;
}

static bool rh_assume_callee(rh_compilation *compilation, const rh_function *asker,
                             const rh_call_cache *cache, rh_object *target, rh_callee *callee)
{
    JSObject *object = (JSObject *)target;
    JSValue held =
        object ? rh_object_value(object) : rh_cached_callee((const rh_callee_cache *)cache);
    JSFunctionBytecode *code =
        object ? rh_code_of_closure(object) : ((const rh_callee_cache *)cache)->code;
    if ((!object && !code) || !rh_hold(compilation, held))
        return false;
    rh_callee found = {.size = callee->size};
    if (object) {
        found.entry_cell = rh_entry_cell(compilation->unit->jit->rt, object);
        found.is_constructor = object->is_constructor;
        found.home_object = code ? (rh_object *)object->u.func.home_object : NULL;
    }
    if (code)
        rh_describe_code(code, &found);
    else if (object->class_id == JS_CLASS_C_FUNCTION)
        rh_describe_native(compilation, rh_realm_of_function(asker), object, &found);
    else if (object->class_id == JS_CLASS_BOUND_FUNCTION)
        rh_describe_bound(object->u.bound_function, &found);
    else if (rh_signature_of(object))
        rh_describe_foreign(rh_signature_of(object), &found);
    memcpy(callee, &found, min_uint32(callee->size, sizeof(found)));
    return true;
}

static bool rh_assume_closure(rh_compilation *compilation, const rh_closure_plan *plan,
                              rh_callee *callee, rh_value *name)
{
    JSFunctionBytecode *code = (JSFunctionBytecode *)plan->code;
    JSAtom atom = rh_first_name_of(plan);
    if (!rh_is_plan_current(plan) || !rh_is_plain_name(code->realm->rt, atom) ||
        !rh_hold_shape(compilation, (JSShape *)plan->shape))
        return false;
    /* Code that makes them does not count them. */
    code->jit.closure_count = 2;
    rh_callee found = {.size = callee->size};
    rh_describe_code(code, &found);
    memcpy(callee, &found, min_uint32(callee->size, sizeof(found)));
    *name = rh_from_engine(rh_atom_value(code->realm->rt, atom));
    return true;
}

static JSObject *rh_assume_method(rh_compilation *compilation, JSValueConst holder, JSAtom name)
{
    JSObject *object = rh_object_or_null(holder);
    const JSShapeProperty *entry = object ? find_own_property1(object, name) : NULL;
    return entry && rh_is_plain_data(entry) ? rh_assume_property(compilation, object, name) : NULL;
}

static JSObject *rh_assume_array_iteration(rh_compilation *compilation, JSContext *ctx)
{
    JSValue iterators = ctx->class_proto[JS_CLASS_ARRAY_ITERATOR];
    JSObject *start = rh_assume_method(compilation, rh_object_value(ctx->array_shape->proto),
                                       JS_ATOM_Symbol_iterator);
    return start && start == rh_object_or_null(ctx->array_proto_values) &&
                   rh_assume_absent(compilation, rh_object_or_null(iterators), JS_ATOM_return)
               ? rh_assume_method(compilation, iterators, JS_ATOM_next)
               : NULL;
}

static rh_object *rh_assume_builtin(rh_compilation *compilation, const rh_function *asker,
                                    rh_builtin builtin)
{
    JSContext *ctx = rh_realm_of_function(asker);
    JSObject *function = NULL;
    if (builtin == RH_BUILTIN_ARRAY_NEXT) {
        function = rh_assume_array_iteration(compilation, ctx);
    } else {
        const char *text = builtin == RH_BUILTIN_CALL ? "call" : "apply";
        JSAtom name = __JS_FindAtom(ctx->rt, text, strlen(text), JS_ATOM_TYPE_STRING);
        function = name ? rh_assume_method(compilation, ctx->function_proto, name) : NULL;
        JS_FreeAtom(ctx, name);
    }
    return rh_identify_builtin(ctx, function).builtin == builtin ? (rh_object *)function : NULL;
}
