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

static bool rh_assume_alive(rh_compilation *compilation, rh_value value)
{
    return rh_hold(compilation, rh_to_engine(value));
}

static bool rh_vouch_for_access(rh_compilation *compilation, JSContext *ctx,
                                const rh_name_cache *cache, const rh_access *access,
                                rh_value *constant)
{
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

static bool rh_assume_access(rh_compilation *compilation, const rh_function *asker,
                             const rh_instruction *instruction, const rh_access *access,
                             rh_value *constant)
{
    return rh_vouch_for_access(compilation, rh_realm_of_function(asker),
                               rh_instruction_data(instruction), access, constant);
}

static bool rh_describe_lookup(JSContext *ctx, const rh_lookup_key *key, JSObject *receiver,
                               rh_access *access)
{
    if (rh_is_store((int)key->opcode))
        return rh_describe_store(receiver, key->name, key->opcode == RH_OP_DEFINE_FIELD, access);
    return rh_describe_load(ctx, receiver, key->name, access);
}

static bool rh_complete_add(rh_compilation *compilation, JSContext *ctx, JSAtom name,
                            rh_access *access)
{
    JSShape *shape = (JSShape *)access->shape;
    if (shape->prop_count >= RH_MOST_PROPERTIES_IN_TRANSITION)
        return false;
    JSShape *next = find_hashed_shape_prop(ctx->rt, shape, name, JS_PROP_C_W_E);
    next = next ? js_dup_shape(next)
                : RH_QUIETLY(ctx->rt, rh_extend_shape(ctx, shape, name, JS_PROP_C_W_E));
    if (!next)
        return false;
    access->target = next;
    access->capacity = (uint8_t)rh_capacity_for(next);
    access->room = (uint16_t)next->prop_size;
    bool is_held = rh_hold_shape(compilation, next);
    js_free_shape(ctx->rt, next);
    return is_held;
}

/* Stands for all objects of a shared shape. Only the offsets of its properties may be taken. */
static JSObject rh_sample_of(JSShape *shape)
{
    return (JSObject){.extensible = true,
                      .class_id = JS_CLASS_OBJECT,
                      .shape = shape,
                      .prop = (JSProperty *)shape};
}

static bool rh_describe_by_shape(rh_compilation *compilation, JSContext *ctx,
                                 const rh_lookup_key *key, rh_access *access)
{
    JSObject sample = rh_sample_of((JSShape *)key->shape);
    const JSShapeProperty *own = find_own_property1(&sample, key->name);
    return sample.shape->is_hashed && (!own || rh_is_plain_data(own)) &&
           rh_describe_lookup(ctx, key, &sample, access) &&
           (access->kind != RH_ACCESS_ADD || rh_complete_add(compilation, ctx, key->name, access));
}

static bool rh_looks_constant(JSRuntime *rt, const JSShapeProperty *entry, JSValueConst value)
{
    if (!rh_is_plain_data(entry))
        return false;
    if (__JS_AtomIsTaggedInt(entry->atom))
        return JS_IsString(value); /* an enumeration's way back from numbers to names */
    const JSObject *object = rh_object_or_null(value);
    JSString *name = rt->atom_array[entry->atom];
    return (object && js_class_has_bytecode(object->class_id)) ||
           (name->len && string_get(name, 0) >= 'A' && string_get(name, 0) <= 'Z');
}

/* Whether it is likely to be an enumeration or a module's exports: an object that is alone in its
 * shape, and whose properties stay as they are. A wrong answer costs only time. */
static bool rh_looks_like_namespace(JSContext *ctx, const JSObject *object)
{
    enum {
        MOST_READ = 16,
    };
    JSShape *shape = object->shape;
    if (object->class_id != JS_CLASS_OBJECT ||
        (shape->proto && shape->proto != rh_object_or_null(ctx->class_proto[JS_CLASS_OBJECT])))
        return false;
    int count = min_int(shape->prop_count, MOST_READ);
    int constant_count = 0;
    for (int i = 0; i < count; i++)
        constant_count +=
            rh_looks_constant(ctx->rt, &get_shape_prop(shape)[i], object->prop[i].u.value);
    return count > 1 && 4 * constant_count >= 3 * count;
}

static bool rh_assume_lookup(rh_compilation *compilation, const rh_function *asker,
                             const rh_lookup_key *key, rh_access *access, rh_value *constant)
{
    JSContext *ctx = rh_realm_of_function(asker);
    JSObject *object = (JSObject *)key->receiver;
    const rh_name_cache cache = {.name = key->name, .opcode = (uint8_t)key->opcode};
    if (key->shape)
        return rh_describe_by_shape(compilation, ctx, key, access) &&
               rh_vouch_for_access(compilation, ctx, &cache, access, constant);
    /* Watching an object takes it out of the shape that other sites know it by. */
    if (object && object->shape->is_hashed && rh_looks_like_namespace(ctx, object) &&
        !rh_get_fact(ctx, object, RH_KEY_STORAGE))
        return false;
    if (object ? object->shape->is_hashed || !rh_describe_lookup(ctx, key, object, access)
               : !rh_describe_global(ctx, key->name, rh_is_store((int)key->opcode), access))
        return false;
    access->shape = NULL;
    if (!rh_vouch_for_access(compilation, ctx, &cache, access, constant))
        return false;
    if (object || !find_own_property1(JS_VALUE_GET_OBJ(ctx->global_var_obj), key->name))
        return true;
    access->kind = RH_ACCESS_BINDING;
    return rh_depend_on_layout(ctx, &compilation->dependent, JS_VALUE_GET_OBJ(ctx->global_var_obj),
                               RH_KEY_STORAGE);
}

static bool rh_assume_absent(rh_compilation *compilation, JSObject *object, JSAtom name)
{
    rh_lookup found;
    return rh_look_up(object, name, &found) && !found.holder &&
           rh_watch_chain(rh_compiled_realm(compilation), &compilation->dependent, object, name,
                          &found);
}

static bool rh_assume_binding(rh_compilation *compilation, uint32_t name, const rh_shape *shape,
                              bool *is_bound)
{
    JSObject sample = rh_sample_of((JSShape *)shape);
    *is_bound = find_own_property1(&sample, name);
    JSAtom absent = *is_bound ? JS_ATOM_Symbol_unscopables : name;
    return sample.shape->is_hashed && !find_own_property1(&sample, absent) &&
           rh_hold_shape(compilation, sample.shape) &&
           rh_assume_absent(compilation, sample.shape->proto, absent);
}

/* An own property's getter or value, or NULL unless that is an object for good. */
static JSObject *rh_assume_property(rh_compilation *compilation, JSObject *object, JSAtom name)
{
    JSContext *ctx = rh_compiled_realm(compilation);
    JSProperty *property;
    const JSShapeProperty *entry = find_own_property(&property, object, name);
    if (!entry || !(rh_is_plain_data(entry) || rh_is_accessor(entry)))
        return NULL;
    JSObject *value =
        rh_is_accessor(entry) ? property->u.getset.getter : rh_object_or_null(property->u.value);
    bool is_kept = value && rh_hold(compilation, rh_object_value(value)) &&
                   rh_depend_on_value(ctx, &compilation->dependent, object, name);
    return is_kept ? value : NULL;
}

static bool rh_assume_prototype(rh_compilation *compilation, rh_object *receiver,
                                rh_object **prototype)
{
    JSObject *object = (JSObject *)receiver;
    *prototype = (rh_object *)object->shape->proto;
    return rh_is_transparent(object) && rh_hold(compilation, rh_object_value(object)) &&
           (!*prototype || rh_hold(compilation, rh_object_value(object->shape->proto))) &&
           rh_depend_on_layout(rh_compiled_realm(compilation), &compilation->dependent, object,
                               RH_KEY_ELEMENTS);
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

static const rh_shape *rh_assume_instance_shape(rh_compilation *compilation,
                                                const rh_function *asker, rh_object *new_target,
                                                uint32_t *room)
{
    JSContext *ctx = rh_realm_of_function(asker);
    JSObject *prototype = rh_object_or_null(ctx->class_proto[JS_CLASS_OBJECT]);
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

static const rh_shape *rh_assume_array_shape(rh_compilation *compilation, const rh_function *asker)
{
    static const JSClassID classes[] = {JS_CLASS_ARRAY, JS_CLASS_OBJECT};
    JSContext *ctx = rh_realm_of_function(asker);
    if (!ctx->std_array_prototype)
        return NULL;
    for (size_t i = 0; i < countof(classes); i++) {
        if (!rh_depend_on_layout(ctx, &compilation->dependent,
                                 JS_VALUE_GET_OBJ(ctx->class_proto[classes[i]]), RH_KEY_ELEMENTS))
            return NULL;
    }
    return (rh_shape *)ctx->array_shape;
}

static const rh_shape *rh_assume_special_shape(rh_compilation *compilation,
                                               const rh_function *asker, rh_special_shape which)
{
    JSContext *ctx = rh_realm_of_function(asker);
    JSShape *shape = NULL;
    if (which == RH_SHAPE_OF_CURSORS)
        shape = rh_cursor_shape(ctx);
    else if (which == RH_SHAPE_OF_HOLEY_ARRAYS && rh_assume_array_shape(compilation, asker))
        shape = rh_holey_shape(ctx);
    return shape && rh_hold_shape(compilation, shape) ? (rh_shape *)shape : NULL;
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
    /* A stashed cell is closed only until its frame is rebuilt. */
    if (!cell->is_detached || rh_compiled_realm(compilation)->rt->jit.stashes ||
        !rh_hold(compilation, rh_object_value(object)))
        return NULL;
    /* It may have been captured before its initializer ran. */
    bool is_settled = !JS_IsUninitialized(cell->value) && !JS_IsUndefined(cell->value) &&
                      rh_is_final(object, index);
    *constant = rh_offer_constant(compilation, is_settled ? cell->value : JS_EXCEPTION);
    return (rh_value *)&cell->value;
}

static bool rh_assume_of_runtime(rh_compilation *compilation, rh_runtime_fact *fact)
{
    if (!fact->dependencies.next)
        init_list_head(&fact->dependencies);
    return !fact->is_broken &&
           rh_add_dependency(compilation->unit->jit, &fact->dependencies, &compilation->dependent);
}

static void rh_break_runtime_fact(JSRuntime *rt, rh_runtime_fact *fact, const char *cause)
{
    fact->is_broken = true;
    if (fact->dependencies.next)
        rh_notify(rt->jit.state, &fact->dependencies, (rh_change){cause, JS_ATOM_NULL});
}

static bool rh_assume_hidden_callees(rh_compilation *compilation)
{
    return rh_assume_of_runtime(compilation, &compilation->unit->jit->rt->jit.hidden_callees);
}

static void rh_stack_hook_is_set(JSContext *ctx)
{
    if (JS_IsObject(ctx->error_prepare_stack))
        rh_break_runtime_fact(ctx->rt, &ctx->rt->jit.hidden_callees,
                              "Error.prepareStackTrace was set");
}

static bool rh_assume_rooted_cells(rh_compilation *compilation)
{
    return rh_assume_of_runtime(compilation, &compilation->unit->jit->rt->jit.rooted_cells);
}

static bool rh_assume_true_objects(rh_compilation *compilation)
{
    return rh_assume_of_runtime(compilation, &compilation->unit->jit->rt->jit.true_objects);
}

/* Cells that are opened this early do not keep the generator alive. */
static void rh_generator_is_ready(JSRuntime *rt, const JSStackFrame *frame)
{
    for (int i = 0; i < frame->var_ref_count; i++) {
        if (frame->var_refs[i])
            rh_break_runtime_fact(rt, &rt->jit.rooted_cells,
                                  "a generator's parameters were captured");
    }
}

static JSAtom rh_assume_fixed_key(rh_compilation *compilation, const rh_instruction *instruction,
                                  rh_value *key)
{
    JSRuntime *rt = compilation->unit->jit->rt;
    JSAtom name = (JSAtom)instruction->a;
    if (name == JS_ATOM_NULL || atom_is_free(rt->atom_array[name]) || rh_may_be_number(rt, name))
        return JS_ATOM_NULL;
    if (key->tag == JS_TAG_EXCEPTION)
        *key = rh_from_engine(rh_atom_value(rt, name));
    /* Holding the name keeps its number from being used again. */
    return rh_hold(compilation, rh_atom_value(rt, name)) ? rh_name_of_key(rt, rh_to_engine(*key))
                                                         : JS_ATOM_NULL;
}

static uint32_t rh_assume_private_name(rh_compilation *compilation,
                                       const rh_instruction *instruction, rh_value *key)
{
    JSRuntime *rt = compilation->unit->jit->rt;
    const rh_name_cache *cache = rh_instruction_data(instruction);
    if (rh_is_element_access(instruction))
        return rh_assume_fixed_key(compilation, instruction, key);
    if (key->tag == JS_TAG_EXCEPTION && cache->shared.access_count && !rh_uses_brand(instruction))
        *key = rh_from_engine(rh_atom_value(rt, cache->name));
    return rh_hold(compilation, rh_to_engine(*key))
               ? rh_private_name(rt, instruction, rh_to_engine(*key))
               : JS_ATOM_NULL;
}
