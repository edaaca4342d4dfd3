/* Finds the property that a computed key names, where that takes no script. */

/* For a string that is not itself a name. If there is none like it, the engine makes it one. */
static no_inline JSAtom rh_find_name(JSRuntime *rt, JSString *text)
{
    uint32_t index;
    if (!text->len || is_num_string(&index, text))
        return JS_ATOM_NULL;
    uint32_t hash = rh_hash_text(text);
    JSAtom name = rt->atom_hash[hash & (rt->atom_hash_size - 1)];
    for (; name != JS_ATOM_NULL; name = rt->atom_array[name]->hash_next) {
        JSString *known = rt->atom_array[name];
        if (known->hash == hash && known->atom_type == JS_ATOM_TYPE_STRING &&
            rh_strict_equal(JS_MKPTR(JS_TAG_STRING, known), JS_MKPTR(JS_TAG_STRING, text)))
            break;
    }
    return name;
}

/* The name that a key stands for, if that is known without allocating. */
static inline JSAtom rh_name_of_key(JSRuntime *rt, JSValueConst key)
{
    int tag = JS_VALUE_GET_TAG(key);
    if (tag != JS_TAG_STRING && tag != JS_TAG_SYMBOL)
        return JS_ATOM_NULL;
    JSString *text = JS_VALUE_GET_STRING(key);
    /* A symbol shares its block with its description, which is a string like any other. */
    if (tag == JS_TAG_STRING && text->atom_type != JS_ATOM_TYPE_STRING)
        return rh_find_name(rt, text);
    JSAtom *guess = &rt->jit.atom_guesses[text->hash % RH_ATOM_GUESS_COUNT];
    if (unlikely(rt->atom_array[*guess] != text))
        *guess = js_get_atom_index(rt, text);
    return *guess;
}

static force_inline bool rh_look_up_name(JSRuntime *rt, JSObject *object, JSAtom name,
                                         rh_lookup *found)
{
    return rh_look_up(object, name, found) &&
           (found->holder == object || !rh_may_be_number(rt, name));
}

/* NULL if only the engine can tell. */
static inline const JSValue *rh_find_indexed_slot(JSObject *object, uint32_t index)
{
    if (object->class_id == JS_CLASS_ARGUMENTS && index < object->u.array.count)
        return &object->u.array.u.values[index];
    if (object->class_id == JS_CLASS_MAPPED_ARGUMENTS && index < object->u.array.count)
        return object->u.array.u.var_refs[index]->pvalue;
    if (index > JS_ATOM_MAX_INT)
        return NULL;
    for (; object; object = object->shape->proto) {
        if (object->is_exotic &&
            (object->class_id != JS_CLASS_ARRAY || index < object->u.array.count))
            return NULL;
        const JSValue *element = rh_is_holey(object) ? rh_find_among_holes(object, index) : NULL;
        if (element)
            return element;
        JSProperty *property;
        JSShapeProperty *entry = find_own_property(&property, object, __JS_AtomFromUInt32(index));
        if (entry)
            return rh_is_plain_data(entry) ? &property->u.value : NULL;
    }
    return &rh_absent;
}

/* For a string that stands for no name. Either it is an index, as a for-in or a proxy's trap gives
 * them, or no object has such a property. */
static no_inline const JSValue *rh_find_slot_without_name(JSObject *object, JSString *text)
{
    uint32_t index;
    if (is_num_string(&index, text))
        return object->class_id == JS_CLASS_ARRAY && index < object->u.array.count
                   ? &object->u.array.u.values[index]
                   : rh_find_indexed_slot(object, index);
    while (object && (!object->is_exotic || object->class_id == JS_CLASS_ARRAY))
        object = object->shape->proto;
    return object || !text->len ? NULL : &rh_absent;
}

static inline const JSValue *rh_find_keyed_slot(JSRuntime *rt, JSObject *object, JSValueConst key)
{
    JSAtom name = rh_name_of_key(rt, key);
    if (name == JS_ATOM_NULL)
        return rh_flat_or_null(key) ? rh_find_slot_without_name(object, JS_VALUE_GET_STRING(key))
                                    : NULL;
    rh_lookup found;
    if (!rh_look_up_name(rt, object, name, &found))
        return NULL;
    if (!found.holder)
        return &rh_absent;
    return rh_is_plain_data(found.entry) ? &found.property->u.value : NULL;
}

/* An extensible sparse array with no holes is left to the generic form, which may repack it. */
static const JSValue *rh_find_element(JSObject *object, JSValue key, JSRuntime *rt)
{
    if (JS_VALUE_GET_TAG(key) != JS_TAG_INT)
        return rh_find_keyed_slot(rt, object, key);
    uint32_t index = (uint32_t)JS_VALUE_GET_INT(key);
    if (object->class_id == JS_CLASS_ARRAY && index < object->u.array.count)
        return &object->u.array.u.values[index];
    return rh_is_sparse_array(object) && object->extensible && rh_has_no_holes(object)
               ? NULL
               : rh_find_indexed_slot(object, index);
}
