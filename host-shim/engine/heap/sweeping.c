/* Frees the simple garbage that the cycle collector has found. Its references to what the collector
 * sees are already taken from their counts, so only primitives and open cells remain to release. */

static force_inline void rh_release_primitives(JSRuntime *rt, const JSValue *values, size_t count)
{
    for (const JSValue *end = values + count; values != end; values++) {
        if ((int32_t)values->tag < JS_TAG_FUNCTION_BYTECODE)
            rh_release(rt, *values);
    }
}

static force_inline void rh_sweep_properties(JSRuntime *rt, const JSObject *object)
{
    JSShape *shape = object->shape;
    if (likely(rh_has_only_values(shape))) {
        rh_release_primitives(rt, &object->prop->u.value, (size_t)shape->prop_count);
    } else {
        const JSShapeProperty *entries = get_shape_prop(shape);
        for (int i = 0, count = shape->prop_count; i < count; i++) {
            if (!(entries[i].flags & JS_PROP_TMASK))
                rh_release_primitives(rt, &object->prop[i].u.value, 1);
        }
    }
    rh_give_back_block(rt, object->prop);
}

/* One that other garbage still refers to is left as a husk, for the engine to free at the end. */
static force_inline void rh_sweep_object(JSRuntime *rt, JSObject *object)
{
    rh_sweep_properties(rt, object);
    if (object->class_id == JS_CLASS_ARRAY) {
        if (object->u.array.u.values) {
            rh_release_primitives(rt, object->u.array.u.values, rh_stored_count(object));
            rh_give_back_block(rt, object->u.array.u.values);
        }
    } else if (object->class_id != JS_CLASS_OBJECT && object->u.func.var_refs) {
        rh_give_back_block(rt, object->u.func.var_refs);
    }
    if (likely(JS_REF_COUNT(object) == 0)) {
        rh_give_back_block(rt, object);
        return;
    }
    object->free_mark = true;
    object->class_id = 0;
    object->shape = NULL;
    object->prop = NULL;
    memset(&object->u.func, 0, sizeof(object->u.func));
    list_add_tail(&object->header.link, &rt->gc_zero_ref_count_list);
}

/* One that other garbage still refers to is left empty, for that to free. */
static force_inline void rh_sweep_cell(JSRuntime *rt, JSVarRef *cell)
{
    rh_release_primitives(rt, &cell->value, 1);
    if (likely(JS_REF_COUNT(cell) == 0)) {
        rh_give_back_block(rt, cell);
        return;
    }
    cell->value = JS_UNDEFINED;
    list_add_tail(&cell->header.link, &rt->tmp_obj_list);
}

/* Each release may free others, but none that is still held. */
static void rh_release_held_garbage(JSRuntime *rt)
{
    struct list_head *held = &rt->jit.garbage.held;
    while (!list_empty(held)) {
        JSGCObjectHeader *header = list_entry(held->next, JSGCObjectHeader, link);
        rh_move_object(&rt->tmp_obj_list, header);
        if (JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_SHAPE)
            js_free_shape(rt, (JSShape *)header);
        else if (JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_JS_CONTEXT)
            JS_FreeContext((JSContext *)header);
        else
            free_var_ref(rt, (JSVarRef *)header);
    }
}

/* It looks at each closure's code and cells, so it comes before any garbage is freed. */
static void rh_release_open_cells(JSRuntime *rt)
{
    rh_garbage *garbage = &rt->jit.garbage;
    struct list_head *link;
    list_for_each (link, &garbage->with_open_cells) {
        const JSObject *closure = (const JSObject *)list_entry(link, JSGCObjectHeader, link);
        JSVarRef *const *cells = closure->u.func.var_refs;
        for (int i = 0, count = closure->u.func.function_bytecode->closure_var_count; i < count;
             i++) {
            if (!cells[i] || !rh_is_open_on_stack(cells[i]))
                continue;
            if (likely(JS_REF_COUNT(cells[i]) > 1))
                JS_REF_COUNT(cells[i])--;
            else
                free_var_ref(rt, cells[i]);
        }
    }
    rh_move_list(&garbage->simple, &garbage->with_open_cells);
}

/* Goes from the newest, so that the free lists hand the blocks out in their first order again. */
static no_inline void rh_free_simple_garbage(JSRuntime *rt)
{
    struct list_head *simple = &rt->jit.garbage.simple;
    rh_release_open_cells(rt);
    for (struct list_head *previous = simple->prev; previous != simple;) {
        JSGCObjectHeader *header = list_entry(previous, JSGCObjectHeader, link);
        previous = previous->prev;
        rh_prefetch_older(header);
        if (likely(JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_JS_OBJECT))
            rh_sweep_object(rt, (JSObject *)header);
        else
            rh_sweep_cell(rt, (JSVarRef *)header);
    }
    init_list_head(simple);
    rh_release_held_garbage(rt);
    rh_release_spared_shapes(rt);
}
