/* Keeps a host's finalizers from running under compiled code.
 *
 * A finalizer may change anything that the API lets it, while code assumes that a release or an
 * allocation changes nothing. So what has such a finalizer waits, whole and outside the list of
 * objects, for the next point at which script could have run: a call into C, the return of compiled
 * code to C, or a poll. Nothing can look at it sooner, since that takes a call into C. */

static bool rh_has_host_finalizer(const JSRuntime *rt, const JSGCObjectHeader *header)
{
    const JSObject *object = (const JSObject *)header;
    if (JS_GC_TYPE(header) != JS_GC_OBJ_TYPE_JS_OBJECT)
        return false;
    switch (object->class_id) {
    case JS_CLASS_ARRAY_BUFFER:
    case JS_CLASS_SHARED_ARRAY_BUFFER: {
        const JSArrayBuffer *buffer = object->u.array_buffer;
        return buffer &&
               ((buffer->shared && rt->sab_funcs.sab_free) ||
                (buffer->realloc_func && buffer->realloc_func != js_array_buffer_realloc));
    }
    case JS_CLASS_C_CLOSURE:
        return object->u.c_closure_record && object->u.c_closure_record->opaque_finalize;
    default:
        return object->class_id >= JS_CLASS_INIT_COUNT &&
               rt->class_array[object->class_id].finalizer;
    }
}

/* In place of a pc, compiled code stores zero at its entry and a negative position before calls. */
static bool rh_is_in_compiled_code(const JSRuntime *rt)
{
    const JSStackFrame *top = rt->current_stack_frame;
    const JSFunctionBytecode *b = top ? JS_GetFunctionBytecode(top->cur_func) : NULL;
    return b && b->jit.unit && !rt->jit.postponed.is_running &&
           ((intptr_t)top->cur_pc <= 0 || top == rt->jit.state->stepped_frame);
}

static void rh_postpone(struct list_head *list, JSGCObjectHeader *header)
{
    if (!list->next)
        init_list_head(list);
    list_del(&header->link);
    list_add_tail(&header->link, list);
}

/* Takes all the garbage that a collection has found, if any of it must wait. */
static void rh_postpone_cycles(JSRuntime *rt)
{
    struct list_head *garbage = &rt->tmp_obj_list;
    if (!rh_is_in_compiled_code(rt))
        return;
    struct list_head *link = garbage->next;
    while (link != garbage && !rh_has_host_finalizer(rt, list_entry(link, JSGCObjectHeader, link)))
        link = link->next;
    if (link == garbage)
        return;
    rt->jit.postponed.is_due = true;
    rh_restore_garbage(rt);
    struct list_head *next;
    list_for_each_safe (link, next, garbage) {
        JSGCObjectHeader *header = list_entry(link, JSGCObjectHeader, link);
        JS_GC_MARK(header) = 0;
        rh_postpone(&rt->jit.postponed.cycles, header);
    }
}

/* Moves the first that waits back among the runtime's objects. NULL if none does. */
static JSGCObjectHeader *rh_take_postponed(JSRuntime *rt, struct list_head *list)
{
    if (!list->next || list_empty(list))
        return NULL;
    JSGCObjectHeader *header = list_entry(list->next, JSGCObjectHeader, link);
    list_del(&header->link);
    list_add_tail(&header->link, &rt->gc_obj_list);
    return header;
}

static no_inline void rh_run_postponed_finalizers(JSRuntime *rt)
{
    rh_postponed *postponed = &rt->jit.postponed;
    if (rt->gc_phase != JS_GC_PHASE_NONE)
        return;
    postponed->is_due = false;
    postponed->is_running = true;
    /* A host that keeps a weak pointer to one may have taken it up again meanwhile. */
    for (JSGCObjectHeader *header; (header = rh_take_postponed(rt, &postponed->objects));) {
        if (!JS_REF_COUNT(header))
            js_free_value_rt(rt, rh_object_value((JSObject *)header));
    }
    struct list_head *last_other = rt->gc_obj_list.prev;
    while (rh_take_postponed(rt, &postponed->cycles))
        continue;
    rh_find_garbage_after(rt, last_other);
    gc_free_cycles(rt);
    postponed->is_running = false;
}
