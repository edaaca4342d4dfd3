/* Answers a tier's questions, and records what its code will then rely on. */

static bool rh_hold(rh_compilation *compilation, JSValue reference)
{
    if (!JS_VALUE_HAS_REF_COUNT(reference))
        return true;
    /* A tier asks about the same few things many times in a row. */
    uint32_t count = compilation->reference_count;
    for (uint32_t i = count; i > 0 && count - i < 64; i--) {
        if (compilation->references[i - 1].u.ptr == reference.u.ptr)
            return true;
    }
    if (count == compilation->reference_capacity) {
        uint32_t capacity = 2 * count + 32;
        JSValue *references =
            rh_scratch_allocate(&compilation->scratch, capacity * sizeof(JSValue));
        if (!references)
            return false;
        if (count)
            memcpy(references, compilation->references, count * sizeof(JSValue));
        compilation->references = references;
        compilation->reference_capacity = capacity;
    }
    compilation->references[compilation->reference_count++] = js_dup(reference);
    return true;
}

static bool rh_hold_shape(rh_compilation *compilation, JSShape *shape)
{
    return rh_hold(compilation, JS_MKPTR(RH_TAG_SHAPE, shape));
}

static JSContext *rh_compiled_realm(const rh_compilation *compilation)
{
    return compilation->unit->bytecode->realm;
}

/* A symbol is not collected as an object is, so holding one would keep it from dying. */
static rh_value rh_offer_constant(rh_compilation *compilation, JSValue value)
{
    bool is_kept = !(JS_IsSymbol(value) && JS_VALUE_GET_STRING(value)->first_weak_ref) &&
                   rh_hold(compilation, value);
    return rh_from_engine(is_kept ? value : JS_EXCEPTION);
}

static void *rh_host_allocate(rh_compilation *compilation, size_t size)
{
    return rh_scratch_allocate(&compilation->scratch, size);
}

static bool rh_assume_alive(rh_compilation *compilation, rh_value value)
{
    return rh_hold(compilation, rh_to_engine(value));
}

static bool rh_assume_access(rh_compilation *compilation, const rh_instruction *instruction,
                             const rh_access *access, rh_value *constant)
{
    JSContext *ctx = rh_compiled_realm(compilation);
    const rh_name_cache *cache = rh_instruction_data(instruction);
    JSShape *shapes[2];
    for (unsigned i = rh_held_shapes(access, shapes); i > 0; i--) {
        if (!rh_hold_shape(compilation, shapes[i - 1]))
            return false;
    }
    bool calls = access->kind == RH_ACCESS_GETTER || access->kind == RH_ACCESS_SETTER;
    JSValue value = JS_EXCEPTION;
    if ((access->owner && !rh_hold(compilation, JS_MKPTR(JS_TAG_OBJECT, access->owner))) ||
        (calls && !rh_hold(compilation, rh_object_value(access->target))) ||
        !rh_watch_access(ctx, &compilation->dependent, cache, access, &value))
        return false;
    *constant = rh_offer_constant(compilation, value);
    /* The value was to stand in for its address, which is therefore not watched. */
    return JS_IsException(value) || constant->tag != JS_TAG_EXCEPTION ||
           rh_watch_access(ctx, &compilation->dependent, cache, access, NULL);
}

static bool rh_assume_access_to(rh_compilation *compilation, const rh_instruction *instruction,
                                rh_object *receiver, rh_access *access, rh_value *constant)
{
    JSContext *ctx = rh_compiled_realm(compilation);
    JSObject *object = (JSObject *)receiver;
    JSAtom name = (JSAtom)instruction->a;
    bool is_store = rh_is_store(instruction->opcode);
    bool is_described;
    if (!object)
        is_described = rh_describe_global(ctx, name, is_store, access);
    else if (object->shape->is_hashed)
        return false; /* watching would take it out of the shape that other sites know it by */
    else if (is_store)
        is_described = rh_describe_store(object, name, instruction->pushes, access);
    else
        is_described = rh_describe_load(ctx, object, name, access);
    if (!is_described)
        return false;
    access->shape = NULL;
    return rh_assume_access(compilation, instruction, access, constant);
}

static rh_builtin rh_identify_math(double (*function)(double))
{
    return function == js_math_fabs     ? RH_BUILTIN_ABS
           : function == js_math_floor  ? RH_BUILTIN_FLOOR
           : function == js_math_ceil   ? RH_BUILTIN_CEIL
           : function == js_math_sqrt   ? RH_BUILTIN_SQRT
           : function == js_math_fround ? RH_BUILTIN_FROUND
                                        : RH_BUILTIN_MATH;
}

static rh_builtin rh_identify_builtin(const JSObject *function)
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
    };
    if (function->u.cfunc.cproto == JS_CFUNC_f_f)
        return rh_identify_math(function->u.cfunc.c_function.f_f);
    for (size_t i = 0; i < countof(builtins); i++) {
        if (builtins[i].code == (void *)function->u.cfunc.c_function.generic &&
            builtins[i].magic == function->u.cfunc.magic)
            return builtins[i].builtin;
    }
    return RH_BUILTIN_NONE;
}

