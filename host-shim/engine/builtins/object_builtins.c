/* The usual cases of the functions that libraries inspect objects with. */

static inline bool rh_has_own_property(JSValue *result, JSContext *ctx, JSValueConst receiver,
                                       JSValueConst key)
{
    JSObject *object = rh_object_or_null(receiver);
    bool has_block = object && object->class_id == JS_CLASS_ARRAY && !rh_is_sparse_array(object);
    if (!object || (object->is_exotic && !has_block))
        return false;
    bool is_index = JS_VALUE_GET_TAG(key) == JS_TAG_INT && JS_VALUE_GET_INT(key) >= 0;
    if (is_index && has_block) {
        uint32_t index = (uint32_t)JS_VALUE_GET_INT(key);
        *result = js_bool(index < rh_stored_count(object) &&
                          !JS_IsUninitialized(object->u.array.u.values[index]));
        return true;
    }
    JSAtom name = is_index ? __JS_AtomFromUInt32((uint32_t)JS_VALUE_GET_INT(key))
                           : rh_name_of_key(ctx->rt, key);
    if (name == JS_ATOM_NULL)
        return false;
    const JSShapeProperty *entry = find_own_property1(object, name);
    *result = js_bool(entry);
    return entry ? rh_is_plain_data(entry) : is_index || !rh_may_be_number(ctx->rt, name);
}

static inline bool rh_is_listed_key(JSRuntime *rt, const JSShapeProperty *entry, int flags)
{
    return entry->atom != JS_ATOM_NULL &&
           ((entry->flags & JS_PROP_ENUMERABLE) || !(flags & JS_GPN_ENUM_ONLY)) &&
           rt->atom_array[entry->atom]->atom_type == JS_ATOM_TYPE_STRING;
}

/* For objects without indexed properties, whose keys are listed in the order of their shape. */
static bool rh_object_keys(JSValue *result, JSContext *ctx, JSValueConst source, int flags)
{
    JSRuntime *rt = ctx->rt;
    const JSObject *object = rh_object_or_null(source);
    if (!object || object->is_exotic)
        return false;
    const JSShapeProperty *entries = get_shape_prop(object->shape);
    uint32_t count = 0;
    for (int i = 0; i < object->shape->prop_count; i++) {
        if (entries[i].atom != JS_ATOM_NULL &&
            (!rh_is_plain_data(&entries[i]) || rh_may_be_number(rt, entries[i].atom)))
            return false;
        count += rh_is_listed_key(rt, &entries[i], flags);
    }
    const JSShape *shape = object->shape;
    JSObject *keys = rh_new_unfilled_array(rt, ctx->array_shape, count, count);
    if (!keys)
        return false;
    *result = rh_object_value(keys);
    /* A host's finalizer may have changed the object during a collection. */
    for (int i = 0; object->shape == shape && i < shape->prop_count; i++) {
        if (keys->u.array.count < count && rh_is_listed_key(rt, &entries[i], flags))
            keys->u.array.u.values[keys->u.array.count++] =
                js_dup(JS_MKPTR(JS_TAG_STRING, rt->atom_array[entries[i].atom]));
    }
    if (keys->u.array.count == count)
        return true;
    rh_release(rt, *result);
    return false;
}

static const struct {
    JSClassID class_id;
    const char *text;
} rh_descriptions[RH_DESCRIPTION_COUNT] = {
    {JS_CLASS_OBJECT, "[object Object]"},   {JS_CLASS_ARRAY, "[object Array]"},
    {JS_CLASS_STRING, "[object String]"},   {JS_CLASS_NUMBER, "[object Number]"},
    {JS_CLASS_BOOLEAN, "[object Boolean]"}, {JS_CLASS_BYTECODE_FUNCTION, "[object Function]"},
};

static inline JSClassID rh_class_of_primitive(JSValueConst value)
{
    return JS_IsString(value)   ? JS_CLASS_STRING
           : JS_IsNumber(value) ? JS_CLASS_NUMBER
           : JS_IsBool(value)   ? JS_CLASS_BOOLEAN
                                : JS_INVALID_CLASS_ID;
}

/* For Object.prototype.toString. The answer is a name, as the literals are that it is compared
 * with, so that equal ones are the same string. */
static bool rh_describe_class(JSValue *result, JSContext *ctx, JSValueConst value)
{
    JSObject *object = rh_object_or_null(value);
    JSClassID class_id = object ? object->class_id : rh_class_of_primitive(value);
    int index = 0;
    while (index < RH_DESCRIPTION_COUNT && rh_descriptions[index].class_id != class_id)
        index++;
    rh_lookup tag;
    if (index == RH_DESCRIPTION_COUNT ||
        !rh_look_up(object ? object : rh_object_or_null(ctx->class_proto[class_id]),
                    JS_ATOM_Symbol_toStringTag, &tag) ||
        tag.holder)
        return false;
    JSValue *description = &ctx->jit.descriptions[index];
    if (!JS_IsString(*description))
        *description = RH_QUIETLY(ctx->rt, JS_NewAtomString(ctx, rh_descriptions[index].text));
    *result = js_dup(*description);
    return JS_IsString(*result);
}
