/* Finds the cycle collector's garbage, among all objects or among the latest.
 *
 * Once the references among the listed objects are taken from their counts, those that still have a
 * count are held from outside, and all that they reach gets its counts back. A reference from an
 * object that is not walked counts as one from outside, so any part of the list can be searched
 * alone.
 *
 * The engine frees garbage by releasing all that it refers to, so those counts must first be put
 * back. Most garbage is simple, as rh_simplicity defines it, and is spared both steps. */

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

/* One that the walk has passed, and took for garbage, is looked at next, while it is still near. */
static inline void rh_keep_alive(JSRuntime *rt, JSGCObjectHeader *child)
{
    JS_REF_COUNT(child)++;
    if (JS_GC_MARK(child)) {
        JS_GC_MARK(child) = 0;
        rh_unlink(child);
        child->link.next = rt->jit.garbage.rescued;
        rt->jit.garbage.rescued = &child->link;
    }
}

enum {
    RH_SIMPLICITY_BITS = 3,
};

/* Walks from the newest, which are the likeliest to be in the processor's cache. It leaves a note
 * for the next walk in place of each backward link: the address of a thing some way ahead, which is
 * worth fetching early, with this thing's simplicity in the low bits. */
static no_inline __attribute__((flatten)) void rh_discount_after(JSRuntime *rt,
                                                                 const struct list_head *start)
{
    enum {
        LOOK_AHEAD = 32,
    };
    struct list_head *walked[LOOK_AHEAD];
    for (int i = 0; i < LOOK_AHEAD; i++)
        walked[i] = &rt->gc_obj_list;
    struct list_head *link = rt->gc_obj_list.prev;
    for (unsigned step = 0; link != start; step++) {
        struct list_head *previous = link->prev;
        rh_prefetch_older(link);
        rh_simplicity simplicity =
            rh_visit_children(rt, list_entry(link, JSGCObjectHeader, link), rh_discount);
        link->prev = (struct list_head *)((uintptr_t)walked[step % LOOK_AHEAD] | simplicity);
        walked[step % LOOK_AHEAD] = link;
        link = previous;
    }
}

static force_inline struct list_head *rh_list_of_garbage(JSRuntime *rt, rh_simplicity simplicity)
{
    if (likely(simplicity == RH_SIMPLE))
        return &rt->jit.garbage.simple;
    return simplicity == RH_NOT_SIMPLE ? &rt->tmp_obj_list : &rt->jit.garbage.with_open_cells;
}

/* Links the list anew with what is alive, and marks the rest and puts it in the lists of garbage.
 */
static no_inline __attribute__((flatten)) void rh_separate_after(JSRuntime *rt,
                                                                 struct list_head *start)
{
    rh_garbage *garbage = &rt->jit.garbage;
    struct list_head *last_alive = start;
    for (struct list_head *next = start->next; next != &rt->gc_obj_list;) {
        struct list_head *link = next;
        struct list_head *note = link->prev;
        next = link->next;
        rh_prefetch_object(note);
        if (JS_REF_COUNT(link) == 0) {
            JS_GC_MARK(link) = 1;
            list_add_tail(link, rh_list_of_garbage(rt, (uintptr_t)note & RH_SIMPLICITY_BITS));
            continue;
        }
        for (;;) {
            last_alive->next = link;
            link->prev = last_alive;
            last_alive = link;
            rh_visit_children(rt, list_entry(link, JSGCObjectHeader, link), rh_keep_alive);
            link = garbage->rescued;
            if (!link)
                break;
            garbage->rescued = link->next;
        }
    }
    last_alive->next = &rt->gc_obj_list;
    rt->gc_obj_list.prev = last_alive;
}

/* The engine leaves a shape, a realm or a cell to be freed by the last that releases it, and simple
 * garbage releases none. So the collector holds each, until the simple are gone. */
static bool rh_needs_last_release(const JSGCObjectHeader *header)
{
    return JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_SHAPE ||
           JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_JS_CONTEXT ||
           JS_GC_TYPE(header) == JS_GC_OBJ_TYPE_VAR_REF;
}

static no_inline void rh_prepare_other_garbage(JSRuntime *rt)
{
    struct list_head *link;
    struct list_head *next;
    list_for_each_safe (link, next, &rt->tmp_obj_list) {
        JSGCObjectHeader *header = list_entry(link, JSGCObjectHeader, link);
        rh_prefetch_object(next);
        mark_children(rt, header, rh_recount);
        if (rh_needs_last_release(header)) {
            JS_REF_COUNT(header)++;
            rh_move_object(&rt->jit.garbage.held, header);
        }
    }
}

/* Searches the objects after `start`. Leaves the garbage, and nothing else, marked. What is neither
 * simple nor held is in tmp_obj_list. */
static void rh_find_garbage_after(JSRuntime *rt, struct list_head *start)
{
    init_list_head(&rt->jit.garbage.simple);
    init_list_head(&rt->jit.garbage.with_open_cells);
    init_list_head(&rt->jit.garbage.held);
    init_list_head(&rt->jit.garbage.spared);
    init_list_head(&rt->tmp_obj_list);
    rh_discount_after(rt, start);
    rh_separate_after(rt, start);
    rh_prepare_other_garbage(rt);
}

/* For a shape that was found to be garbage, but is wanted after all. It is still held, since what
 * wants it may let go before the simple garbage that has it is freed. */
static void rh_spare_shape(JSRuntime *rt, JSShape *shape)
{
    JS_GC_MARK(shape) = 0;
    rh_move_object(&rt->jit.garbage.spared, &shape->header);
}

static void rh_release_spared_shapes(JSRuntime *rt)
{
    struct list_head *spared = &rt->jit.garbage.spared;
    while (!list_empty(spared)) {
        JSGCObjectHeader *header = list_entry(spared->next, JSGCObjectHeader, link);
        rh_move_object(&rt->gc_obj_list, header);
        js_free_shape(rt, (JSShape *)header);
    }
}

/* For garbage that is not to be freed yet. Puts it all in tmp_obj_list, with its true counts. */
static void rh_restore_garbage(JSRuntime *rt)
{
    rh_garbage *garbage = &rt->jit.garbage;
    struct list_head *link;
    rh_move_list(&garbage->simple, &garbage->with_open_cells);
    list_for_each (link, &garbage->simple)
        mark_children(rt, list_entry(link, JSGCObjectHeader, link), rh_recount);
    list_for_each (link, &garbage->held)
        JS_REF_COUNT(link)--;
    rh_move_list(&rt->tmp_obj_list, &garbage->simple);
    rh_move_list(&rt->tmp_obj_list, &garbage->held);
    rh_release_spared_shapes(rt);
}
