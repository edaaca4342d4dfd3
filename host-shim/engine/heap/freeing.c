/* Frees a value whose count has reached zero, with short paths for the commonest kinds. Objects
 * that die meanwhile wait their turn, so that a long chain needs no deep recursion: on a stack of
 * our own if they die quietly, and otherwise in the engine's list. */

/* Classes whose finalizers only release what the object holds. */
static const bool rh_quiet_classes[JS_CLASS_INIT_COUNT] = {
    [JS_CLASS_OBJECT] = true,
    [JS_CLASS_ARRAY] = true,
    [JS_CLASS_BYTECODE_FUNCTION] = true,
    [JS_CLASS_ERROR] = true,
    [JS_CLASS_DATE] = true,
    [JS_CLASS_ARGUMENTS] = true,
    [JS_CLASS_MAPPED_ARGUMENTS] = true,
    [JS_CLASS_BOUND_FUNCTION] = true,
    [JS_CLASS_C_FUNCTION_DATA] = true,
    [JS_CLASS_FOR_IN_ITERATOR] = true,
    [JS_CLASS_ARRAY_ITERATOR] = true,
    [JS_CLASS_STRING_ITERATOR] = true,
    [JS_CLASS_MAP_ITERATOR] = true,
    [JS_CLASS_SET_ITERATOR] = true,
    [JS_CLASS_MAP] = true,
    [JS_CLASS_SET] = true,
    [JS_CLASS_GENERATOR] = true,
    [JS_CLASS_PROMISE] = true,
    [JS_CLASS_PROMISE_RESOLVE_FUNCTION] = true,
    [JS_CLASS_PROMISE_REJECT_FUNCTION] = true,
    [JS_CLASS_ASYNC_FUNCTION] = true,
};

/* Whether no finalizer, weak reference or watcher can tell when it dies. */
static force_inline bool rh_dies_quietly(const JSObject *object)
{
    return (likely(object->class_id <= JS_CLASS_ARRAY) ||
            (object->class_id < JS_CLASS_INIT_COUNT && rh_quiet_classes[object->class_id])) &&
           !object->is_watched && !object->first_weak_ref;
}

static force_inline void rh_note_dead(JSRuntime *rt, JSObject *object, JSObject **stack)
{
    rh_unlink(&object->header);
    if (likely(rh_dies_quietly(object))) {
        object->header.link.next = (struct list_head *)*stack;
        *stack = object;
    } else {
        list_add(&object->header.link, &rt->gc_zero_ref_count_list);
    }
}

static force_inline void rh_release_member(JSRuntime *rt, const JSValue *member, JSObject **stack)
{
    int64_t tag = member->tag;
    void *pointer = member->u.ptr;
    if ((int32_t)tag >= 0 || --JS_REF_COUNT(pointer) > 0)
        return;
    if ((int32_t)tag == JS_TAG_OBJECT)
        rh_note_dead(rt, pointer, stack);
    else
        js_free_value_rt(rt, JS_MKPTR(tag, pointer));
}

static force_inline void rh_release_cell(JSRuntime *rt, JSVarRef *cell, JSObject **stack)
{
    if (JS_REF_COUNT(cell) > 1) {
        JS_REF_COUNT(cell)--;
    } else if (cell->is_detached) {
        rh_unlink(&cell->header);
        rh_release_member(rt, &cell->value, stack);
        rh_give_back_block(rt, cell);
    } else {
        free_var_ref(rt, cell);
    }
}

static force_inline void rh_empty_closure(JSRuntime *rt, JSObject *closure, JSObject **stack)
{
    JSFunctionBytecode *b = closure->u.func.function_bytecode;
    JSVarRef **cells = closure->u.func.var_refs;
    JSObject *home = closure->u.func.home_object;
    if (home && --JS_REF_COUNT(home) <= 0)
        rh_note_dead(rt, home, stack);
    if (!b)
        return;
    if (cells) {
        for (int i = 0, count = b->closure_var_count; i < count; i++) {
            if (likely(cells[i]))
                rh_release_cell(rt, cells[i], stack);
        }
        rh_give_back_block(rt, cells);
    }
    rh_release(rt, JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, b));
}

