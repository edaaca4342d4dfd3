/* Decides when the cycle collector runs, and over which objects.
 *
 * All are searched when the heap has doubled. In between, those made since the last collection are
 * searched alone, for as long as that finds enough. A marker in the list of objects stands before
 * them. It looks like a closure's cell, which the engine's other walks pass over. */

enum {
    RH_LEAST_GROWTH = 1 << 20,
    RH_MOST_FRUITLESS_COLLECTIONS = 2,
};

_Static_assert(offsetof(rh_generations, marker) == sizeof(JSMallocBlockHeader), "it has a header");

static void rh_remove_marker(JSRuntime *rt)
{
    struct list_head *marker = &rt->jit.generations.marker;
    if (marker->next)
        list_del(marker);
    marker->next = NULL;
}

static void rh_find_garbage(JSRuntime *rt)
{
    rh_remove_marker(rt);
    rh_empty_free_lists(rt);
    rh_find_garbage_after(rt, &rt->gc_obj_list);
}

static void rh_collect_all(JSRuntime *rt)
{
    rh_generations *state = &rt->jit.generations;
    JS_RunGC(rt);
    size_t size = rt->malloc_state.malloc_size;
    state->fruitless_count = 0;
    state->full_at = size + (size > RH_LEAST_GROWTH ? size : RH_LEAST_GROWTH);
    /* A heap that has lately been larger is likely to grow again, and that raises no peak. */
    state->recent_size =
        size > state->recent_size ? size : state->recent_size - state->recent_size / 8;
    if (state->full_at < state->recent_size)
        state->full_at = state->recent_size;
}

/* What only this garbage held stays in the list, with no count, until all are searched. */
static void rh_collect_young(JSRuntime *rt)
{
    rh_generations *state = &rt->jit.generations;
    size_t before = rt->malloc_state.malloc_size;
    rh_find_garbage_after(rt, &state->marker);
    rh_remove_marker(rt);
    gc_free_cycles(rt);
    bool is_fruitless = rt->malloc_state.malloc_size + RH_LEAST_GROWTH / 4 > before;
    state->fruitless_count = is_fruitless ? state->fruitless_count + 1 : 0;
}

/* Returns the size of the heap at which to call it again. */
static size_t rh_collect_cycles(JSRuntime *rt)
{
    rh_generations *state = &rt->jit.generations;
    const JSMallocState *heap = &rt->malloc_state;
    if (state->marker.next && heap->malloc_size < state->full_at && !heap->malloc_limit)
        rh_collect_young(rt);
    else
        rh_collect_all(rt);
    size_t size = heap->malloc_size;
    /* Garbage counts against a limit, which must not be reached sooner than in the stock engine. */
    if (heap->malloc_limit)
        return size + size / 2;
    if (state->fruitless_count >= RH_MOST_FRUITLESS_COLLECTIONS || rt->in_free ||
        size + 2 * (size_t)RH_LEAST_GROWTH > state->full_at)
        return state->full_at;
    JS_GC_TYPE(&state->marker) = JS_GC_OBJ_TYPE_VAR_REF;
    list_add_tail(&state->marker, &rt->gc_obj_list);
    return size + RH_LEAST_GROWTH;
}
