/* Finds the cycle collector's garbage, among all objects or among the latest.
 *
 * Once the references among the listed objects are taken from their counts, those that still have a
 * count are held from outside, and all that they reach gets its counts back. An object only moves
 * if the walk passes it before anything has reached it, so the list stays close to the order of
 * allocation. A reference from an object that is not walked counts as one from outside, so any part
 * of the list can be searched alone. */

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
        list_del(&child->link);
        list_add_tail(&child->link, &rt->gc_obj_list);
    }
}

/* Searches the objects after `start`. Leaves the garbage, and nothing else, marked and in
 * tmp_obj_list. */
static no_inline __attribute__((flatten)) void rh_find_garbage_after(JSRuntime *rt,
                                                                     const struct list_head *start)
{
    struct list_head *link;
    init_list_head(&rt->tmp_obj_list);
    for (link = start->next; link != &rt->gc_obj_list; link = link->next) {
        __builtin_prefetch(link->next);
        mark_children(rt, list_entry(link, JSGCObjectHeader, link), rh_discount);
    }
    link = start->next;
    while (link != &rt->gc_obj_list) {
        JSGCObjectHeader *header = list_entry(link, JSGCObjectHeader, link);
        __builtin_prefetch(link->next);
        if (JS_REF_COUNT(header) > 0) {
            mark_children(rt, header, rh_keep_alive);
            link = link->next;
        } else {
            link = link->next;
            JS_GC_MARK(header) = 1;
            list_del(&header->link);
            list_add_tail(&header->link, &rt->tmp_obj_list);
        }
    }
    list_for_each (link, &rt->tmp_obj_list)
        mark_children(rt, list_entry(link, JSGCObjectHeader, link), rh_recount);
}