static force_inline void rh_empty_state(JSRuntime *rt, JSObject *object, JSObject **stack)
{
    if (object->class_id == JS_CLASS_ARRAY) {
        JSValue *elements = object->u.array.u.values;
        for (uint32_t i = 0, count = object->u.array.count; i < count; i++)
            rh_release_member(rt, &elements[i], stack);
        if (elements)
            rh_give_back_block(rt, elements);
    } else if (object->class_id == JS_CLASS_BYTECODE_FUNCTION) {
        rh_empty_closure(rt, object, stack);
    } else if (object->class_id == JS_CLASS_PROMISE && object->u.promise_data &&
               list_empty(&object->u.promise_data->promise_reactions[0])) {
        rh_release_member(rt, &object->u.promise_data->promise_result, stack);
        rh_give_back_block(rt, object->u.promise_data);
    } else if (rt->class_array[object->class_id].finalizer) {
        object->free_mark = true;
        object->shape = NULL;
        rt->class_array[object->class_id].finalizer(rt, rh_object_value(object));
    }
}

static force_inline void rh_free_quiet_object(JSRuntime *rt, JSObject *object, JSObject **stack)
{
    JSShape *shape = object->shape;
    JSProperty *properties = object->prop;
    const JSShapeProperty *entries = get_shape_prop(shape);
    for (int i = 0, count = shape->prop_count; i < count; i++) {
        if (unlikely(entries[i].flags & JS_PROP_TMASK))
            free_property(rt, &properties[i], entries[i].flags);
        else
            rh_release_member(rt, &properties[i].u.value, stack);
    }
    rh_give_back_block(rt, properties);
    if (likely(JS_REF_COUNT(shape) > 1))
        JS_REF_COUNT(shape)--;
    else
        js_free_shape(rt, shape);
    if (object->class_id != JS_CLASS_OBJECT)
        rh_empty_state(rt, object, stack);
    rh_give_back_block(rt, object);
}

/* Frees it, or has it wait for a point where script could run. */
static no_inline void rh_free_loudly(JSRuntime *rt, JSGCObjectHeader *header)
{
    if (unlikely(rh_has_host_finalizer(rt, header)) && rh_is_in_compiled_code(rt)) {
        rh_postpone(&rt->jit.postponed.objects, header);
        rt->jit.postponed.is_due = true;
    } else {
        /* A collection that its finalizer starts must not find it. */
        rh_unlink(header);
        list_add(&header->link, &rt->gc_zero_ref_count_list);
        free_gc_object(rt, header);
    }
}

static no_inline void rh_free_with_members(JSRuntime *rt, JSGCObjectHeader *header)
{
    struct list_head *listed = &rt->gc_zero_ref_count_list;
    rt->gc_phase = JS_GC_PHASE_DECREF;
    for (;;) {
        JSObject *object = (JSObject *)header;
        if (JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_JS_OBJECT && rh_dies_quietly(object)) {
            JSObject *stack = NULL;
            rh_unlink(header);
            for (;;) {
                rh_free_quiet_object(rt, object, &stack);
                if (!stack)
                    break;
                object = stack;
                stack = (JSObject *)object->header.link.next;
            }
        } else {
            rh_free_loudly(rt, header);
        }
        if (likely(list_empty(listed)))
            break;
        header = list_entry(listed->next, JSGCObjectHeader, link);
    }
    rt->gc_phase = JS_GC_PHASE_NONE;
}

_Static_assert(JS_TAG_FUNCTION_BYTECODE == -2 && JS_TAG_OBJECT == -1,
               "the collectable tags are last");

static no_inline void js_free_value_rt(JSRuntime *rt, JSValue value)
{
    int tag = JS_VALUE_GET_TAG(value);
    if (tag >= JS_TAG_FUNCTION_BYTECODE && rt->gc_phase == JS_GC_PHASE_NONE) {
        rh_free_with_members(rt, JS_VALUE_GET_PTR(value));
        return;
    }
#ifndef ENABLE_DUMPS /* which lists every string */
    JSString *string = JS_VALUE_GET_PTR(value);
    if (tag == JS_TAG_STRING && !string->atom_type && string->kind == JS_STRING_KIND_NORMAL) {
        rh_give_back_block(rt, string);
        return;
    }
    if (tag == JS_TAG_STRING && !string->atom_type && string->kind == JS_STRING_KIND_SLICE) {
        JSString *parent = ((JSStringSlice *)(string + 1))->parent;
        rh_give_back_block(rt, string);
        js_free_string(rt, parent);
        return;
    }
#endif
    if (tag == JS_TAG_BIG_INT) {
        rh_give_back_block(rt, JS_VALUE_GET_PTR(value));
        return;
    }
    if (tag == RH_TAG_CELL) {
        JS_REF_COUNT(JS_VALUE_GET_PTR(value)) = 1;
        free_var_ref(rt, JS_VALUE_GET_PTR(value));
        return;
    }
    if (tag == RH_TAG_ASYNC_FUNCTION) {
        js_async_function_free0(rt, JS_VALUE_GET_PTR(value));
        return;
    }
    stock_js_free_value_rt(rt, value);
}
