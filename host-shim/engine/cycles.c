/* Decides when the cycle collector runs, and finds its garbage.
 *
 * Once the references among the listed objects are taken from their counts, those that still have a
 * count are held from outside, and all that they reach gets its counts back. An object only moves
 * if the walk passes it before anything has reached it, so the list stays close to the order of
 * allocation. */

enum {
    RH_LEAST_GROWTH = 1 << 20,
};

static size_t rh_next_collection_size(JSRuntime *rt)
{
    size_t size = rt->malloc_state.malloc_size;
    /* Garbage counts against a limit, which must not be reached sooner than in the stock engine. */
    if (rt->malloc_state.malloc_limit)
        return size + size / 2;
    /* A heap that has lately been larger is likely to grow again, and that raises no peak. */
    size_t *recent = &rt->jit.recent_heap_size;
    *recent = size > *recent ? size : *recent - *recent / 8;
    size_t next = size + (size > RH_LEAST_GROWTH ? size : RH_LEAST_GROWTH);
    return next > *recent ? next : *recent;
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
        list_del(&child->link);
        list_add_tail(&child->link, &rt->gc_obj_list);
    }
}

/* Leaves the garbage, and nothing else, marked and in tmp_obj_list. */
static __attribute__((flatten)) void rh_find_garbage(JSRuntime *rt)
{
    struct list_head *link;
    rh_empty_free_lists(rt);
    init_list_head(&rt->tmp_obj_list);
    list_for_each (link, &rt->gc_obj_list) {
        __builtin_prefetch(link->next);
        mark_children(rt, list_entry(link, JSGCObjectHeader, link), rh_discount);
    }
    link = rt->gc_obj_list.next;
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
