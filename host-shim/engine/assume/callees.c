/* Answers a tier's questions about functions: what they are, and which builtin. */

/* A host's function of the same convention may have effects. */
static bool rh_is_engine_math(double (*function)(double))
{
    for (size_t i = 0; i < countof(js_math_funcs); i++) {
        const JSCFunctionListEntry *entry = &js_math_funcs[i];
        if (entry->def_type == JS_DEF_CFUNC && entry->u.func.cfunc.f_f == function)
            return true;
    }
    return false;
}

static rh_builtin rh_identify_math(double (*function)(double))
{
    if (!rh_is_engine_math(function))
        return RH_BUILTIN_NONE;
    return function == js_math_fabs     ? RH_BUILTIN_ABS
           : function == js_math_floor  ? RH_BUILTIN_FLOOR
           : function == js_math_ceil   ? RH_BUILTIN_CEIL
           : function == js_math_sqrt   ? RH_BUILTIN_SQRT
           : function == js_math_fround ? RH_BUILTIN_FROUND
                                        : RH_BUILTIN_MATH;
}

static rh_builtin rh_identify_builtin(JSContext *ctx, const JSObject *function)
{
    static const struct {
        const void *code;
        int magic;
        rh_builtin builtin;
    } builtins[] = {
        {js_math_pow, 0, RH_BUILTIN_POW},
        {js_math_min_max, 0, RH_BUILTIN_MIN},
        {js_math_min_max, 1, RH_BUILTIN_MAX},
        {js_math_imul, 0, RH_BUILTIN_IMUL},
        {js_string_charCodeAt, 0, RH_BUILTIN_CHAR_CODE_AT},
        {js_string_charAt, 0, RH_BUILTIN_CHAR_AT},
        {js_string_fromCharCode, 0, RH_BUILTIN_FROM_CHAR_CODE},
        {js_array_push, 0, RH_BUILTIN_PUSH},
        {js_array_pop, 0, RH_BUILTIN_POP},
        {js_typed_array_get_length, 0, RH_BUILTIN_TYPED_ARRAY_LENGTH},
        {js_map_get, 0, RH_BUILTIN_MAP_GET},
        {js_map_has, 0, RH_BUILTIN_MAP_HAS},
        {js_function_call, 0, RH_BUILTIN_CALL},
        {js_function_apply, 0, RH_BUILTIN_APPLY},
        {js_array_iterator_next, 0, RH_BUILTIN_ARRAY_NEXT},
        {js_array_every, special_forEach, RH_BUILTIN_FOR_EACH},
        {js_array_every, special_map, RH_BUILTIN_MAP},
        {js_array_every, special_filter, RH_BUILTIN_FILTER},
        {js_array_every, special_every, RH_BUILTIN_EVERY},
        {js_array_every, special_some, RH_BUILTIN_SOME},
        {js_array_reduce, special_reduce, RH_BUILTIN_REDUCE},
    };
    if (!function || function->class_id != JS_CLASS_C_FUNCTION || function->u.cfunc.realm != ctx)
        return RH_BUILTIN_NONE;
    if (function->u.cfunc.cproto == JS_CFUNC_f_f)
        return rh_identify_math(function->u.cfunc.c_function.f_f);
    for (size_t i = 0; i < countof(builtins); i++) {
        if (builtins[i].code == (void *)function->u.cfunc.c_function.generic &&
            builtins[i].magic == function->u.cfunc.magic)
            return builtins[i].builtin;
    }
    return RH_BUILTIN_NONE;
}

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
    callee->builtin = rh_identify_builtin(ctx, function);
    callee->math = (void *)function->u.cfunc.c_function.f_f;
    bool makes_array = callee->builtin == RH_BUILTIN_MAP || callee->builtin == RH_BUILTIN_FILTER;
    if (callee->builtin >= RH_BUILTIN_FOR_EACH &&
        (!makes_array || rh_assume_plain_species(compilation, ctx)))
        callee->model = (rh_object *)rh_model_of(ctx, function, (rh_builtin)callee->builtin);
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
    JSAtom atom = rh_first_name_of(code);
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
    return rh_identify_builtin(ctx, function) == builtin ? (rh_object *)function : NULL;
}
