/* What freeing and the cycle collector share: moving things between lists, and finding what an
 * object refers to. */

_Static_assert(JS_CLASS_OBJECT == 1 && JS_CLASS_ARRAY == 2, "the first two classes");
_Static_assert(JS_TAG_FUNCTION_BYTECODE == -2 && JS_TAG_OBJECT == -1,
               "the collectable tags are last");

/* Leaves its own links dangling. */
static force_inline void rh_unlink(JSGCObjectHeader *header)
{
    struct list_head *previous = header->link.prev;
    struct list_head *next = header->link.next;
    previous->next = next;
    next->prev = previous;
}

/* To the end of the list. */
static force_inline void rh_move_object(struct list_head *to, JSGCObjectHeader *header)
{
    rh_unlink(header);
    list_add_tail(&header->link, to);
}

/* Moves all of a list, which is left empty, to the end of another. */
static inline void rh_move_list(struct list_head *to, struct list_head *from)
{
    if (list_empty(from))
        return;
    from->next->prev = to->prev;
    to->prev->next = from->next;
    from->prev->next = to;
    to->prev = from->prev;
    init_list_head(from);
}

enum {
    RH_CACHE_LINE = 64,
    RH_PREFETCHED_BYTES = 2 * RH_CACHE_LINE,
};

/* Fetches the count, and for a small object all else. The address need not be valid. */
static force_inline void rh_prefetch_object(const void *object)
{
    uintptr_t start = (uintptr_t)object - sizeof(JSMallocBlockHeader);
    __builtin_prefetch((const void *)start);
    __builtin_prefetch((const void *)(start + RH_CACHE_LINE));
}

/* For a walk from newer things to older. Its next link is not known any sooner than it is needed,
 * but things that were made one after another mostly lie so. */
static force_inline void rh_prefetch_older(const void *thing)
{
    enum {
        DISTANCE = 2048,
    };
    rh_prefetch_object((const void *)((uintptr_t)thing - DISTANCE));
}

static force_inline bool rh_is_collectable_value(const JSValue *value)
{
    return (uint32_t)value->tag >= (uint32_t)JS_TAG_FUNCTION_BYTECODE;
}

/* Whether every property is known to be a value, so that their flags need not be read. The note
 * names a number of properties, and so lapses when the shape grows in place. */
static force_inline bool rh_has_only_values(const JSShape *shape)
{
    return shape->values_end == shape->prop_count + 1;
}

/* `flags` are those of all its properties. A shape that is not hashed may change at any time, and
 * the engine clears the note when it makes a shape so. */
static force_inline void rh_note_flags(JSShape *shape, int flags)
{
    if (!(flags & JS_PROP_TMASK) && shape->is_hashed && shape->prop_count < UINT16_MAX)
        shape->values_end = (uint16_t)(shape->prop_count + 1);
}

static force_inline void rh_visit_values(JSRuntime *rt, const JSValue *values, size_t count,
                                         JS_MarkFunc *visit)
{
    for (const JSValue *end = values + count; values != end; values++) {
        if (rh_is_collectable_value(values))
            visit(rt, values->u.ptr);
    }
}

/* The collector does not see such a cell. */
static force_inline bool rh_is_open_on_stack(const JSVarRef *cell)
{
    return !cell->is_detached && !cell->is_coro;
}

/* Returns whether the collector sees it. */
static force_inline bool rh_visit_cell(JSRuntime *rt, JSVarRef *cell, JS_MarkFunc *visit)
{
    if (rh_is_open_on_stack(cell))
        return false;
    visit(rt, &cell->header);
    return true;
}

