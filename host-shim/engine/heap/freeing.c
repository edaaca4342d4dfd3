/* Frees a value whose count has reached zero, with short paths for the commonest kinds. Objects
 * that die meanwhile wait their turn, so that a long chain needs no deep recursion: on a stack of
 * our own if they die quietly, and otherwise in the engine's list. */

enum {
    RH_LARGE_HEAP = 16 << 20,
};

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

static force_inline JSObject *rh_next_dead(const JSObject *object)
{
    return (JSObject *)object->header.link.next;
}

static force_inline void rh_release_member(JSRuntime *rt, const JSValue *member, JSObject **stack)
{
    int32_t tag = (int32_t)member->tag;
    if (tag >= 0 || --JS_REF_COUNT(member->u.ptr) != 0)
        return;
    if (likely(tag == JS_TAG_OBJECT))
        rh_note_dead(rt, member->u.ptr, stack);
    else
        js_free_value_rt(rt, JS_MKPTR(tag, member->u.ptr));
}

static force_inline void rh_release_members(JSRuntime *rt, const JSValue *members, size_t count,
                                            JSObject **stack)
{
    for (const JSValue *end = members + count; members != end; members++)
        rh_release_member(rt, members, stack);
}

static force_inline void rh_release_cell(JSRuntime *rt, JSVarRef *cell, JSObject **stack)
{
    if (JS_REF_COUNT(cell) > 1) {
        JS_REF_COUNT(cell)--;
    } else if (likely(cell->is_detached)) {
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
    if (unlikely(home) && --JS_REF_COUNT(home) <= 0)
        rh_note_dead(rt, home, stack);
    if (unlikely(!b))
        return;
    if (cells) {
        for (int i = 0, count = b->closure_var_count; i < count; i++) {
            if (likely(cells[i]))
                rh_release_cell(rt, cells[i], stack);
        }
        rh_give_back_block(rt, cells);
    }
    if (unlikely(--JS_REF_COUNT(b) == 0))
        js_free_value_rt(rt, JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, b));
}

