/* Generic forms of for-in over plain objects and of for-of over arrays. */

static bool rh_inherits_nothing_enumerable(const JSObject *object)
{
    for (object = object->shape->proto; object; object = object->shape->proto) {
        const JSShapeProperty *entries = get_shape_prop(object->shape);
        if (object->is_exotic)
            return false;
        for (int i = 0; i < object->shape->prop_count; i++) {
            if (entries[i].flags & JS_PROP_ENUMERABLE)
                return false;
        }
    }
    return true;
}

/* Whether the enumerable entries are just what for-in visits, in its order. */
static bool rh_lists_its_keys(JSRuntime *rt, JSShape *shape)
{
    const JSShapeProperty *entries = get_shape_prop(shape);
    for (int i = 0; i < shape->prop_count; i++) {
        if (!rh_is_plain_data(&entries[i]) || rh_may_be_number(rt, entries[i].atom) ||
            rt->atom_array[entries[i].atom]->atom_type != JS_ATOM_TYPE_STRING)
            return false;
    }
    return true;
}

/* The engine's iterator keeps the keys as its own properties, so it can share the object's shape.
 */
static rh_step rh_generic_for_in_start(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSRuntime *rt = rh_realm_of(slots)->rt;
    JSObject *object = rh_object_or_null(sp[-1]);
    if (!object || object->is_exotic || !object->shape->is_hashed ||
        !rh_lists_its_keys(rt, object->shape) || !rh_inherits_nothing_enumerable(object))
        return rh_opcode_for_in_start(slots, sp, instruction);
    JSForInIterator *state = js_malloc_rt(rt, sizeof(*state));
    JSObject *iterator =
        state ? rh_allocate_object(rt, object->shape, JS_CLASS_FOR_IN_ITERATOR, 0) : NULL;
    if (!iterator) {
        js_free_rt(rt, state);
        return rh_opcode_for_in_start(slots, sp, instruction);
    }
    for (int i = 0; i < iterator->shape->prop_count; i++)
        iterator->prop[i].u.value = JS_NULL;
    *state = (JSForInIterator){.obj = rh_object_value(object)};
    iterator->u.for_in_iterator = state;
    sp[-1] = rh_object_value(iterator);
    return RH_STEP_NEXT;
}

static rh_step rh_generic_for_in_next(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSObject *iterator = rh_object_or_null(sp[-1]);
    if (!iterator || iterator->class_id != JS_CLASS_FOR_IN_ITERATOR)
        return rh_opcode_for_in_next(slots, sp, instruction);
    JSForInIterator *state = iterator->u.for_in_iterator;
    JSObject *object = rh_object_or_null(state->obj);
    JSShape *shape = iterator->shape;
    /* While the two share a shape, no key has been deleted. */
    if (!object || object->shape != shape || state->is_array ||
        state->idx >= (uint32_t)shape->prop_count)
        return rh_opcode_for_in_next(slots, sp, instruction);
    const JSShapeProperty *entry = &get_shape_prop(shape)[state->idx];
    if (!(entry->flags & JS_PROP_ENUMERABLE))
        return rh_opcode_for_in_next(slots, sp, instruction);
    state->idx++;
    sp[0] = JS_AtomToValue(rh_realm_of(slots), entry->atom);
    sp[1] = JS_FALSE;
    return RH_STEP_NEXT;
}

static rh_step rh_generic_for_of_start(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    JSObject *source = rh_object_or_null(sp[-1]);
    if (!source || source->shape != rh_realm_of(slots)->array_shape)
        instruction->seen |= RH_SEEN_SLOW;
    return rh_opcode_for_of_start(slots, sp, instruction);
}

/* NULL unless the record is one for the values of a plain array. */
static JSArrayIteratorData *rh_array_iteration(const JSValue *record)
{
    JSObject *iterator = rh_object_or_null(record[0]);
    JSObject *next = rh_object_or_null(record[1]);
    if (!iterator || !next || iterator->class_id != JS_CLASS_ARRAY_ITERATOR ||
        next->class_id != JS_CLASS_C_FUNCTION ||
        next->u.cfunc.c_function.iterator_next != js_array_iterator_next)
        return NULL;
    JSArrayIteratorData *state = iterator->u.array_iterator_data;
    JSObject *array = rh_object_or_null(state->obj);
    return array && array->class_id == JS_CLASS_ARRAY && state->kind == JS_ITERATOR_KIND_VALUE
               ? state
               : NULL;
}

static rh_step rh_generic_for_of_next(JSValue *slots, JSValue *sp, rh_instruction *instruction)
{
    const JSValue *record = sp - instruction->pops;
    JSArrayIteratorData *state = rh_array_iteration(record);
    JSObject *array = state ? JS_VALUE_GET_OBJ(state->obj) : NULL;
    if (!array || state->idx >= array->u.array.count) {
        JSValue length = array ? array->prop[0].u.value : JS_UNDEFINED;
        bool is_at_end = JS_VALUE_GET_TAG(length) == JS_TAG_INT &&
                         state->idx >= (uint32_t)JS_VALUE_GET_INT(length);
        instruction->seen |=
            is_at_end || JS_IsUndefined(record[0]) ? RH_SEEN_OUT_OF_BOUNDS : RH_SEEN_SLOW;
        return rh_opcode_for_of_next(slots, sp, instruction);
    }
    rh_copy_value(&sp[0], &array->u.array.u.values[state->idx++]);
    js_dup(sp[0]);
    sp[1] = JS_FALSE;
    return RH_STEP_NEXT;
}