static bool rh_assume_callee(rh_compilation *compilation, const rh_call_cache *cache,
                             rh_object *target, rh_callee *callee)
{
    JSObject *object = (JSObject *)target;
    JSValue held =
        object ? rh_object_value(object) : rh_cached_callee((const rh_callee_cache *)cache);
    JSFunctionBytecode *code =
        object ? rh_code_of_closure(object) : ((const rh_callee_cache *)cache)->code;
    if ((!object && !code) || !rh_hold(compilation, held))
        return false;
    rh_callee found = {.size = callee->size, .code = code};
    if (object) {
        found.entry_cell = rh_entry_cell(object);
        found.is_constructor = object->is_constructor;
    }
    if (code) {
        if (!code->jit.entry)
            code->jit.entry = rh_enter_cold;
        found.entry_cell = &code->jit.entry;
        found.is_derived_constructor = code->is_derived_class_constructor;
        if (code->jit.unit && code->realm == rh_compiled_realm(compilation))
            found.function = &code->jit.unit->function;
    } else if (object->class_id == JS_CLASS_C_FUNCTION &&
               object->u.cfunc.realm == rh_compiled_realm(compilation)) {
        found.builtin = rh_identify_builtin(object);
        found.math = (void *)object->u.cfunc.c_function.f_f;
    }
    memcpy(callee, &found, min_uint32(callee->size, sizeof(found)));
    return true;
}

/* Watches a constructor's `prototype`, which must be plain data. */
static JSObject *rh_assume_prototype_property(rh_compilation *compilation, JSObject *constructor)
{
    JSObject *prototype = rh_plain_prototype_of(constructor);
    if (!prototype || !rh_hold(compilation, rh_object_value(constructor)) ||
        !rh_hold(compilation, rh_object_value(prototype)) ||
        !rh_depend_on_value(rh_compiled_realm(compilation), &compilation->dependent, constructor,
                            JS_ATOM_prototype))
        return NULL;
    return prototype;
}

static const rh_shape *rh_assume_instance_shape(rh_compilation *compilation, rh_object *new_target,
                                                uint32_t *room)
{
    JSContext *ctx = rh_compiled_realm(compilation);
    JSObject *prototype = JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_OBJECT]);
    if (new_target) {
        JSFunctionBytecode *code = rh_code_of_closure((JSObject *)new_target);
        prototype = code ? rh_assume_prototype_property(compilation, (JSObject *)new_target) : NULL;
        if (!prototype)
            return NULL;
        *room = code->jit.instance_room;
    }
    JSShape *shape = rh_empty_shape(ctx, prototype);
    if (!shape)
        return NULL;
    bool is_held = rh_hold_shape(compilation, shape);
    js_free_shape(ctx->rt, shape);
    return is_held ? (rh_shape *)shape : NULL;
}

static const rh_shape *rh_assume_array_shape(rh_compilation *compilation)
{
    static const JSClassID classes[] = {JS_CLASS_ARRAY, JS_CLASS_OBJECT};
    JSContext *ctx = rh_compiled_realm(compilation);
    if (!ctx->std_array_prototype)
        return NULL;
    for (size_t i = 0; i < countof(classes); i++) {
        if (!rh_depend_on_layout(ctx, &compilation->dependent,
                                 JS_VALUE_GET_OBJ(ctx->class_proto[classes[i]]), RH_KEY_ELEMENTS))
            return NULL;
    }
    return (rh_shape *)ctx->array_shape;
}

static rh_object *rh_assume_instance_prototype(rh_compilation *compilation, rh_object *constructor)
{
    JSContext *ctx = rh_compiled_realm(compilation);
    JSObject *object = (JSObject *)constructor;
    rh_lookup found;
    if (!rh_instance_prototype(object) ||
        !rh_watch_chain(ctx, &compilation->dependent, object, JS_ATOM_Symbol_hasInstance, &found) ||
        !rh_depend_on_value(ctx, &compilation->dependent, found.holder, JS_ATOM_Symbol_hasInstance))
        return NULL;
    return (rh_object *)rh_assume_prototype_property(compilation, object);
}

static rh_value *rh_assume_cell(rh_compilation *compilation, rh_object *closure, uint32_t index,
                                rh_value *constant)
{
    JSObject *object = (JSObject *)closure;
    JSVarRef *cell = object->u.func.var_refs[index];
    if (!cell->is_detached || !rh_hold(compilation, rh_object_value(object)))
        return NULL;
    /* It may have been captured before its initializer ran. */
    bool is_settled = object->u.func.function_bytecode->closure_var[index].is_final &&
                      !JS_IsUninitialized(cell->value) && !JS_IsUndefined(cell->value);
    *constant = rh_offer_constant(compilation, is_settled ? cell->value : JS_EXCEPTION);
    return (rh_value *)&cell->value;
}

static rh_host rh_make_host_table(const rh_layout *layout)
{
    return (rh_host){
        .size = sizeof(rh_host),
        .abi_major = RH_ABI_MAJOR,
        .layout = layout,
        .allocate = rh_host_allocate,
        .generic_helper = rh_generic_helper,
        .assume_alive = rh_assume_alive,
        .assume_access = rh_assume_access,
        .assume_access_to = rh_assume_access_to,
        .assume_callee = rh_assume_callee,
        .assume_instance_shape = rh_assume_instance_shape,
        .assume_array_shape = rh_assume_array_shape,
        .assume_instance_prototype = rh_assume_instance_prototype,
        .assume_cell = rh_assume_cell,
    };
}
