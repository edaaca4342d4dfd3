/* Makes the objects that compiled code makes most, with their final shape and size at once. */

/* The shape's properties and the tail are left for the caller to fill, before anything else is
 * allocated. Returns NULL, and throws nothing, if there is no memory. */
static force_inline JSObject *rh_allocate_with_tail(JSRuntime *rt, JSShape *shape,
                                                    JSClassID class_id, uint32_t room,
                                                    size_t tail_size, void **tail)
{
    /* The collection may take the shape from the cache that lent it. */
    js_dup_shape(shape);
    js_trigger_gc(rt, sizeof(JSObject));
    room = max_uint32(room, shape->prop_size);
    /* With the usual room, and a tail whose size is a constant, so is the whole layout. */
    JSObject *object =
        __builtin_constant_p(tail_size) && likely(room == JS_PROP_INITIAL_SIZE)
            ? rh_take_object_block(rt, class_id, JS_PROP_INITIAL_SIZE, tail_size, tail)
            : rh_take_object_block(rt, class_id, room, tail_size, tail);
    if (unlikely(!object)) {
        js_free_shape(rt, shape);
        return NULL;
    }
    memset((char *)object + sizeof(object->header), 0,
           offsetof(JSObject, shape) - sizeof(object->header));
    object->extensible = true;
    object->class_id = (uint16_t)class_id;
    object->shape = shape;
    object->first_weak_ref = NULL;
    if (class_id != JS_CLASS_OBJECT)
        memset(&object->u, 0, sizeof(object->u));
    JS_REF_COUNT(object) = 1;
    add_gc_object(rt, &object->header, JS_GC_OBJ_TYPE_JS_OBJECT);
    return object;
}

static force_inline JSObject *rh_allocate_object(JSRuntime *rt, JSShape *shape, JSClassID class_id,
                                                 uint32_t room)
{
    void *tail;
    return rh_allocate_with_tail(rt, shape, class_id, room, 0, &tail);
}

/* For a class whose opaque pointer leads to a structure of this size, which the caller fills. */
static force_inline JSObject *rh_allocate_with_state(JSRuntime *rt, JSShape *shape,
                                                     JSClassID class_id, size_t size)
{
    void *state;
    JSObject *object = rh_allocate_with_tail(rt, shape, class_id, 0, size, &state);
    if (likely(object))
        object->u.opaque = state;
    return object;
}

static JSObject *rh_new_object(JSRuntime *rt, JSShape *shape, uint32_t room)
{
    return rh_allocate_object(rt, shape, JS_CLASS_OBJECT, room);
}

/* It has this length, but no elements. */
static force_inline JSObject *rh_new_unfilled_array(JSRuntime *rt, JSShape *shape, uint32_t length,
                                                    uint32_t capacity)
{
    void *elements;
    JSObject *array =
        rh_allocate_with_tail(rt, shape, JS_CLASS_ARRAY, 0, capacity * sizeof(JSValue), &elements);
    if (unlikely(!array))
        return NULL;
    array->is_exotic = true;
    array->fast_array = true;
    array->u.array.u.values = elements;
    array->u.array.u1.size = capacity;
    array->prop[0].u.value = js_int32((int32_t)length);
    return array;
}

/* Takes over the elements, unless it fails. */
static JSObject *rh_new_array(JSContext *ctx, const JSValue *elements, uint32_t count)
{
    JSObject *array = rh_new_unfilled_array(ctx->rt, ctx->array_shape, count, count);
    if (unlikely(!array))
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        rh_copy_value(&array->u.array.u.values[i], &elements[i]);
    array->u.array.count = count;
    return array;
}

/* Returns a new reference, or NULL. */
static JSShape *rh_empty_shape(JSContext *ctx, JSObject *prototype)
{
    JSShape *shape = find_hashed_shape_proto(ctx->rt, prototype);
    return shape ? js_dup_shape(shape) : RH_QUIETLY(ctx->rt, js_new_shape(ctx, prototype));
}

/* What the properties' capacity must reach for a shape. A large block's counts as negative. */
static uint16_t rh_capacity_for(const JSShape *shape)
{
    return (uint16_t)rh_capacity_of_room((size_t)shape->prop_size);
}

static JSObject *rh_grow_properties(JSRuntime *rt, JSObject *object, const JSShape *shape)
{
    JSProperty *properties = js_realloc_rt(rt, object->prop, sizeof(JSProperty) * shape->prop_size);
    if (!properties)
        return NULL;
    object->prop = properties;
    return object;
}

