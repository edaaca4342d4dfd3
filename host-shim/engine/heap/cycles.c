/* Finds the cycle collector's garbage, among all objects or among the latest.
 *
 * Once the references among the listed objects are taken from their counts, those that still have a
 * count are held from outside, and all that they reach gets its counts back. An object only moves
 * if the walk passes it before anything has reached it, so the list stays close to the order of
 * allocation. A reference from an object that is not walked counts as one from outside, so any part
 * of the list can be searched alone.
 *
 * The engine frees garbage by releasing all that it refers to, so those counts must first be put
 * back. Plain objects and arrays, which most garbage is, are spared both steps: they are simple. */

_Static_assert(JS_CLASS_OBJECT == 1 && JS_CLASS_ARRAY == 2, "the first two classes");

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

static inline void rh_discount(JSRuntime *rt, JSGCObjectHeader *child)
{
    (void)rt;
    assert(JS_REF_COUNT(child) > 0);
    JS_REF_COUNT(child)--;
}

static inline void rh_recount(JSRuntime *rt, JSGCObjectHeader *child)
{
    (void)rt;
    JS_REF_COUNT(child)++;
}

static inline void rh_keep_alive(JSRuntime *rt, JSGCObjectHeader *child)
{
    JS_REF_COUNT(child)++;
    if (JS_GC_MARK(child)) {
        JS_GC_MARK(child) = 0;
        rh_move_object(&rt->gc_obj_list, child);
    }
}

static force_inline bool rh_is_ordinary(const JSGCObjectHeader *header)
{
    const JSObject *object = (const JSObject *)header;
    return JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_JS_OBJECT && object->class_id <= JS_CLASS_ARRAY &&
           !object->first_weak_ref;
}

static bool rh_has_only_values(JSShape *shape)
{
    const JSShapeProperty *entries = get_shape_prop(shape);
    int flags = 0;
    for (int i = 0; i < shape->prop_count; i++)
        flags |= entries[i].flags;
    return !(flags & JS_PROP_TMASK);
}

/* `known` is the last shape that was found to have only values. */
static force_inline bool rh_is_simple(const JSGCObjectHeader *header, JSShape **known)
{
    const JSObject *object = (const JSObject *)header;
    if (!rh_is_ordinary(header) || object->is_watched ||
        (object->shape != *known && !rh_has_only_values(object->shape)))
        return false;
    *known = object->shape;
    return true;
}

static force_inline bool rh_is_collectable_value(const JSValue *value)
{
    return (uint32_t)value->tag >= (uint32_t)JS_TAG_FUNCTION_BYTECODE;
}

/* As mark_children, with a short way for what is simple. */
static force_inline void rh_visit_children(JSRuntime *rt, JSGCObjectHeader *header, JSShape **known,
                                           JS_MarkFunc *visit)
{
    if (!rh_is_simple(header, known)) {
        mark_children(rt, header, visit);
        return;
    }
    const JSObject *object = (const JSObject *)header;
    const JSProperty *properties = object->prop;
    visit(rt, &object->shape->header);
    for (int i = 0, count = object->shape->prop_count; i < count; i++) {
        if (rh_is_collectable_value(&properties[i].u.value))
            visit(rt, properties[i].u.value.u.ptr);
    }
    if (object->class_id != JS_CLASS_ARRAY)
        return;
    const JSValue *elements = object->u.array.u.values;
    for (uint32_t i = 0, count = object->u.array.count; i < count; i++) {
        if (rh_is_collectable_value(&elements[i]))
            visit(rt, elements[i].u.ptr);
    }
}

/* Puts back the counts that the garbage holds, but of what is simple only that of its shape. */
static force_inline void rh_sort_garbage(JSRuntime *rt, struct list_head *garbage)
{
    JSShape *known = NULL;
    struct list_head *link;
    struct list_head *next;
    init_list_head(&rt->tmp_obj_list);
    list_for_each_safe (link, next, garbage) {
        JSGCObjectHeader *header = list_entry(link, JSGCObjectHeader, link);
        if (rh_is_simple(header, &known)) {
            ((JSObject *)header)->free_mark = true;
            JS_REF_COUNT(known)++;
        } else {
            mark_children(rt, header, rh_recount);
            rh_move_object(&rt->tmp_obj_list, header);
        }
    }
}

/* Searches the objects after `start`. Leaves the garbage, and nothing else, marked: the simple in
 * its own list and the rest in tmp_obj_list. */
static no_inline __attribute__((flatten)) void rh_find_garbage_after(JSRuntime *rt,
                                                                     const struct list_head *start)
{
    struct list_head *garbage = &rt->jit.generations.simple_garbage;
    struct list_head *link;
    JSShape *known = NULL;
    init_list_head(garbage);
    for (link = start->next; link != &rt->gc_obj_list; link = link->next) {
        __builtin_prefetch(link->next);
        rh_visit_children(rt, list_entry(link, JSGCObjectHeader, link), &known, rh_discount);
    }
    link = start->next;
    while (link != &rt->gc_obj_list) {
        JSGCObjectHeader *header = list_entry(link, JSGCObjectHeader, link);
        __builtin_prefetch(link->next);
        if (JS_REF_COUNT(header) > 0) {
            rh_visit_children(rt, header, &known, rh_keep_alive);
            link = link->next;
        } else {
            link = link->next;
            JS_GC_MARK(header) = 1;
            rh_move_object(garbage, header);
        }
    }
    rh_sort_garbage(rt, garbage);
}

/* For garbage that is not to be freed yet. Makes the simple like the rest. */
static void rh_restore_simple_garbage(JSRuntime *rt)
{
    struct list_head *link;
    list_for_each (link, &rt->jit.generations.simple_garbage) {
        JSObject *object = (JSObject *)list_entry(link, JSGCObjectHeader, link);
        object->free_mark = false;
        JS_REF_COUNT(object->shape)--;
        mark_children(rt, &object->header, rh_recount);
    }
    rh_move_list(&rt->tmp_obj_list, &rt->jit.generations.simple_garbage);
}

static force_inline void rh_release_uncollectable(JSRuntime *rt, const JSValue *values,
                                                  uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!rh_is_collectable_value(&values[i]))
            rh_release(rt, values[i]);
    }
}

/* One that other garbage still refers to is left as a husk, for the engine to free at the end. */
static void rh_free_simple_garbage(JSRuntime *rt)
{
    struct list_head *garbage = &rt->jit.generations.simple_garbage;
    struct list_head *link;
    struct list_head *next;
    list_for_each_safe (link, next, garbage) {
        JSObject *object = (JSObject *)list_entry(link, JSGCObjectHeader, link);
        rh_release_uncollectable(rt, &object->prop->u.value, (uint32_t)object->shape->prop_count);
        rh_give_back_block(rt, object->prop);
        js_free_shape(rt, object->shape);
        if (object->class_id == JS_CLASS_ARRAY && object->u.array.u.values) {
            rh_release_uncollectable(rt, object->u.array.u.values, object->u.array.count);
            rh_give_back_block(rt, object->u.array.u.values);
        }
        if (JS_REF_COUNT(object) == 0) {
            rh_give_back_block(rt, object);
            continue;
        }
        object->class_id = 0;
        object->shape = NULL;
        object->prop = NULL;
        object->u.opaque = NULL;
        list_add_tail(link, &rt->gc_zero_ref_count_list);
    }
    init_list_head(garbage);
}
