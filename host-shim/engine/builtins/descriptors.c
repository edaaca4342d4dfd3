/* Reads and makes the descriptors of properties, and tells whether an object is frozen. */

/* Whether its shape lists all its properties, or it is an array, whose other ones are elements. */
static force_inline bool rh_is_inspectable(const JSObject *object)
{
    return !object->is_exotic || object->class_id == JS_CLASS_ARRAY;
}

/* Returns 1 or 0, or -1 if only the engine can tell. */
static int rh_is_fixed(JSContext *ctx, JSValueConst value, bool wants_frozen)
{
    const JSObject *object = rh_object_or_null(value);
    if (!object)
        return true;
    if (!rh_is_inspectable(object))
        return -1;
    /* Elements that are kept in a block can be deleted. */
    if (object->extensible || (object->fast_array && object->u.array.count))
        return false;
    if (object->is_exotic && !object->fast_array && object->u.array.u.values)
        return -1;
    unsigned loose = JS_PROP_CONFIGURABLE | (wants_frozen ? JS_PROP_WRITABLE : 0);
    const JSShapeProperty *entries = get_shape_prop(object->shape);
    for (int i = 0; i < object->shape->prop_count; i++) {
        if ((entries[i].flags & loose) && entries[i].atom != JS_ATOM_NULL &&
            JS_AtomGetKind(ctx, entries[i].atom) != JS_ATOM_KIND_PRIVATE)
            return false;
    }
    return true;
}

static JSValue js_object_isSealed(JSContext *ctx, JSValueConst receiver, int argc,
                                  JSValueConst *argv, int wants_frozen)
{
    int answer = rh_is_fixed(ctx, argv[0], wants_frozen);
    return answer < 0 ? stock_js_object_isSealed(ctx, receiver, argc, argv, wants_frozen)
                      : js_bool(answer);
}

static bool rh_is_accessor_function(JSContext *ctx, JSValueConst value)
{
    return JS_IsUndefined(value) || JS_IsFunction(ctx, value);
}

/* Borrows the values. Returns false if reading a field could run script, or would be an error. */
static bool rh_read_descriptor(JSContext *ctx, JSPropertyDescriptor *descriptor, JSObject *source)
{
    JSValue enumerable = JS_FALSE;
    JSValue configurable = JS_FALSE;
    JSValue writable = JS_FALSE;
    const struct {
        JSAtom name;
        int presence;
        JSValue *value;
    } fields[] = {
        {JS_ATOM_enumerable, JS_PROP_HAS_ENUMERABLE, &enumerable},
        {JS_ATOM_configurable, JS_PROP_HAS_CONFIGURABLE, &configurable},
        {JS_ATOM_writable, JS_PROP_HAS_WRITABLE, &writable},
        {JS_ATOM_value, JS_PROP_HAS_VALUE, &descriptor->value},
        {JS_ATOM_get, JS_PROP_HAS_GET, &descriptor->getter},
        {JS_ATOM_set, JS_PROP_HAS_SET, &descriptor->setter},
    };
    int flags = 0;
    descriptor->value = descriptor->getter = descriptor->setter = JS_UNDEFINED;
#pragma GCC unroll 6
    for (size_t i = 0; i < countof(fields); i++) {
        rh_lookup found;
        if (!rh_look_up(source, fields[i].name, &found))
            return false;
        if (!found.holder)
            continue;
        if (!rh_is_plain_data(found.entry))
            return false;
        rh_copy_value(fields[i].value, &found.property->u.value);
        flags |= fields[i].presence;
    }
    descriptor->flags = flags | (rh_truth(enumerable) ? JS_PROP_ENUMERABLE : 0) |
                        (rh_truth(configurable) ? JS_PROP_CONFIGURABLE : 0) |
                        (rh_truth(writable) ? JS_PROP_WRITABLE : 0);
    if (!(flags & (JS_PROP_HAS_GET | JS_PROP_HAS_SET)))
        return true;
    return !(flags & (JS_PROP_HAS_VALUE | JS_PROP_HAS_WRITABLE)) &&
           rh_is_accessor_function(ctx, descriptor->getter) &&
           rh_is_accessor_function(ctx, descriptor->setter);
}

