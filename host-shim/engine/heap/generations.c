/* Decides when the cycle collector runs, and over which objects.
 *
 * All are searched when what has survived has grown by half, or doubled if it is large and held
 * next to no garbage. In between, the young, which were made since the last collection, are
 * searched alone, for as long as that finds enough. If some die but many survive, they stay young
 * and the next search waits longer, which catches what lives just a little longer than the nursery
 * lasts. A program that has built its data often turns to making garbage, so searches that have
 * stopped are tried again from time to time.
 *
 * Where a search of all has found much, the next is first tried on the middle generation: all that
 * was made since. That spares the program's code and lasting data.
 *
 * A marker in the list of objects stands before each generation. It looks like a closure's cell,
 * which the engine's other walks pass over. */

enum {
    RH_LEAST_GROWTH = 1 << 18,
    RH_LEAST_DOUBLED = 8 << 20,
    /* The young objects should still be in the processor's cache when they are searched. */
    RH_SMALLEST_NURSERY = 1 << 18,
    RH_BUSY_NURSERY = 1 << 19,
    RH_LARGEST_NURSERY = 2 << 20,
    RH_MOST_KEPT_YOUNG = 4 << 20,
    RH_STEP_PER_SURVIVOR = 3,
    RH_MOST_FRUITLESS_COLLECTIONS = 2,
    RH_NURSERIES_BEFORE_RETRY = 4,
    RH_PATIENCE = 8,
};

_Static_assert(offsetof(rh_marker, link) == sizeof(JSMallocBlockHeader), "it has a header");

static bool rh_is_placed(const rh_marker *marker)
{
    return marker->link.next;
}

static void rh_remove_marker(rh_marker *marker)
{
    if (rh_is_placed(marker))
        list_del(&marker->link);
    marker->link.next = NULL;
}

static void rh_place_marker(JSRuntime *rt, rh_marker *marker)
{
    rh_remove_marker(marker);
    if (rt->in_free)
        return;
    JS_GC_TYPE(&marker->link) = JS_GC_OBJ_TYPE_VAR_REF;
    list_add_tail(&marker->link, &rt->gc_obj_list);
}

static void rh_find_garbage(JSRuntime *rt)
{
    rh_remove_marker(&rt->jit.generations.young);
    rh_remove_marker(&rt->jit.generations.middle);
    rh_empty_free_lists(rt);
    rh_find_garbage_after(rt, &rt->gc_obj_list);
}

static void rh_collect_all(JSRuntime *rt)
{
    rh_generations *state = &rt->jit.generations;
    size_t before = rt->malloc_state.malloc_size;
    JS_RunGC(rt);
    size_t size = rt->malloc_state.malloc_size;
    if (size < state->settled_size / 2 + before / 2)
        rh_place_marker(rt, &state->middle);
    state->settled_size = size;
    state->fruitless_count = 0;
    bool may_double = size > RH_LEAST_DOUBLED && size > before - before / 32;
    state->full_at =
        size + (may_double ? size : (size_t)max_int64((int64_t)size / 2, RH_LEAST_GROWTH));
    state->young_size =
        (size_t)min_int64(max_int64((int64_t)size / 8, RH_SMALLEST_NURSERY), RH_LARGEST_NURSERY);
    /* A heap that has lately been larger is likely to grow again, and that raises no peak. */
    state->recent_size =
        size > state->recent_size ? size : state->recent_size - state->recent_size / 8;
    if (state->full_at < state->recent_size)
        state->full_at = state->recent_size;
}

/* What only this garbage held stays in the list, with no count, until all are searched. */
static void rh_collect_after(JSRuntime *rt, rh_marker *marker)
{
    rh_find_garbage_after(rt, &marker->link);
    gc_free_cycles(rt);
}

static void rh_collect_young(JSRuntime *rt)
{
    rh_generations *state = &rt->jit.generations;
    size_t before = rt->malloc_state.malloc_size;
    rh_collect_after(rt, &state->young);
    bool is_fruitless = rt->malloc_state.malloc_size + state->young_size / 4 > before;
    state->fruitless_count = is_fruitless ? state->fruitless_count + 1 : 0;
    /* The few survivors cost as much in a small nursery as in a larger one, which comes less often.
     */
    bool is_mostly_garbage = rt->malloc_state.malloc_size + state->young_size / 4 * 3 < before;
    if (is_mostly_garbage && state->young_size < RH_BUSY_NURSERY)
        state->young_size = RH_BUSY_NURSERY;
}

/* Returns whether it has made enough room. It is not tried if it would spare little. */
static bool rh_try_collecting_middle(JSRuntime *rt)
{
    rh_generations *state = &rt->jit.generations;
    if (!rh_is_placed(&state->middle) || state->settled_size < rt->malloc_state.malloc_size / 4)
        return false;
    rh_remove_marker(&state->young);
    rh_collect_after(rt, &state->middle);
    state->fruitless_count = min_uint32(state->fruitless_count, RH_MOST_FRUITLESS_COLLECTIONS - 1);
    return rt->malloc_state.malloc_size < state->settled_size / 2 + state->full_at / 2;
}

static void rh_start_nursery(JSRuntime *rt)
{
    rt->jit.generations.old_size = rt->malloc_state.malloc_size;
    rh_place_marker(rt, &rt->jit.generations.young);
}

/* Returns the size of the heap at which to go on. */
static size_t rh_pause_young_collections(JSRuntime *rt)
{
    rh_generations *state = &rt->jit.generations;
    size_t retry_at = rt->malloc_state.malloc_size + RH_NURSERIES_BEFORE_RETRY * state->young_size;
    rh_remove_marker(&state->young);
    if (retry_at + state->young_size >= state->full_at)
        return state->full_at;
    state->retry_at = retry_at;
    return retry_at;
}

