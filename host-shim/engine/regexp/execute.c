/* Runs one search, in native code if the pattern has some, and decides when it should get some. */

enum {
    /* Until the default tiers are loaded, their own threshold cannot be read. */
    RH_DEFAULT_PATTERN_THRESHOLD = 20,
    /* A search counts once, and once more for each this many units that lie ahead of it. */
    RH_UNITS_PER_HEAT = 256,
    RH_FIRST_CHOICE_STACK_SIZE = 4096,
};

static no_inline int rh_end_attended_search(rh_native_search *search, int outcome)
{
    JSRuntime *rt = search->ctx->rt;
    if (search->owns_stack)
        rh_release_choice_stack(search);
    if (search->holds_matcher)
        rh_release_matcher(rt->jit.state, search->matcher);
    return outcome < 0 ? search->error : outcome;
}

/* Not inlined, so that no callback runs above its stack. */
static no_inline int rh_run_matcher(JSContext *ctx, rh_matcher *matcher, bool is_unicode,
                                    uint8_t **slots, JSString *subject, uint32_t from)
{
    uint64_t first_stack[RH_FIRST_CHOICE_STACK_SIZE / sizeof(uint64_t)];
    /* Unwinders know nothing of the registers that a matcher saves, so this frame saves them all.
     * It also has a frame pointer, for them to follow while the matcher is making its own frame. */
    __builtin_unwind_init();
    __asm__ volatile("" : : "r"(__builtin_frame_address(0)));
    uint8_t *stack = (uint8_t *)first_stack;
    const uint8_t *start = str8(subject);
    const uint8_t *position = start + ((size_t)from << subject->is_wide_char);
    rh_native_search search = {.shared = {sizeof(rh_pattern_search), start, stack, stack},
                               .ctx = ctx,
                               .matcher = matcher,
                               .end = start + rh_size_in_bytes(subject),
                               .is_wide = subject->is_wide_char,
                               .is_unicode = is_unicode,
                               .error = LRE_RET_MEMORY_ERROR};
    if (likely(matcher->headroom < sizeof(first_stack)))
        search.shared.stack_limit += sizeof(first_stack) - matcher->headroom;
    else if (!rh_grow_choice_stack(&search, stack))
        return search.error;
    if (is_unicode && search.is_wide && from > 0 && position < search.end &&
        is_lo_surrogate(get_u16(position)) && is_hi_surrogate(get_u16(position - 2)))
        position -= 2;
    int outcome = matcher->run(&search.shared, position, search.end, (const uint8_t **)slots,
                               matcher->tables);
    return unlikely(search.holds_matcher || search.owns_stack)
               ? rh_end_attended_search(&search, outcome)
               : outcome;
}

static bool rh_is_hot_pattern(const rh_jit *jit, uint32_t heat)
{
    const rh_loaded_tier *tier = rh_first_tier(&jit->tiers, RH_ROLE_REGEXP);
    return rh_is_stressed(jit, RH_STRESS_EAGER) ||
           heat >= (tier ? tier->threshold : RH_DEFAULT_PATTERN_THRESHOLD);
}

/* Counts a search that has found no matcher by its handle. Returns one if there is one now. */
static rh_matcher *rh_heat_pattern(rh_jit *jit, JSString *program, JSString *source,
                                   const JSString *subject, uint32_t from)
{
    /* A filter names the only functions that are to be compiled. */
    if (jit->cannot_run_code || jit->config->filter ||
        (jit->tiers.is_open && !rh_first_tier(&jit->tiers, RH_ROLE_REGEXP)))
        return NULL;
    bool is_wide = subject->is_wide_char;
    rh_pattern *pattern = rh_get_pattern(jit, program);
    if (!pattern)
        return NULL;
    uint32_t *heat = &pattern->heat[is_wide];
    pattern->is_used = *heat > 0;
    if (pattern->matchers[is_wide] || pattern->is_declined[is_wide])
        return pattern->matchers[is_wide];
    *heat += min_uint32(1 + (subject->len - from) / RH_UNITS_PER_HEAT, UINT32_MAX - *heat);
    /* Asked again, since preparing may have loaded the tier. */
    if (rh_is_hot_pattern(jit, *heat) && rh_has_stack_to_compile(jit, RH_ROLE_REGEXP) &&
        rh_prepare_to_run_code(jit) && rh_is_hot_pattern(jit, *heat)) {
        pattern->is_used = true;
        rh_offer_pattern(jit, &(rh_pattern_order){pattern, source, is_wide});
    }
    return pattern->matchers[is_wide];
}

static no_inline int rh_execute_cold_regexp(JSContext *ctx, JSString *program, JSString *source,
                                            uint8_t **slots, JSString *subject, uint32_t from)
{
    rh_jit *jit = ctx->rt->jit.state;
    const uint8_t *code = str8(program);
    rh_matcher *matcher = jit ? rh_heat_pattern(jit, program, source, subject, from) : NULL;
    if (matcher)
        return rh_run_matcher(ctx, matcher, rh_reads_code_points(lre_get_flags(code)), slots,
                              subject, from);
    return lre_exec(slots, code, str8(subject), (int)from, subject->len, subject->is_wide_char,
                    ctx);
}

/* The header is read here, since the engine's accessors are in another translation unit. */
static force_inline int rh_program_flags(const uint8_t *program)
{
    return (int)get_u16(program);
}

static inline int rh_execute_regexp(JSContext *ctx, JSString *program, JSString *source,
                                    uint8_t **slots, JSString *subject, uint32_t from)
{
    rh_pattern *pattern = rh_pattern_by_handle(ctx->rt, program);
    rh_matcher *matcher = pattern ? pattern->matchers[subject->is_wide_char] : NULL;
    if (unlikely(!matcher))
        return rh_execute_cold_regexp(ctx, program, source, slots, subject, from);
    pattern->is_used = true;
    return rh_run_matcher(ctx, matcher, rh_reads_code_points(rh_program_flags(pattern->program)),
                          slots, subject, from);
}