/* Most arrays that grow start with no elements, and stay short. */
static force_inline bool rh_try_first_elements(JSRuntime *rt, JSObject *array)
{
    if (array->u.array.u.values)
        return false;
    array->u.array.u.values = rh_take_block(rt, RH_FEWEST_ELEMENTS * sizeof(JSValue));
    array->u.array.u1.size = array->u.array.u.values ? RH_FEWEST_ELEMENTS : 0;
    return array->u.array.u.values;
}

static JSObject *rh_grow_elements(JSContext *ctx, JSObject *array)
{
    if (rh_try_first_elements(ctx->rt, array))
        return array;
    return RH_QUIETLY(ctx->rt, expand_fast_array(ctx, array, array->u.array.count + 1)) ? NULL
                                                                                        : array;
}

/* Most strings are a few characters, for which calling memcpy costs more than copying. */
static force_inline void rh_copy_bytes(uint8_t *to, const uint8_t *from, size_t size)
{
    if (size > 16) {
        memcpy(to, from, size);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

static no_inline JSString *rh_make_character(JSContext *ctx, uint16_t code_unit)
{
    JSRuntime *rt = ctx->rt;
    JSString *string = js_alloc_string_rt(rt, 1, code_unit > 0xff);
    if (!string)
        return NULL;
    /* For a narrow character this writes the terminator too. */
    *(uint16_t *)(string + 1) = code_unit;
    if (code_unit >= RH_SHARED_CHARACTER_COUNT || rt->malloc_state.malloc_limit)
        return string;
    /* As a name, it is the very string that a literal is, and a key that needs no search. */
    if (!is_num(code_unit)) {
        JSAtom name = __JS_NewAtom(rt, string, JS_ATOM_TYPE_STRING);
        if (name == JS_ATOM_NULL)
            return NULL;
        string = rt->atom_array[name];
        JS_REF_COUNT(string) += __JS_AtomIsConst(name); /* which the engine does not count */
    }
    JS_REF_COUNT(string)++;
    return ctx->jit.characters[code_unit] = string;
}

/* A realm shares its strings of one ASCII character. */
static inline JSString *rh_new_character(JSContext *ctx, uint32_t code_unit)
{
    uint16_t unit = (uint16_t)code_unit;
    JSString *shared = unit < RH_SHARED_CHARACTER_COUNT ? ctx->jit.characters[unit] : NULL;
    if (unlikely(!shared))
        return rh_make_character(ctx, unit);
    JS_REF_COUNT(shared)++;
    return shared;
}

/* Whether the plan has a shape, and the host has not replaced the prototype of functions since. */
static inline bool rh_is_plan_current(const rh_closure_plan *plan)
{
    const JSContext *realm = ((const JSFunctionBytecode *)plan->code)->realm;
    return plan->shape && ((const JSShape *)plan->shape)->proto ==
                              rh_object_or_null(realm->class_proto[JS_CLASS_BYTECODE_FUNCTION]);
}

/* It has no name yet, and its cells are NULL. */
static force_inline JSObject *rh_new_blank_closure(const rh_closure_plan *plan)
{
    JSFunctionBytecode *b = (JSFunctionBytecode *)plan->code;
    void *tail;
    JSObject *closure =
        rh_allocate_with_tail(b->realm->rt, (JSShape *)plan->shape, JS_CLASS_BYTECODE_FUNCTION, 0,
                              plan->capture_count * sizeof(JSVarRef *), &tail);
    if (!closure)
        return NULL;
    JSVarRef *volatile *cells = tail; /* or the loop becomes a call of memset */
    for (uint32_t i = 0; i < plan->capture_count; i++)
        cells[i] = NULL;
    closure->u.func.var_refs = tail;
    closure->prop[0].u.value = js_int32(b->defined_arg_count);
    closure->prop[1].u.value = JS_UNDEFINED;
    if (b->has_prototype) {
        closure->is_constructor = true;
        closure->prop[2].u.init.realm_and_id =
            (uintptr_t)JS_DupContext(b->realm) | JS_AUTOINIT_ID_PROTOTYPE;
        closure->prop[2].u.init.opaque = NULL;
    }
    JS_REF_COUNT(b)++;
    closure->u.func.function_bytecode = b;
    return closure;
}
