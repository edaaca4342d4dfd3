/* Frees a value whose count has reached zero, with short paths for the commonest kinds. Objects
 * that die meanwhile are queued, so that a long chain needs no deep recursion. */

static force_inline void rh_queue_dead_object(JSRuntime *rt, JSGCObjectHeader *header)
{
    list_del(&header->link);
    list_add(&header->link, &rt->gc_zero_ref_count_list);
}

static force_inline void rh_release_member(JSRuntime *rt, const JSValue *member)
{
    int64_t tag = member->tag;
    void *pointer = member->u.ptr;
    if ((int32_t)tag >= 0 || --JS_REF_COUNT(pointer) > 0)
        return;
    if ((int32_t)tag == JS_TAG_OBJECT)
        rh_queue_dead_object(rt, pointer);
    else
        js_free_value_rt(rt, JS_MKPTR(tag, pointer));
}

static force_inline bool rh_dies_quietly(const JSObject *object)
{
    return object->class_id <= JS_CLASS_ARRAY && !object->is_watched && !object->first_weak_ref;
}

_Static_assert(JS_CLASS_OBJECT == 1 && JS_CLASS_ARRAY == 2, "the first two classes");

static force_inline void rh_free_quiet_object(JSRuntime *rt, JSObject *object)
{
    JSShape *shape = object->shape;
    JSProperty *properties = object->prop;
    const JSShapeProperty *entries = get_shape_prop(shape);
    list_del(&object->header.link);
    for (int i = 0, count = shape->prop_count; i < count; i++) {
        if (unlikely(entries[i].flags & JS_PROP_TMASK))
            free_property(rt, &properties[i], entries[i].flags);
        else
            rh_release_member(rt, &properties[i].u.value);
    }
    rh_give_back_block(rt, properties);
    js_free_shape(rt, shape);
    if (object->class_id == JS_CLASS_ARRAY && object->u.array.u.values) {
        JSValue *elements = object->u.array.u.values;
        for (uint32_t i = 0, count = object->u.array.count; i < count; i++)
            rh_release_member(rt, &elements[i]);
        rh_give_back_block(rt, elements);
    }
    rh_give_back_block(rt, object);
}

static no_inline void rh_free_with_members(JSRuntime *rt, JSGCObjectHeader *header)
{
    struct list_head *dead = &rt->gc_zero_ref_count_list;
    rt->gc_phase = JS_GC_PHASE_DECREF;
    for (;;) {
        if (JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_JS_OBJECT && rh_dies_quietly((JSObject *)header)) {
            rh_free_quiet_object(rt, (JSObject *)header);
        } else if (unlikely(rh_has_host_finalizer(rt, header)) && rh_is_in_compiled_code(rt)) {
            rh_postpone(&rt->jit.postponed.objects, header);
            rt->jit.postponed.is_due = true;
        } else {
            rh_queue_dead_object(rt, header);
            free_gc_object(rt, header);
        }
        if (list_empty(dead))
            break;
        header = list_entry(dead->next, JSGCObjectHeader, link);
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
#endif
    if (tag == RH_TAG_CELL) {
        JS_REF_COUNT(JS_VALUE_GET_PTR(value)) = 1;
        free_var_ref(rt, JS_VALUE_GET_PTR(value));
        return;
    }
    stock_js_free_value_rt(rt, value);
}
