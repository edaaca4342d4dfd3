/* The C functions that matchers call. */

typedef struct rh_native_search {
    rh_pattern_search shared;
    JSContext *ctx;
    rh_matcher *matcher;
    const uint8_t *end;
    bool is_wide;
    bool is_unicode;
    bool holds_matcher;
    bool owns_stack;
    int error; /* why it was abandoned, as lre_exec would say */
} rh_native_search;

/* The stack is charged to the memory limit, as the engine's is. Returns the new top, or NULL. */
static uint8_t *rh_grow_choice_stack(rh_native_search *search, const uint8_t *top)
{
    enum {
        LEAST_SIZE = 16 << 10,
    };
    rh_pattern_search *shared = &search->shared;
    size_t used = (size_t)(top - shared->stack);
    size_t size = used + used / 2 + LEAST_SIZE;
    uint8_t *stack = js_realloc_rt(search->ctx->rt, search->owns_stack ? shared->stack : NULL,
                                   size + search->matcher->headroom);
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

typedef uint8_t rh_narrow_vector __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint16_t rh_wide_vector __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t rh_word_pair __attribute__((vector_size(16)));

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's first byte is its lowest");

static force_inline rh_word_pair rh_compare_units(const uint8_t *place, uint64_t units,
                                                  bool is_wide)
{
    uint16_t a = (uint16_t)units;
    uint16_t b = (uint16_t)(units >> 16);
    uint16_t c = (uint16_t)(units >> 32);
    uint16_t d = (uint16_t)(units >> 48);
    if (is_wide) {
        rh_wide_vector text = *(const rh_wide_vector *)place;
        return (rh_word_pair)((text == a) | (text == b) | (text == c) | (text == d));
    }
    rh_narrow_vector text = *(const rh_narrow_vector *)place;
    return (rh_word_pair)((text == (uint8_t)a) | (text == (uint8_t)b) | (text == (uint8_t)c) |
                          (text == (uint8_t)d));
}

static force_inline const uint8_t *rh_find_units(const uint8_t *position, const uint8_t *end,
                                                 uint64_t units, bool is_wide)
{
    for (; (size_t)(end - position) >= sizeof(rh_word_pair); position += sizeof(rh_word_pair)) {
        rh_word_pair found = rh_compare_units(position, units, is_wide);
        if (found[0] | found[1])
            return position +
                   (found[0] ? __builtin_ctzll(found[0]) : 64 + __builtin_ctzll(found[1])) / 8;
    }
    for (; position < end; position += 1 + is_wide) {
        uint32_t unit = is_wide ? get_u16(position) : *position;
        if (unit == (uint16_t)units || unit == (uint16_t)(units >> 16) ||
            unit == (uint16_t)(units >> 32) || unit == units >> 48)
            break;
    }
    return position;
}

static const uint8_t *rh_find_narrow_units(const uint8_t *position, const uint8_t *end,
                                           uint64_t units)
{
    bool is_one_unit = units >> 16 == (units << 16) >> 16;
    if (!is_one_unit)
        return rh_find_units(position, end, units, false);
    const uint8_t *found = memchr(position, (uint8_t)units, (size_t)(end - position));
    return found ? found : end;
}

static const uint8_t *rh_find_wide_units(const uint8_t *position, const uint8_t *end,
                                         uint64_t units)
{
    return rh_find_units(position, end, units, true);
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
