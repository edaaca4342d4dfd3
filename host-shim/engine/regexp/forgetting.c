/* Frees what is known of patterns, when a tier is unloaded or the runtime is freed. */

/* Frees the matchers that a tier made, or with NULL all that is known of patterns. A matcher that
 * is running lasts until it returns. */
static void rh_forget_patterns(rh_jit *jit, const rh_loaded_tier *tier)
{
    rh_regexp_fields *fields = &jit->rt->jit.regexps;
    rh_regexp_state *state = fields->state;
    if (!state)
        return;
    for (uint32_t i = 0; fields->patterns && i <= fields->pattern_mask; i++) {
        if (fields->patterns[i] && tier)
            rh_forget_matchers(jit, fields->patterns[i], tier);
        else if (fields->patterns[i])
            rh_evict_pattern(jit, fields->patterns[i]);
    }
    if (tier)
        return;
    rh_withdraw_trust(jit, &state->trust);
    rh_forget_sources(jit, state);
    for (size_t i = 0; i < countof(state->case_tables); i++)
        rh_deallocate(jit, state->case_tables[i].pairs);
    js_free_rt(jit->rt, state->spare_stack);
    rh_deallocate(jit, fields->patterns);
    rh_deallocate(jit, state);
    *fields = (rh_regexp_fields){0};
}