/* Returns whether the collector sees all the cells that they hold. */
static force_inline bool rh_visit_any_properties(JSRuntime *rt, const JSObject *object,
                                                 JS_MarkFunc *visit)
{
    JSShape *shape = object->shape;
    const JSShapeProperty *entries = get_shape_prop(shape);
    bool sees_all = true;
    int flags = 0;
    for (int i = 0, count = shape->prop_count; i < count; i++) {
        JSProperty *property = &object->prop[i];
        int kind = entries[i].flags & JS_PROP_TMASK;
        flags |= kind;
        if (likely(!kind)) {
            rh_visit_values(rt, &property->u.value, 1, visit);
        } else if (kind == JS_PROP_AUTOINIT) {
            visit(rt, &js_autoinit_get_realm(property)->header);
        } else if (kind == JS_PROP_VARREF) {
            sees_all &= rh_visit_cell(rt, property->u.var_ref, visit);
        } else {
            if (property->u.getset.getter)
                visit(rt, &property->u.getset.getter->header);
            if (property->u.getset.setter)
                visit(rt, &property->u.getset.setter->header);
        }
    }
    rh_note_flags(shape, flags);
    return sees_all;
}

/* What it would take to free a thing as garbage. */
typedef enum rh_simplicity {
    RH_NOT_SIMPLE,
    /* A plain object, an array, a closure or a closed cell, whose death nothing awaits, and whose
     * references are each visited or a primitive. */
    RH_SIMPLE,
    /* Such a closure, once it has released its cells on the stack. A bundle that does its work
     * before its outer function returns makes hardly any others. */
    RH_SIMPLE_BUT_FOR_OPEN_CELLS,
} rh_simplicity;

static force_inline rh_simplicity rh_visit_closure(JSRuntime *rt, const JSObject *closure,
                                                   JS_MarkFunc *visit)
{
    JSFunctionBytecode *b = closure->u.func.function_bytecode;
    JSVarRef *const *cells = closure->u.func.var_refs;
    bool sees_all = true;
    if (closure->u.func.home_object)
        visit(rt, &closure->u.func.home_object->header);
    if (unlikely(!b))
        return RH_NOT_SIMPLE;
    for (int i = 0, count = cells ? b->closure_var_count : 0; i < count; i++) {
        if (likely(cells[i]))
            sees_all &= rh_visit_cell(rt, cells[i], visit);
    }
    visit(rt, &b->header);
    return sees_all ? RH_SIMPLE : RH_SIMPLE_BUT_FOR_OPEN_CELLS;
}

/* As mark_children. */
static force_inline rh_simplicity rh_visit_children(JSRuntime *rt, JSGCObjectHeader *header,
                                                    JS_MarkFunc *visit)
{
    const JSObject *object = (const JSObject *)header;
    if (JS_GC_TYPE(header) != JS_GC_OBJ_TYPE_JS_OBJECT || unlikely(object->first_weak_ref)) {
        const JSVarRef *cell = (const JSVarRef *)header;
        bool is_closed_cell = JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_VAR_REF && cell->is_detached;
        if (is_closed_cell)
            rh_visit_values(rt, &cell->value, 1, visit);
        else
            mark_children(rt, header, visit);
        return is_closed_cell ? RH_SIMPLE : RH_NOT_SIMPLE;
    }
    JSShape *shape = object->shape;
    JSClassID class_id = object->class_id;
    bool is_simple = !object->is_watched;
    visit(rt, &shape->header);
    if (likely(rh_has_only_values(shape)))
        rh_visit_values(rt, &object->prop->u.value, (size_t)shape->prop_count, visit);
    else
        is_simple &= rh_visit_any_properties(rt, object, visit);
    if (class_id == JS_CLASS_OBJECT)
        return is_simple ? RH_SIMPLE : RH_NOT_SIMPLE;
    if (class_id == JS_CLASS_ARRAY) {
        if (rh_stored_count(object))
            rh_visit_values(rt, object->u.array.u.values, rh_stored_count(object), visit);
        return is_simple ? RH_SIMPLE : RH_NOT_SIMPLE;
    }
    if (js_class_has_bytecode(class_id)) {
        rh_simplicity simplicity = rh_visit_closure(rt, object, visit);
        return is_simple ? simplicity : RH_NOT_SIMPLE;
    }
    if (rt->class_array[class_id].gc_mark)
        rt->class_array[class_id].gc_mark(rt, rh_object_value((JSObject *)object), visit);
    return RH_NOT_SIMPLE;
}