static int js_obj_to_desc(JSContext *ctx, JSPropertyDescriptor *descriptor, JSValueConst source)
{
    JSObject *object = rh_object_or_null(source);
    JSPropertyDescriptor borrowed;
    if (!object || !rh_read_descriptor(ctx, &borrowed, object))
        return stock_js_obj_to_desc(ctx, descriptor, source);
    descriptor->flags = borrowed.flags;
    descriptor->value = js_dup(borrowed.value);
    descriptor->getter = js_dup(borrowed.getter);
    descriptor->setter = js_dup(borrowed.setter);
    return 0;
}

/* NULL if there is no memory, or if a host has replaced the prototype since it was made. */
static JSShape *rh_descriptor_shape(JSContext *ctx)
{
    static const JSAtom names[] = {JS_ATOM_value, JS_ATOM_writable, JS_ATOM_enumerable,
                                   JS_ATOM_configurable};
    JSObject *prototype = rh_object_or_null(ctx->class_proto[JS_CLASS_OBJECT]);
    JSShape **kept = &ctx->jit.templates[RH_TEMPLATE_DESCRIPTOR];
    if (!*kept) {
        JSShape *shape = rh_empty_shape(ctx, prototype);
        for (size_t i = 0; i < countof(names); i++)
            shape = rh_shape_with(ctx, shape, names[i], JS_PROP_C_W_E);
        *kept = shape;
    }
    return *kept && (*kept)->proto == prototype ? *kept : NULL;
}

static JSValue js_object_getOwnPropertyDescriptor(JSContext *ctx, JSValueConst receiver, int argc,
                                                  JSValueConst *argv, int is_reflection)
{
    JSObject *object = rh_object_or_null(argv[0]);
    JSAtom name = object && !object->is_exotic ? rh_name_of_key(ctx->rt, argv[1]) : JS_ATOM_NULL;
    JSProperty *property;
    const JSShapeProperty *entry =
        name != JS_ATOM_NULL ? find_own_property(&property, object, name) : NULL;
    if (!entry && name != JS_ATOM_NULL && !rh_may_be_number(ctx->rt, name))
        return JS_UNDEFINED;
    JSShape *shape = entry && rh_is_plain_data(entry) ? rh_descriptor_shape(ctx) : NULL;
    if (!shape)
        return stock_js_object_getOwnPropertyDescriptor(ctx, receiver, argc, argv, is_reflection);
    unsigned flags = entry->flags;
    JSValue value = js_dup(property->u.value);
    JSObject *result = rh_new_object(ctx->rt, shape, 0);
    if (!result) {
        rh_release(ctx->rt, value);
        return JS_ThrowOutOfMemory(ctx);
    }
    result->prop[0].u.value = value;
    result->prop[1].u.value = js_bool(flags & JS_PROP_WRITABLE);
    result->prop[2].u.value = js_bool(flags & JS_PROP_ENUMERABLE);
    result->prop[3].u.value = js_bool(flags & JS_PROP_CONFIGURABLE);
    return rh_object_value(result);
}

/* Without symbols, these are the keys that Object.getOwnPropertyNames gives. */
static JSValue js_reflect_ownKeys(JSContext *ctx, JSValueConst receiver, int argc,
                                  JSValueConst *argv)
{
    const JSObject *object = rh_object_or_null(argv[0]);
    bool has_only_names = object && !object->is_exotic;
    for (int i = 0; has_only_names && i < object->shape->prop_count; i++) {
        JSAtom name = get_shape_prop(object->shape)[i].atom;
        has_only_names = name == JS_ATOM_NULL || JS_AtomGetKind(ctx, name) != JS_ATOM_KIND_SYMBOL;
    }
    return has_only_names
               ? JS_GetOwnPropertyNames2(ctx, argv[0], JS_GPN_STRING_MASK, JS_ITERATOR_KIND_KEY)
               : stock_js_reflect_ownKeys(ctx, receiver, argc, argv);
}
