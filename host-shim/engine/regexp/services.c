/* What matchers call for a larger stack, for interrupts, and for back references. */

enum {
    RH_SPARE_STACK_SIZE = 48 << 10,
};

typedef struct rh_native_search {
    rh_pattern_search shared;
    JSContext *ctx;
    rh_matcher *matcher;
    const uint8_t *end;
    bool is_wide;
    bool is_unicode;
    bool holds_matcher;
    bool owns_stack;
    bool has_spare_stack; /* which it owns until it ends */
    int error;            /* why it was abandoned, as lre_exec would say */
} rh_native_search;

/* A large pattern outgrows its first stack in every search, so one larger stack is kept from search
 * to search. It would count against a memory limit. */
static uint8_t *rh_take_spare_stack(JSRuntime *rt)
{
    rh_regexp_state *state = rt->jit.regexps.state;
    if (!state || rt->malloc_state.malloc_limit)
        return NULL;
    uint8_t *stack = state->spare_stack;
    state->spare_stack = NULL;
    return stack ? stack : js_malloc_rt(rt, RH_SPARE_STACK_SIZE);
}

static void rh_release_choice_stack(const rh_native_search *search)
{
    JSRuntime *rt = search->ctx->rt;
    rh_regexp_state *state = rt->jit.regexps.state;
    if (search->has_spare_stack && state && !state->spare_stack)
        state->spare_stack = search->shared.stack;
    else
        js_free_rt(rt, search->shared.stack);
}

/* The stack is charged to the memory limit, as the engine's is. Returns the new top, or NULL. */
static uint8_t *rh_grow_choice_stack(rh_native_search *search, const uint8_t *top)
{
    enum {
        LEAST_SIZE = 16 << 10,
    };
    rh_pattern_search *shared = &search->shared;
    size_t used = (size_t)(top - shared->stack);
    size_t size = used + used / 2 + LEAST_SIZE;
    size_t headroom = search->matcher->headroom;
    JSRuntime *rt = search->ctx->rt;
    uint8_t *stack = !search->owns_stack && size + headroom <= RH_SPARE_STACK_SIZE
                         ? rh_take_spare_stack(rt)
                         : NULL;
    search->has_spare_stack = stack;
    if (stack)
        size = RH_SPARE_STACK_SIZE - headroom;
    else
        stack = js_realloc_rt(rt, search->owns_stack ? shared->stack : NULL, size + headroom);
    if (!stack) {
        search->error = LRE_RET_MEMORY_ERROR;
        return NULL;
    }
    if (!search->owns_stack)
        memcpy(stack, shared->stack, used);
    search->owns_stack = true;
    shared->stack = stack;
    shared->stack_limit = stack + size;
    return stack + used;
}

static uint8_t *rh_attend_search(rh_pattern_search *shared, uint8_t *top)
{
    rh_native_search *search = container_of(shared, rh_native_search, shared);
    /* The interrupt handler may unload the tier, or run patterns that evict this one. */
    search->matcher->holders += !search->holds_matcher;
    search->holds_matcher = true;
    if (top > shared->stack_limit)
        top = rh_grow_choice_stack(search, top);
    if (!top || !lre_check_timeout(search->ctx))
        return top;
    search->error = LRE_RET_TIMEOUT;
    return NULL;
}

/* Moves towards `bound`, which has not been reached, in either direction. */
static uint32_t rh_read_towards(const rh_native_search *search, const uint8_t **place,
                                const uint8_t *bound)
{
    bool is_backward = bound < *place;
    if (!search->is_wide)
        return is_backward ? *--*place : *(*place)++;
    ptrdiff_t step = is_backward ? -2 : 2;
    uint32_t unit = get_u16(*place - (is_backward ? 2 : 0));
    *place += step;
    if (!search->is_unicode || *place == bound)
        return unit;
    uint32_t other = get_u16(*place - (is_backward ? 2 : 0));
    uint32_t high = is_backward ? other : unit;
    uint32_t low = is_backward ? unit : other;
    if (!is_hi_surrogate(high) || !is_lo_surrogate(low))
        return unit;
    *place += step;
    return from_surrogate(high, low);
}

static const uint8_t *rh_match_text(rh_pattern_search *shared, const uint8_t *position,
                                    const uint8_t *const *slots, uint32_t flags)
{
    const rh_native_search *search = container_of(shared, rh_native_search, shared);
    bool is_backward = flags & RH_PATTERN_BACKWARD;
    const uint8_t *bound = is_backward ? shared->subject : search->end;
    const uint8_t *text = slots[is_backward];
    while (slots[0] < slots[1] && text != slots[!is_backward]) {
        if (position == bound)
            return NULL;
        uint32_t wanted = rh_read_towards(search, &text, slots[!is_backward]);
        uint32_t found = rh_read_towards(search, &position, bound);
        if (wanted != found &&
            (!(flags & RH_PATTERN_IGNORES_CASE) || lre_canonicalize(wanted, search->is_unicode) !=
                                                       lre_canonicalize(found, search->is_unicode)))
            return NULL;
    }
    return position;
}