/* Any other threshold is the host's, which expects a collection. */
static bool rh_try_ending_pause(JSRuntime *rt)
{
    rh_generations *state = &rt->jit.generations;
    bool is_due = state->retry_at && state->retry_at == rt->malloc_gc_threshold &&
                  rt->malloc_state.malloc_size < state->full_at && !rt->malloc_state.malloc_limit;
    state->retry_at = 0;
    if (is_due) {
        state->fruitless_count = RH_MOST_FRUITLESS_COLLECTIONS - 1;
        rh_start_nursery(rt);
    }
    return is_due;
}

/* Garbage counts against a memory limit, so collections come closer together as that comes nearer.
 * The least step keeps their cost in proportion to what is allocated. */
static size_t rh_step_towards_limit(size_t size, size_t limit)
{
    size_t half_left = limit > size ? (limit - size) / 2 : 0;
    return half_left > size / 2 ? size / 2 : half_left < size / 64 ? size / 64 : half_left;
}

/* Under --stress=collect. Searching everything each time would take too long to be of use. */
static void rh_collect_at_every_chance(JSRuntime *rt)
{
    enum {
        YOUNG_PER_FULL = 251,
        MIDDLE_PER_FULL = 4,
    };
    rh_generations *state = &rt->jit.generations;
    size_t period = YOUNG_PER_FULL + rt->malloc_state.malloc_count / 16;
    if (!rh_is_placed(&state->young) || ++state->stress_count >= period) {
        state->stress_count = 0;
        rh_collect_all(rt);
        rh_place_marker(rt, &state->middle);
    } else if (state->stress_count % (period / MIDDLE_PER_FULL)) {
        rh_collect_young(rt);
    } else {
        rh_try_collecting_middle(rt);
    }
    rh_start_nursery(rt);
}

/* Returns the size of the heap at which to collect next. */
static size_t rh_plan_next_collection(JSRuntime *rt, size_t size_before)
{
    rh_generations *state = &rt->jit.generations;
    size_t size = rt->malloc_state.malloc_size;
    size_t freed = size_before > size ? size_before - size : 0;
    if (freed > state->young_size / 2)
        state->patience = RH_PATIENCE;
    else if (state->patience)
        state->patience--;
    if (rt->malloc_state.malloc_limit)
        return size + rh_step_towards_limit(size, rt->malloc_state.malloc_limit);
    if (state->fruitless_count >= RH_MOST_FRUITLESS_COLLECTIONS)
        return rh_pause_young_collections(rt);
    size_t survived =
        rh_is_placed(&state->young) && size > state->old_size ? size - state->old_size : 0;
    size_t later = size + RH_STEP_PER_SURVIVOR * survived;
    if (freed >= state->young_size / 64 && survived > state->young_size / 2 &&
        survived <= RH_MOST_KEPT_YOUNG && later < state->full_at)
        return later;
    rh_start_nursery(rt);
    return size + state->young_size;
}

static size_t rh_note_threshold(JSRuntime *rt, size_t threshold)
{
    rh_generations *state = &rt->jit.generations;
    state->trough_below = state->patience ? threshold / 2 : 0;
    return state->threshold = threshold;
}

/* When a large structure has died, the threshold is far above the heap. A program that makes cycles
 * would fill that gap with them, and they would be out of the processor's cache when searched. It
 * is also the cheapest time to search, since little is alive. */
static no_inline void rh_note_trough(JSRuntime *rt)
{
    rh_generations *state = &rt->jit.generations;
    state->trough_below = 0;
    if (rt->malloc_gc_threshold == state->threshold && !rt->malloc_state.malloc_limit) {
        state->is_in_trough = true;
        rt->malloc_gc_threshold = 0;
    }
}

/* Any threshold but zero is the host's, which expects a collection. */
static bool rh_try_collecting_in_trough(JSRuntime *rt)
{
    rh_generations *state = &rt->jit.generations;
    bool is_due = state->is_in_trough && !rt->malloc_gc_threshold && !rt->malloc_state.malloc_limit;
    state->is_in_trough = false;
    if (is_due) {
        rh_try_collecting_middle(rt);
        state->fruitless_count = 0;
        state->retry_at = 0;
        rh_start_nursery(rt);
    }
    return is_due;
}

/* Returns the size of the heap at which to call it again. */
static size_t rh_collect_cycles(JSRuntime *rt)
{
    rh_generations *state = &rt->jit.generations;
    const JSMallocState *heap = &rt->malloc_state;
    /* A finalizer is making objects, while others are half freed. */
    if (rt->gc_phase != JS_GC_PHASE_NONE)
        return rt->malloc_gc_threshold;
    state->trough_below = 0;
    if (rt->jit.state && (rt->jit.state->config->stress & RH_STRESS_COLLECT)) {
        rh_collect_at_every_chance(rt);
        return 0;
    }
    /* No trough follows another, so growth has paid for each. */
    if (rh_try_collecting_in_trough(rt))
        return heap->malloc_size + state->young_size;
    if (rh_try_ending_pause(rt))
        return rh_note_threshold(rt, heap->malloc_size + state->young_size);
    /* Beside a small heap, the compiler's idle pages would be a good part of the peak. */
    if (heap->malloc_size < RH_LARGE_HEAP)
        rh_drop_spare_scratch();
    size_t before = heap->malloc_size;
    if (rh_is_placed(&state->young) && before < state->full_at + state->young_size &&
        !heap->malloc_limit)
        rh_collect_young(rt);
    else if (heap->malloc_limit || !rh_try_collecting_middle(rt))
        rh_collect_all(rt);
    return rh_note_threshold(rt, rh_plan_next_collection(rt, before));
}