static force_inline void rh_empty_state(JSRuntime *rt, JSObject *object, JSObject **stack)
{
    if (object->class_id == JS_CLASS_ARRAY) {
        JSValue *elements = object->u.array.u.values;
        if (elements) {
            rh_release_members(rt, elements, rh_stored_count(object), stack);
            rh_give_back_block(rt, elements);
        }
    } else if (likely(object->class_id == JS_CLASS_BYTECODE_FUNCTION)) {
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

static force_inline void rh_release_any_properties(JSRuntime *rt, const JSObject *object,
                                                   JSObject **stack)
{
    JSShape *shape = object->shape;
    const JSShapeProperty *entries = get_shape_prop(shape);
    int flags = 0;
    for (int i = 0, count = shape->prop_count; i < count; i++) {
        JSProperty *property = &object->prop[i];
        int kind = entries[i].flags & JS_PROP_TMASK;
        flags |= kind;
        if (likely(!kind))
            rh_release_member(rt, &property->u.value, stack);
        else if (kind == JS_PROP_AUTOINIT && JS_REF_COUNT(js_autoinit_get_realm(property)) > 1)
            JS_REF_COUNT(js_autoinit_get_realm(property))--;
        else
            free_property(rt, property, entries[i].flags);
    }
    rh_note_flags(shape, flags);
}

static force_inline void rh_free_quiet_object(JSRuntime *rt, JSObject *object, JSObject **stack)
{
    JSShape *shape = object->shape;
    if (likely(rh_has_only_values(shape)))
        rh_release_members(rt, &object->prop->u.value, (size_t)shape->prop_count, stack);
    else
        rh_release_any_properties(rt, object, stack);
    rh_give_back_block(rt, object->prop);
    if (likely(JS_REF_COUNT(shape) > 1))
        JS_REF_COUNT(shape)--;
    else
        js_free_shape(rt, shape);
    if (object->class_id != JS_CLASS_OBJECT)
        rh_empty_state(rt, object, stack);
    rh_give_back_block(rt, object);
}

static force_inline void rh_prefetch_values(const JSValue *values, uint32_t count)
{
    enum {
        MOST = 8,
    };
    for (uint32_t i = 0; i < min_uint32(count, MOST); i++) {
        if (JS_VALUE_HAS_REF_COUNT(values[i]))
            rh_prefetch_object(values[i].u.ptr);
        /* An array's first elements follow it. */
        if (JS_VALUE_GET_TAG(values[i]) == JS_TAG_OBJECT)
            rh_prefetch_object((const char *)values[i].u.ptr + RH_PREFETCHED_BYTES);
    }
}

/* Takes some objects off a stack that is not empty, and starts to fetch what they refer to. */
static force_inline JSObject *rh_take_batch(JSObject **stack)
{
    enum {
        BATCH = 64,
    };
    JSObject *batch = *stack;
    JSObject *last = batch;
    for (int i = 0; *stack && i < BATCH; i++) {
        last = *stack;
        *stack = rh_next_dead(last);
        rh_prefetch_values(&last->prop->u.value, (uint32_t)last->shape->prop_count);
        if (last->class_id == JS_CLASS_ARRAY && last->u.array.count) {
            rh_prefetch_object(last->u.array.u.values);
            rh_prefetch_object(&last->u.array.u.values[last->u.array.count - 1]);
        }
    }
    last->header.link.next = NULL;
    return batch;
}

static no_inline void rh_free_in_batches(JSRuntime *rt, JSObject *stack)
{
    while (stack) {
        for (JSObject *batch = rh_take_batch(&stack); batch;) {
            JSObject *object = batch;
            batch = rh_next_dead(object);
            rh_free_quiet_object(rt, object, &stack);
        }
    }
}

/* How many objects go one by one, before the rest go in batches whose members are fetched together.
 * What dies in a large heap has mostly left the processor's cache, and so has a large structure
 * that dies in a middling one. */
static force_inline size_t rh_count_freed_singly(const JSRuntime *rt)
{
    enum {
        MIDDLING_HEAP = 4 << 20,
        SMALL_STRUCTURE = 32,
    };
    size_t size = rt->malloc_state.malloc_size;
    return size < MIDDLING_HEAP ? SIZE_MAX : size < RH_LARGE_HEAP ? SMALL_STRUCTURE : 1;
}

static force_inline void rh_free_quietly(JSRuntime *rt, JSObject *object)
{
    JSObject *stack = NULL;
    for (size_t left = rh_count_freed_singly(rt);;) {
        rh_free_quiet_object(rt, object, &stack);
        if (!stack)
            return;
        if (unlikely(--left == 0))
            break;
        object = stack;
        stack = rh_next_dead(object);
    }
    rh_free_in_batches(rt, stack);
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
            rh_unlink(header);
            rh_free_quietly(rt, object);
        } else {
            rh_free_loudly(rt, header);
        }
        if (likely(list_empty(listed)))
            break;
        header = list_entry(listed->next, JSGCObjectHeader, link);
    }
    rt->gc_phase = JS_GC_PHASE_NONE;
}

/* For a plain object in one block that nothing dies with, which is freed with no call and so with
 * no registers to save. Otherwise it may have released some members, and left them undefined. */
static force_inline bool rh_try_free_alone(JSRuntime *rt, JSObject *object)
{
    JSShape *shape = object->shape;
    if (object->class_id != JS_CLASS_OBJECT || !rh_dies_quietly(object) ||
        !rh_has_only_values(shape) || JS_REF_COUNT(shape) == 1 || !rh_is_part(object->prop))
        return false;
    JSValue *member = &object->prop->u.value;
    for (const JSValue *end = member + shape->prop_count; member != end; member++) {
        if (!JS_VALUE_HAS_REF_COUNT(*member))
            continue;
        if (JS_REF_COUNT(member->u.ptr) == 1)
            return false;
        JS_REF_COUNT(member->u.ptr)--;
        member->tag = JS_TAG_UNDEFINED;
    }
    JS_REF_COUNT(shape)--;
    rh_unlink(&object->header);
    rh_give_back_block(rt, object);
    return true;
}

static no_inline void js_free_value_rt(JSRuntime *rt, JSValue value)
{
    int tag = JS_VALUE_GET_TAG(value);
    if (tag >= JS_TAG_FUNCTION_BYTECODE && rt->gc_phase == JS_GC_PHASE_NONE) {
        if (tag != JS_TAG_OBJECT || !rh_try_free_alone(rt, JS_VALUE_GET_OBJ(value)))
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
